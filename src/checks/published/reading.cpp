#include "checks/published/reading.h"

#include <algorithm>
#include <cmath>

namespace benchaudit::published {
namespace {

/// The share of the other numbers whose rows must have a trait, for it to be the column's.
constexpr double k_share_for_a_trait = 0.7;
/// Runs A and B, or a debug and a release build, that no label tells apart.
constexpr std::size_t k_most_choices = 3;

void keep_best(std::vector<const Evidence*>& all, FunctionRef<int(const Match&)> merit) {
  std::vector<const Evidence*> kept;
  int best = std::numeric_limits<int>::min();
  for (std::size_t i = 0; i < all.size() && all.size() > 1; ++i) {
    const int own = merit(*all[i]->match);
    if (own > best) kept.clear();
    if (own >= best) kept.push_back(all[i]);
    best = std::max(best, own);
  }
  if (!kept.empty()) all = std::move(kept);
}

}  // namespace

Reading::Reading(const Table& table, const Line& line, const Captions& captions, const Field& field,
                 const Scale& scale)
    : field(field),
      scale(scale),
      table_(table),
      line_(line),
      captions_(captions),
      votes_(line.numbers.size()) {
  for (std::size_t subject = 0; subject < votes_.size(); ++subject) {
    if (line.numbers[subject]) vote(subject);
  }
}

Comparison Reading::compared(std::size_t subject, const Evidence& evidence) const {
  return compare(table_.numbers[*line_.numbers[subject]], evidence, scale);
}

void Reading::vote(std::size_t subject) {
  const std::vector<Evidence>& all = field.by_subject[subject];
  std::vector<const Evidence*> holding;
  for (const Evidence& evidence : all) {
    if (const Agreement found = compared(subject, evidence).agreement; found.holds && found.is_sharp)
      holding.push_back(&evidence);
  }
  if (holding.empty()) return;
  std::vector<Trait> common = all.front().match->traits;
  for (const Evidence& other : std::span(all).subspan(1))
    std::erase_if(common, [&](const Trait& trait) { return !other.match->has(trait.id); });
  auto& votes = votes_[subject].emplace();
  for (const Evidence* evidence : holding) {
    for (const Trait& trait : evidence->match->traits) {
      using enum Trait::Binds;
      const bool binds =
          trait.binds == always ||
          (trait.binds != never && !std::ranges::binary_search(common, trait.id, {}, &Trait::id));
      if (binds || trait.binds == as_a_hint) votes[trait.id] = {trait.axis, 1, binds ? 1 : 0};
    }
  }
  const int named = captions_.name.in(*holding.front()->match);
  words_in_labels_ = voters_ == 0 ? named : std::min(words_in_labels_, named);
  ++voters_;
  for (const auto& [trait, own] : votes) {
    Votes& sum = tally_[trait];
    sum = {own.axis, sum.all + own.all, sum.binding + own.binding};
  }
}

Reading::Demands Reading::demands_without(std::size_t subject) const {
  const auto& own = votes_[subject];
  const double needed = std::max(1.0, k_share_for_a_trait * (voters_ - (own ? 1 : 0)));
  Demands demands;
  for (const auto& [trait, sum] : tally_) {
    if (sum.all < needed) continue;
    const Votes mine = own && own->contains(trait) ? own->at(trait) : Votes();
    if (sum.all - mine.all < needed) continue;
    Demand& demand = demands[sum.axis];
    demand.traits.push_back(trait);
    // One row alone also has an id and a time of its own.
    demand.is_strict = demand.is_strict || sum.binding - mine.binding >= std::max(needed, 2.0);
  }
  return demands;
}

std::vector<const Evidence*> Reading::choose(std::size_t subject, const Demands& demands) const {
  const auto meets = [](const Match& match, const Demand& demand) {
    return std::any_of(demand.traits.begin(), demand.traits.end(),
                       [&](Hash trait) { return match.has(trait); });
  };
  std::vector<const Evidence*> chosen;
  for (const Evidence& evidence : field.by_subject[subject]) {
    const auto allows = [&](const auto& entry) {
      return !entry.second.is_strict || meets(*evidence.match, entry.second);
    };
    if (words_in_labels_ > 0 && captions_.name.in(*evidence.match) < words_in_labels_) continue;
    if (std::all_of(demands.begin(), demands.end(), allows) &&
        !factors_of(scale, *evidence.place, table_.numbers[*line_.numbers[subject]]).empty())
      chosen.push_back(&evidence);
  }
  keep_best(chosen, [&](const Match& match) {
    return static_cast<int>(std::count_if(demands.begin(), demands.end(),
                                          [&](const auto& entry) { return meets(match, entry.second); }));
  });
  keep_best(chosen, [&](const Match& match) { return captions_.name.in(match); });
  keep_best(chosen, [](const Match& match) { return -match.surplus; });
  keep_best(chosen, [&](const Match& match) { return captions_.context.in(match); });
  std::stable_sort(chosen.begin(), chosen.end(),
                   [](const Evidence* a, const Evidence* b) { return a->amount.value < b->amount.value; });
  chosen.erase(
      std::unique(chosen.begin(), chosen.end(),
                  [](const Evidence* a, const Evidence* b) { return a->amount.value == b->amount.value; }),
      chosen.end());
  return chosen;
}

std::vector<Reading::Outcome> Reading::outcomes_under(const Demands& demands) const {
  std::vector<Outcome> outcomes(votes_.size());
  std::vector<std::vector<const Evidence*>> chosen(votes_.size());
  // Of two subjects that lead to one value, it belongs to the one that names it better, or to neither.
  const auto merit = [](const Evidence& evidence) {
    return std::pair(evidence.match->score, -evidence.match->missing);
  };
  std::multimap<const Node*, std::pair<int, int>> takers;
  for (std::size_t subject = 0; subject < chosen.size(); ++subject) {
    if (line_.numbers[subject]) chosen[subject] = choose(subject, demands);
    if (!chosen[subject].empty())
      takers.emplace(&chosen[subject].front()->value.node(), merit(*chosen[subject].front()));
  }
  std::map<double, float> bits;
  relations::Support total;
  for (std::size_t subject = 0; subject < chosen.size(); ++subject) {
    const std::vector<const Evidence*>& choices = chosen[subject];
    // If runs that nothing tells apart are in several files, there may be more of them than were tried.
    const auto is_in_first_file = [&](const Evidence* other) {
      return other->match->file == choices.front()->match->file;
    };
    if (choices.empty() || choices.size() > k_most_choices ||
        (choices.size() > 2 && !std::ranges::all_of(choices, is_in_first_file)))
      continue;
    const auto [first, last] = takers.equal_range(&choices.front()->value.node());
    if (std::count_if(first, last,
                      [&](const auto& taker) { return taker.second >= merit(*choices.front()); }) > 1)
      continue;
    Outcome& outcome = outcomes[subject];
    const double stated = table_.numbers[*line_.numbers[subject]].value.number();
    for (const Evidence* evidence : choices) {
      const Comparison found = compared(subject, *evidence);
      if (outcome.evidence == nullptr || found.agreement.holds ||
          std::abs(found.computed.value - stated) < std::abs(outcome.comparison.computed.value - stated))
        outcome = {evidence, found, choices.size()};
      if (found.agreement.holds) break;
    }
    const Agreement& found = outcome.comparison.agreement;
    outcome.support = {found.holds && found.is_sharp ? 1 : 0, found.holds ? 0 : 1};
    total = total + outcome.support;
    // A value that a column repeats is one coincidence, and no support for itself.
    const float own = std::max(0.0F, found.bits - std::log2(static_cast<float>(choices.size())));
    if (found.holds && found.is_sharp && bits.emplace(stated, own).second) total.bits += own;
  }
  for (std::size_t subject = 0; subject < outcomes.size(); ++subject) {
    relations::Support& support = outcomes[subject].support;
    if (outcomes[subject].evidence != nullptr)
      support.bits = bits[table_.numbers[*line_.numbers[subject]].value.number()];
    support = total - support;
  }
  return outcomes;
}

int Reading::least_missing_without(std::size_t subject) const {
  std::optional<int> least;
  for (std::size_t other = 0; other < votes_.size() && least != 0; ++other) {
    if (other == subject || !votes_[other]) continue;
    const int missing = field.by_subject[other].front().match->missing;
    least = std::min(least.value_or(missing), missing);
  }
  return least.value_or(0);
}

Reading::Outcome Reading::outcome(std::size_t subject) {
  if (field.by_subject[subject].empty()) return {};
  const auto [known, is_new] = outcomes_.try_emplace(demands_without(subject));
  if (is_new) known->second = outcomes_under(known->first);
  return known->second[subject];
}

}  // namespace benchaudit::published
