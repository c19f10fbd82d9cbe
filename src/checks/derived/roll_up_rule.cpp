// derived/roll-up: learns which statistic a roll-up is from the values around it, and holds it to that.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "checks/derived/equation.h"
#include "checks/derived/judge.h"
#include "checks/derived/roll_ups.h"
#include "util/text.h"

namespace benchaudit::derived {
namespace {

const BuiltinRule k_roll_up_rule({
    .id = "derived/roll-up",
    .severity = Severity::warning,
    .summary = "A value is not the sum, mean or extreme of the column that has its name",
    .explanation =
        "A summary, or a row called `total` or `all`, often repeats the names of the columns that it "
        "sums up. With `\"docs\": [{\"errors\": 30}, {\"errors\": 42}]`, `\"summary\": {\"errors\": "
        "73}` is reported. Like summaries show which statistic a value is. Without them, only a "
        "value that just misses the sum is reported.",
    .remedy = "Compute the summary from the rows that the receipt records, or name what else it covers.",
});

const WordList k_distinct_words("derived.distinct");

constexpr double k_near_alone = 0.05;
constexpr double k_near_with_support = 0.25;

/// How some roll-ups fare under each operation.
class Record {
 public:
  void add(const RollUp& one) {
    ++members_;
    for (const Statistic operation : k_roll_up_operations) {
      if (!one.by(operation).fits) continue;
      ++fitting_[operation];
      // Equal cells give every statistic but the sum, and a sum that is one cell could be a copy.
      if (operation == Statistic::sum ? !one.is_copy : one.varies()) ++telling_[operation];
    }
  }

  std::size_t telling(Statistic operation) const { return count_of(telling_, operation); }
  /// Whether all but a few fit, and enough of them to rule out chance. A picked cell is weak evidence.
  bool vouches_for(Statistic operation) const {
    const std::size_t fitting = count_of(fitting_, operation);
    const bool computes = operation == Statistic::sum || operation == Statistic::mean;
    return telling(operation) >= (computes ? 1U : 3U) && members_ - fitting <= 1 + fitting / 8;
  }
  bool has_one_misfit_at_most() const { return members_ <= 1 + count_of(fitting_, Statistic::sum); }

 private:
  using Counts = std::map<Statistic, std::size_t>;
  static std::size_t count_of(const Counts& counts, Statistic operation) {
    const auto found = counts.find(operation);
    return found != counts.end() ? found->second : 0;
  }

  std::size_t members_ = 0;
  Counts fitting_, telling_;
};

class RollUpJudge {
 public:
  explicit RollUpJudge(Receipt& receipt) : receipt_(receipt), all_(find_roll_ups(receipt)) {
    for (const RollUp& one : all_) {
      twins_[twin_key(one)].add(one);
      siblings_[one.claim.parent().id()].add(one);
    }
  }

  void judge(const FailedRows& failed) {
    // Cells that one value sums up are not what another of that name is about.
    std::set<std::pair<NodeId, std::size_t>> taken;
    for (const RollUp& one : all_) {
      if (!is_confirmed(one)) continue;
      receipt_.ledger.verified(k_roll_up_rule, one.claim);
      taken.emplace(one.first_cell, one.size);
    }
    for (const RollUp& one : all_) {
      if (one.fits_any() || one.is_copy || receipt_.ledger.is_settled(one.claim) || failed.hold(one.claim) ||
          taken.contains({one.first_cell, one.size}))
        continue;
      if (const std::optional<Statistic> operation = broken_operation(one)) report(one, *operation);
    }
  }

 private:
  static std::pair<KeyId, KeyId> twin_key(const RollUp& one) {
    return {one.claim.key_id(), one.rows.key_id()};
  }

  bool is_confirmed(const RollUp& one) const {
    const Record& twins = twins_.at(twin_key(one));
    const Record& siblings = siblings_.at(one.claim.parent().id());
    return std::any_of(k_roll_up_operations.begin(), k_roll_up_operations.end(), [&](Statistic operation) {
      if (!one.by(operation).fits) return false;
      if (twins.telling(operation) > 1 && twins.vouches_for(operation)) return true;
      if (operation != Statistic::sum && operation != Statistic::mean) return false;
      const bool sharp = one.whole ? operation == Statistic::sum
                                   : agreeing_digits(one.claim, one.by(operation).computed) >= 2;
      return siblings.telling(operation) > 1 || (sharp && !one.is_copy);
    });
  }

  /// The operation that the value should have come from, if anything shows that there is one.
  std::optional<Statistic> broken_operation(const RollUp& one) const {
    using enum Statistic;
    const Record& twins = twins_.at(twin_key(one));
    for (const Statistic operation : k_roll_up_operations) {
      if (twins.vouches_for(operation) &&
          (twins.telling(operation) > 2 || one.is_near(operation, k_near_with_support)))
        return operation;
    }
    // A whole run is timed by itself, and a ratio of totals is no sum of ratios.
    const Name& name = receipt_.name(one.claim);
    if (!twins.has_one_misfit_at_most() || receipt_.is_time(one.claim) || role_of(name) != Role::none ||
        name.has(k_distinct_words) || !one.is_near(sum, k_near_alone))
      return std::nullopt;
    const double total = one.by(sum).computed.value;
    const double largest = one.by(maximum).computed.value;
    const bool is_plainly_a_sum =
        largest > 0 && total >= std::max(one.whole ? largest + 3 : 0, 1.2 * largest);
    const bool beside_sums = siblings_.at(one.claim.parent().id()).telling(sum) > 0;
    return (one.whole ? is_plainly_a_sum || beside_sums : is_plainly_a_sum && beside_sums)
               ? std::optional(sum)
               : std::nullopt;
  }

  void report(const RollUp& one, Statistic operation) {
    const double computed = one.by(operation).computed.value;
    const std::string rows = one.rows.pointer();
    receipt_.ledger.refuted(
        k_roll_up_rule, one.claim,
        {.message = fmt::format("{} is {}, but the {} of `{}` over {}{}{} is {}", clip(one.claim.key(), 80),
                                one.claim.text(), statistic_name(operation), clip(one.column, 80),
                                counted(one.size, "row"), rows.empty() ? "" : " of ", rows,
                                show_number(computed, 6)),
         .stated = one.claim.number(),
         .computed = computed,
         .related = {one.rows}});
  }

  Receipt& receipt_;
  std::vector<RollUp> all_;
  std::map<std::pair<KeyId, KeyId>, Record> twins_;  ///< The same key, over like tables.
  std::map<NodeId, Record> siblings_;                ///< The other values of one summary.
};

}  // namespace

void check_roll_ups(Receipt& receipt, const FailedRows& failed) {
  RollUpJudge(receipt).judge(failed);
}

}  // namespace benchaudit::derived
