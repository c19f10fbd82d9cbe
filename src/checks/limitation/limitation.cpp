#include "checks/limitation/limitation.h"

namespace benchaudit::limitation {

void check(Receipt&) {}

}  // namespace benchaudit::limitation
