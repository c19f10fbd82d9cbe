// Proves why a file does not have the digest stated, or where it has gone.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "claims/facts.h"
#include "source/source.h"

namespace benchaudit::manifest {

/// What would have to be different for the digest to match, as a clause; empty if nothing tried does.
std::string_view cause_of_mismatch(const Source& source, const Pin& pin);
/// Empty if the file cannot be read.
std::string git_blob_id(const Source& source, const std::string& path, Algorithm algorithm);

/// Looks below a folder, within bounds, for the files of absent pins.
class MovedFiles {
 public:
  MovedFiles(const Source& source, std::string folder, const std::vector<Pin>& pins);

  /// A file that no pin names and that has this pin's digest.
  std::optional<std::string> find(const Pin& pin);

 private:
  const Source& source_;
  std::string folder_;
  const std::vector<Pin>& pins_;
  bool try_other_names_ = false;
  std::size_t tries_left_;
};

}  // namespace benchaudit::manifest
