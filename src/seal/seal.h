// Audits a bundle and records every file of it in `benchaudit.seal.json`.
#pragma once

#include <string>

#include "benchaudit/report.h"

namespace benchaudit::seal {

struct Request {
  std::string folder;
  std::string private_key;  ///< The path of a PEM file; empty for an unsigned seal.
  bool force = false;       ///< Also seals a refuted bundle, and replaces a seal.
};

struct Outcome {
  Report audit;
  Verdict verdict = Verdict::unchecked;
  std::string path;  ///< Of the seal; empty if the audit's errors kept it from being written.
  std::size_t files = 0;
};

/// Throws `Error` if the seal cannot be made.
Outcome seal_folder(const Request& request);

}  // namespace benchaudit::seal
