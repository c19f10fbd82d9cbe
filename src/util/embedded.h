// The files of rules/, compiled into the library.
#pragma once

#include <span>
#include <string_view>

namespace benchaudit {

struct EmbeddedFile {
  std::string_view path;  ///< Relative to rules/, as in "packs/hyperfine.toml".
  std::string_view text;
};

/// Sorted by path.
std::span<const EmbeddedFile> embedded_files();

}  // namespace benchaudit
