// No command replaces a file that is not an earlier output of the same kind.
#pragma once

#include <cstdint>
#include <string>

namespace benchaudit::cli {

enum class OutputKind : std::uint8_t { report, baseline, pack, tensor };

/// Throws `Error` if `path` is a regular file with any other content.
void require_replaceable(const std::string& path, OutputKind kind);

}  // namespace benchaudit::cli
