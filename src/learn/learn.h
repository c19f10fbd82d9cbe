// Writes a rule pack of what holds in receipts that are trusted.
#pragma once

#include <string>
#include <vector>

#include "benchaudit/audit.h"

namespace benchaudit::learn {

struct Learnt {
  std::string pack;                   ///< TOML.
  std::vector<std::string> warnings;  ///< About the receipts, for the user.
};

/// Of `options` only the root matters. Throws `Error` if there is no receipt, or one cannot be read.
Learnt learn_pack(const std::vector<std::string>& paths, const Options& options, const std::string& name);

}  // namespace benchaudit::learn
