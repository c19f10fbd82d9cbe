#include "git/revision_source.h"

namespace benchaudit::git {

Result<SourcePtr> open_revision(const std::string&, const std::string&) {
  return fail("not supported");
}

}  // namespace benchaudit::git
