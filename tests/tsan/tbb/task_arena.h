// Under the tsan preset, loops run on plain threads that steal no work, so there is nothing to isolate them
// from. The real function would start oneTBB's scheduler, whose own ordering ThreadSanitizer cannot see.
#pragma once

namespace tbb::this_task_arena {

auto isolate(const auto& work) {
  return work();
}

}  // namespace tbb::this_task_arena
