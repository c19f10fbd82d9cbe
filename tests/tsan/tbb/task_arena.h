// Under the tsan preset, loops run on plain threads that steal no work, so there is nothing to isolate them
// from. The real function would start oneTBB's scheduler, whose own ordering ThreadSanitizer cannot see.
#pragma once

#include <oneapi/tbb/task_arena.h>

// oneTBB's other headers declare the real one, so it can only be hidden by its name.
#define this_task_arena plain_thread_arena

namespace tbb::plain_thread_arena {

auto isolate(const auto& work) {
  return work();
}

}  // namespace tbb::plain_thread_arena
