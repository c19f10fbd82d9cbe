#include "git/changes.h"

namespace benchaudit::git {

Result<Changes> changes_since(const std::string&, const std::string&) {
  return fail("not supported");
}

}  // namespace benchaudit::git
