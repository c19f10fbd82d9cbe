#include "util/embedded.h"

namespace benchaudit {

std::span<const EmbeddedFile> embedded_files() {
  static const EmbeddedFile k_files[] = {
#include "embedded_files.inc"
  };
  return k_files;
}

}  // namespace benchaudit
