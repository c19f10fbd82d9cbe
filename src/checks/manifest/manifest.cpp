#include "checks/manifest/manifest.h"

namespace benchaudit::manifest {

void find_pins(Receipt&) {}
void judge_pins(Receipt&) {}
void require_seal(Receipt&) {}

}  // namespace benchaudit::manifest
