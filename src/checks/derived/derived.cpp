#include "checks/derived/derived.h"

namespace benchaudit::derived {

void check(Receipt&) {}

}  // namespace benchaudit::derived
