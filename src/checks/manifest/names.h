// File names as receipts write them, and as they are stored.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "source/source.h"

namespace benchaudit::manifest {

/// Whether the last part of the text ends in something like ".json".
bool has_file_extension(std::string_view text);
/// Whether the text could be a path at all: one short line, and no URL.
bool may_be_path(std::string_view text);
/// Also "C:/", "~/", "$HOME/" and "<TEMP>/": a path that starts somewhere on another machine.
bool is_rooted_elsewhere(std::string_view path);
/// As `.DS_Store`, or the `._name` that macOS puts beside each file in an archive.
bool is_system_file(std::string_view path);
std::string with_forward_slashes(std::string_view path);

/// False if `folder` has no entry named as the first part of `relative`. It costs no system call per path.
class FirstPartFilter {
 public:
  FirstPartFilter(const Source& source, const std::string& folder);
  bool admits(std::string_view relative) const;

 private:
  const Result<std::vector<Entry>>* entries_;
};

/// The stored paths that differ from `path` only in Unicode form or encoding.
std::vector<std::string> other_spellings(const Source& source, std::string_view path);

}  // namespace benchaudit::manifest
