#include "kernels/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>

namespace benchaudit::kernels {

void in_parallel(std::size_t count, std::size_t grain, FunctionRef<void(std::size_t, std::size_t)> body) {
  if (count <= grain) {
    if (count > 0) body(0, count);
    return;
  }
  tbb::this_task_arena::isolate([&] {
    // A context of its own, so that a failure elsewhere cannot cancel this loop and leave half a result.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(
        std::size_t{0}, pieces_of(count, grain),
        [&](std::size_t piece) { body(piece * grain, std::min(count, (piece + 1) * grain)); },
        tbb::simple_partitioner(), context);
  });
}

void with_threads(std::size_t threads, FunctionRef<void()> body) {
  std::optional<tbb::global_control> limit;
  if (threads > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
  body();
}

}  // namespace benchaudit::kernels
