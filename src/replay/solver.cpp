#include "replay/solver.h"

#include <deque>
#include <future>
#include <mutex>
#include <new>
#include <unordered_map>

#include "kernels/parallel.h"
#include "tensor/device.h"
#include "util/log.h"

namespace benchaudit::replay {
namespace {

constexpr std::size_t k_bytes_per_entry = 1024;
/// Less than this is done sooner than threads start.
constexpr double k_work_worth_threads = 1e9;

Solution attempt(const Task& task) {
  log_debug("replaying " + task.key);
  try {
    return std::make_shared<const kernels::Outputs>(task.compute());
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory for this replay", Failure::Kind::over_limit);
  } catch (const tensor::DeviceFailure& cause) {
    return fail(cause.what(), k_device_failed);
  } catch (const std::exception& cause) {
    return fail(cause.what());
  }
}

class SolutionCache {
 public:
  /// Computes the task unless it has been or is being computed, and never waits for another thread. A
  /// computation waits only for its own loops, so whoever later waits for the future cannot deadlock.
  std::shared_future<Solution> start(const Task& task) {
    std::promise<Solution> promise;
    std::unique_lock lock(mutex_);
    const auto [entry, is_new] = solutions_.try_emplace(task.key, promise.get_future());
    std::shared_future<Solution> future = entry->second;
    lock.unlock();
    if (is_new) {
      promise.set_value(attempt(task));
      keep(task.key, future.get());
    }
    return future;
  }

 private:
  /// The oldest solutions go first.
  void keep(const std::string& key, const Solution& solution) {
    std::size_t bytes = key.size() + k_bytes_per_entry;
    if (solution) {
      for (const auto& [name, output] : **solution)
        bytes += (output.size() + output.tolerance.size()) * sizeof(double);
    }
    const std::lock_guard lock(mutex_);
    finished_.emplace_back(key, bytes);
    for (bytes_ += bytes; bytes_ > k_cache_bytes && finished_.size() > 1; finished_.pop_front()) {
      solutions_.erase(finished_.front().first);
      bytes_ -= finished_.front().second;
    }
  }

  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_future<Solution>> solutions_;
  std::deque<std::pair<std::string, std::size_t>> finished_;
  std::size_t bytes_ = 0;
};

SolutionCache& solution_cache() {
  static SolutionCache cache;
  return cache;
}

}  // namespace

void solve_all(std::span<const Task> tasks, double bytes,
               FunctionRef<void(std::size_t, const Solution&)> use) {
  for (std::size_t first = 0, count = 0; first < tasks.size(); first += count) {
    kernels::Cost batch = tasks[first].cost;
    for (count = 1; first + count < tasks.size() && batch.bytes + tasks[first + count].cost.bytes <= bytes;
         ++count) {
      batch.bytes += tasks[first + count].cost.bytes;
      batch.work += tasks[first + count].cost.work;
    }
    std::vector<std::shared_future<Solution>> futures(count);
    kernels::in_parallel(count, batch.work < k_work_worth_threads ? count : 1,
                         [&](std::size_t begin, std::size_t end) {
                           for (std::size_t i = begin; i < end; ++i)
                             futures[i] = solution_cache().start(tasks[first + i]);
                         });
    for (std::size_t i = 0; i < count; ++i) use(first + i, futures[i].get());
  }
}

Solution solve(const Task& task) {
  return solution_cache().start(task).get();
}

}  // namespace benchaudit::replay
