#include "checks/count/count.h"

namespace benchaudit::count {

void check(Receipt&) {}

}  // namespace benchaudit::count
