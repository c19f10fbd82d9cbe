// The text of a seal.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benchaudit/report.h"
#include "checks/manifest/signature.h"
#include "git/state.h"

namespace benchaudit::seal {

struct Subject {
  std::string name;  ///< Relative to the bundle.
  std::string sha256;
};

/// An in-toto Statement v1. It holds no time, so equal bundles get equal seals.
std::string statement_text(const std::vector<Subject>& subjects, const std::optional<git::State>& state,
                           const Report& audit);
/// The statement in a DSSE envelope.
Result<std::string> envelope_text(const std::string& statement, const manifest::Key& key);
/// The worst verdict of the receipts; `unchecked` if there is none.
Verdict overall_verdict(const Report& audit);

}  // namespace benchaudit::seal
