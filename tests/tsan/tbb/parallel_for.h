// Under the tsan preset, this header stands in for oneTBB's and runs each loop on plain threads.
// ThreadSanitizer cannot see the ordering given by a scheduler that was built without it. It would report
// every hand-off, and suppressing those stacks would hide the real races inside loops as well.
#pragma once

#include <tbb/global_control.h>
#include <tbb/partitioner.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

namespace tbb {

/// A partitioner and a context are accepted and ignored.
void parallel_for(std::size_t begin, std::size_t end, const auto& body, auto&&... /*scheduling*/) {
  std::atomic<std::size_t> next = begin;
  const auto work = [&] {
    // Relaxed, so that taking an item does not order it after the others and hide a race.
    for (std::size_t i = 0; (i = next.fetch_add(1, std::memory_order_relaxed)) < end;) body(i);
  };
  const std::size_t allowed = global_control::active_value(global_control::max_allowed_parallelism);
  constexpr std::size_t k_most_threads = 4;
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min(allowed, k_most_threads) && begin + i < end; ++i)
    helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace tbb
