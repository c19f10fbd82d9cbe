#include "replay/budget.h"

#include <fmt/core.h>

#include <cmath>

#include "replay/solver.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

constexpr double k_giga = 1e9;
constexpr double k_mebibyte = 1 << 20;
constexpr double k_problems_per_receipt = 10;

const Threshold k_work_limit(
    "replay_gigaflops", 20,
    "The estimated work of one replay, in 10^9 operations of a matrix product; 20 is about half a "
    "second of one core. A receipt may take ten times as much.");
const Threshold k_memory_limit("replay_memory_mb", 512, "The estimated memory of one replay, in MiB.");

tl::unexpected<Failure> beyond(std::string_view what, const Threshold& threshold, double needed,
                               double limit) {
  return fail(fmt::format("{} needs {} = {} under [thresholds] in benchaudit.toml, and the budget is {}",
                          what, threshold.name, show_number(std::ceil(needed)), show_number(limit)),
              Failure::Kind::over_limit);
}

}  // namespace

Budget::Budget(const Settings& settings)
    : work_(settings[k_work_limit] * k_giga),
      total_work_(work_ * k_problems_per_receipt),
      bytes_(settings[k_memory_limit] * k_mebibyte) {}

Result<void> Budget::charge(const std::string& key, const kernels::Cost& cost) {
  if (charged_.contains(key)) return {};
  if (cost.work > work_) return beyond("this replay", k_work_limit, cost.work / k_giga, work_ / k_giga);
  if (cost.bytes > bytes_)
    return beyond("this replay", k_memory_limit, cost.bytes / k_mebibyte, bytes_ / k_mebibyte);
  if (spent_ + cost.work > total_work_) {
    return beyond("with the receipt's earlier replays, this one", k_work_limit,
                  (spent_ + cost.work) / k_giga / k_problems_per_receipt, work_ / k_giga);
  }
  spent_ += cost.work;
  if (key.empty()) return {};
  charged_bytes_ += cost.bytes;
  if (charged_bytes_ > k_cache_bytes) {
    charged_.clear();
    charged_bytes_ = cost.bytes;
  }
  charged_.insert(key);
  return {};
}

}  // namespace benchaudit::replay
