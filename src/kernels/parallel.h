#pragma once

#include <cstddef>

#include "util/function_ref.h"

namespace benchaudit::kernels {

/// Calls `body(begin, end)` on pieces of `grain` items, from any thread. The pieces do not depend on the
/// number of threads. While it waits, the calling thread takes on no work from outside the loop.
void in_parallel(std::size_t count, std::size_t grain, FunctionRef<void(std::size_t, std::size_t)> body);

/// Runs `body` with at most that many threads in the process; 0 sets no limit.
void with_threads(std::size_t threads, FunctionRef<void()> body);

/// How many items of that many elements make a piece that is worth a task.
constexpr std::size_t grain_for(std::size_t elements_per_item) {
  return 1 + 16384 / (elements_per_item + 1);
}

constexpr std::size_t pieces_of(std::size_t count, std::size_t grain) {
  return (count + grain - 1) / grain;
}

}  // namespace benchaudit::kernels
