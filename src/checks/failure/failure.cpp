#include "checks/failure/failure.h"

namespace benchaudit::failure {

void check(Receipt&) {}

}  // namespace benchaudit::failure
