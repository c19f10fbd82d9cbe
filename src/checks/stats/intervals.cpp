#include "checks/stats/intervals.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/stats/words.h"
#include "claims/node_index.h"
#include "util/text.h"

namespace benchaudit::stats {
namespace {

const BuiltinRule k_interval({
    .id = "stats/interval",
    .severity = Severity::warning,
    .effect = Verdict::suspicious,
    .summary = "An estimate lies outside its own confidence interval",
    .explanation =
        "`{\"median\": 9, \"ci_low\": 4, \"ci_high\": 6}` suggests that the estimate and the interval come "
        "from different runs. It is no proof: a bootstrap over very few samples can do this.",
    .remedy = "Compute the interval from the same samples as the estimate.",
});

constexpr std::size_t k_most_siblings = 128;

class IntervalChecker {
 public:
  IntervalChecker(Receipt& receipt, const std::vector<Block>& blocks)
      : receipt_(receipt),
        blocks_(blocks),
        words_(receipt.document.key_count()),
        first_of_owner_(receipt.document) {}

  std::unordered_map<std::size_t, Bounds> check() && {
    const auto named = receipt_.members(
        [](const Name& name) { return name.has(k_interval_words) && !name.has(k_interval_high_words); });
    if (named.empty()) return {};
    for (std::size_t b = 0; b < blocks_.size(); ++b) first_of_owner_.add(blocks_[b].owner, b);
    for (const Value member : named) {
      const Bounds bounds = bounds_of(member);
      if (bounds.low.is_number() && bounds.high.is_number()) attach(member, bounds);
    }
    return std::move(by_block_);
  }

 private:
  /// What the key is about, without the words for "interval" and its ends.
  const Words& words_of(Value member) {
    std::optional<Words>& words = words_[member.key_id()];
    if (words) return *words;
    words.emplace();
    add_words(receipt_, receipt_.name(member), true, *words);
    std::erase_if(*words, [&](std::string_view word) {
      const Name& name = receipt_.name(word);
      return name.is(k_interval_words) || name.is(k_interval_low_words) || name.is(k_interval_high_words) ||
             is_digit(word.front()) || word == "interval" || word == "bound" || word == "bootstrap";
    });
    return *words;
  }

  Value end_in(Value object, const WordList& end, Value like) {
    for (std::size_t i = 0; i < std::min(object.size(), k_most_siblings); ++i) {
      const Value member = object.at(i);
      const Name& name = receipt_.name(member);
      if (name.has(end) &&
          (!like || (name.has(k_interval_words) && name.statistic == receipt_.name(like).statistic &&
                     words_of(member) == words_of(like))))
        return member;
    }
    return {};
  }

  Bounds bounds_of(Value member) {
    if (member.is_array()) return member.size() == 2 ? Bounds{member.at(0), member.at(1)} : Bounds{};
    if (member.is_object())
      return {end_in(member, k_interval_low_words, {}), end_in(member, k_interval_high_words, {})};
    if (!receipt_.name(member).has(k_interval_low_words)) return {};
    return {member, end_in(member.parent(), k_interval_high_words, member)};
  }

  void attach(Value member, const Bounds& bounds) {
    const Words& about = words_of(member);
    const Statistic of = receipt_.name(member).statistic;
    std::vector<Value> estimates;
    std::vector<std::size_t> owners;
    const std::size_t first = first_of_owner_.find(member.parent()).value_or(blocks_.size());
    const std::size_t end = std::min(blocks_.size(), first + k_most_siblings);
    for (std::size_t b = first; b < end && blocks_[b].owner == member.parent(); ++b) {
      const Block& block = blocks_[b];
      if (!about.empty() && words_of(block.first().named) != about) continue;
      const std::size_t before = estimates.size();
      for (const Stated& stated : block.claims) {
        const bool centre = stated.statistic == Statistic::mean || stated.statistic == Statistic::median ||
                            stated.statistic == Statistic::geometric_mean;
        if (of == Statistic::none ? centre : stated.statistic == of) estimates.push_back(stated.value);
      }
      if (estimates.size() > before) owners.push_back(b);
    }
    // A bare interval may belong to any number beside it, such as a speedup.
    const bool named_estimate = !estimates.empty();
    for (std::size_t i = 0; i < std::min(member.parent().size(), k_most_siblings); ++i) {
      const Value sibling = member.parent().at(i);
      const Name& name = receipt_.name(sibling);
      if (!sibling.is_number() || name.has(k_interval_words) || name.statistic != Statistic::none) continue;
      if (about.empty() ? named_estimate && !sibling.is_integer() : words_of(sibling) == about)
        estimates.push_back(sibling);
    }
    const auto inside = std::find_if(estimates.begin(), estimates.end(),
                                     [&](Value estimate) { return holds(bounds, estimate); });
    if (owners.size() == 1 &&
        (inside == estimates.end() || receipt_.name(*inside).statistic != Statistic::none))
      by_block_.emplace(owners.front(), bounds);
    if (!estimates.empty() && inside == estimates.end() && owners.size() <= 1)
      report(estimates.front(), bounds);
  }

  bool holds(const Bounds& bounds, Value estimate) const {
    const Unit own = receipt_.unit(estimate);
    const Unit theirs = receipt_.unit(bounds.low);
    const Interval value =
        printed(estimate) * Interval::exact(own.dimension == theirs.dimension ? own.scale / theirs.scale : 1);
    const bool unlike = own.dimension != theirs.dimension && theirs.dimension != Dimension::none &&
                        own.dimension != Dimension::none;
    return unlike || std::isnan(value.value + bounds.low.number() + bounds.high.number()) ||
           (may_be_at_most(printed(bounds.low), value) && may_be_at_most(value, printed(bounds.high)));
  }

  void report(Value estimate, const Bounds& bounds) {
    receipt_.ledger.report(
        k_interval, estimate,
        {.message = fmt::format("`{}` is {}, outside its interval of {} to {}", clip(estimate.key(), 60),
                                show(estimate), show(bounds.low), show(bounds.high)),
         .stated = estimate.number(),
         .related = {bounds.low, bounds.high},
         .cause = std::string(estimate.key())});
  }

  Receipt& receipt_;
  const std::vector<Block>& blocks_;
  std::vector<std::optional<Words>> words_;
  NodeIndex first_of_owner_;  ///< The blocks of one owner are consecutive.
  std::unordered_map<std::size_t, Bounds> by_block_;
};

}  // namespace

std::unordered_map<std::size_t, Bounds> check_intervals(Receipt& receipt, const std::vector<Block>& blocks) {
  return IntervalChecker(receipt, blocks).check();
}

}  // namespace benchaudit::stats
