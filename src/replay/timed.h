// Ties a proof to the benchmark beside it: a block that replays 64 rows proves little of a run that timed
// 4096.
#pragma once

#include <vector>

#include "replay/reference.h"

namespace benchaudit::replay {

struct Replayed {
  Value block;
  kernels::Precision precision;
  Workload workload;
};

/// `blocks` are those under one `replay` key of `owner`. It is enough that one of them fits.
void compare_with_timed(Receipt& receipt, Value owner, const std::vector<Replayed>& blocks);

}  // namespace benchaudit::replay
