#include "replay/replay.h"

namespace benchaudit::replay {

void check(Receipt&) {}

}  // namespace benchaudit::replay
