// Computes each distinct problem once, for all receipts and threads of the process.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "kernels/problem.h"
#include "util/function_ref.h"
#include "util/result.h"

namespace benchaudit::replay {

inline constexpr std::size_t k_cache_bytes = std::size_t{256} << 20;

/// The kind of failure after which the CPU can take over.
inline constexpr Failure::Kind k_device_failed = Failure::Kind::missing;

using Solution = Result<std::shared_ptr<const kernels::Outputs>>;

struct Task {
  std::string key;  ///< Tasks with one key must give one result.
  kernels::Cost cost;
  std::function<kernels::Outputs()> compute;  ///< What it throws becomes the failure.
};

/// Runs tasks side by side while they fit in `bytes`. `use` is called on this thread, once for each task.
void solve_all(std::span<const Task> tasks, double bytes,
               FunctionRef<void(std::size_t, const Solution&)> use);
Solution solve(const Task& task);

}  // namespace benchaudit::replay
