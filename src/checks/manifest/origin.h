#pragma once

#include "checks/manifest/reference.h"

namespace benchaudit::manifest {

Origin origin_of(const Receipt& receipt);

}  // namespace benchaudit::manifest
