#include "source/archive.h"

namespace benchaudit {

bool is_archive_name(std::string_view) {
  return false;
}
Result<SourcePtr> open_archive(const SourcePtr&, const std::string&, const ArchiveLimits&) {
  return fail("not supported");
}

}  // namespace benchaudit
