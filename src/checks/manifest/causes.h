// Proves why a file does not have the digest stated.
#pragma once

#include <optional>
#include <string>

#include "claims/facts.h"
#include "source/source.h"

namespace benchaudit::manifest {

inline constexpr std::string_view k_lfs_pointer_start = "version https://git-lfs.github.com/spec/";

/// What would have to be different for the digest to match, as a clause; empty if nothing tried does.
std::string_view cause_of_mismatch(const Source& source, const Pin& pin);
/// The size that a Git LFS pointer states for its content; nothing for any other file.
std::optional<std::uint64_t> size_in_lfs_pointer(const Source& source, const std::string& path);
/// Empty if the file cannot be read.
std::string git_blob_id(const Source& source, const std::string& path, Algorithm algorithm);

}  // namespace benchaudit::manifest
