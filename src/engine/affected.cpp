#include "engine/affected.h"

namespace benchaudit::engine {

std::vector<Target> affected_targets(std::vector<Target> targets, const std::vector<std::string>&,
                                     const Auditor&) {
  return targets;
}

}  // namespace benchaudit::engine
