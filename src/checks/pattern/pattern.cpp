#include "checks/pattern/pattern.h"

namespace benchaudit::pattern {

void check(Receipt&) {}

}  // namespace benchaudit::pattern
