// Finds the two arms that a speedup, a ratio, a change or a difference sets against each other.
#include <algorithm>

#include "checks/derived/reading.h"

namespace benchaudit::derived {
namespace {

constexpr double k_largest_setting = 2048;
constexpr std::size_t k_fields_beside_a_unit = 32;
/// Numbers without a unit or a telling name are tried after all others.
constexpr int k_distance_of_bare_numbers = 64;

bool can_be_compared(const Scope& scope, const Leaf& leaf) {
  if (compares(leaf.role)) return false;
  const Dimension dimension = leaf.unit.dimension;
  if (scope.claim.role == Role::speedup)
    return dimension != Dimension::size && dimension != Dimension::percent;
  return scope.claim.role != Role::difference || dimension == scope.unit.dimension;
}

std::vector<Variant> comparison_variants(const Scope& scope, const Leaf& baseline) {
  const Role role = scope.claim.role;
  const bool percent = scope.unit.dimension == Dimension::percent;
  // An improvement is candidate over baseline for a rate, and baseline over candidate for a cost.
  const bool more_is_better = baseline.unit.dimension == Dimension::rate;
  std::vector<Variant> variants;
  variants.reserve(role == Role::change ? 14 : 2);
  const auto both_ways = [&](Form form, double factor, bool swapped) {
    variants.push_back({{form, factor}, swapped});
    variants.push_back({{form, factor}, !swapped});
  };
  if (role == Role::difference) {
    both_ways(Form::difference, baseline.unit.scale / scope.unit.scale, true);
    return variants;
  }
  if (role == Role::change) {
    for (const double factor : {percent ? 100.0 : 1.0, percent ? 1.0 : 100.0}) {
      both_ways(more_is_better ? Form::rise : Form::drop, factor, true);
      both_ways(more_is_better ? Form::drop : Form::rise, factor, true);
    }
    both_ways(Form::difference, 1, true);
    if (percent) both_ways(Form::difference, 100, true);
  }
  both_ways(Form::quotient, percent ? 100 : 1, more_is_better);
  // A compression ratio is often the share that was saved.
  if (role == Role::ratio && baseline.unit.dimension == Dimension::size) {
    for (const double factor : {100.0, 1.0}) variants.push_back({{Form::drop, factor}, true});
  }
  return variants;
}

/// Adds what can be computed from the samples themselves.
void add_sample_variants(Reading& reading) {
  const std::vector<Variant> plain = std::move(reading.variants);
  reading.variants = reading.of_lists ? std::vector<Variant>() : plain;
  const auto add = [&](Statistic statistic, bool paired) {
    for (std::size_t i = 0; i < std::min<std::size_t>(plain.size(), 4); ++i)
      reading.variants.push_back({plain[i].formula, plain[i].swapped, statistic, paired});
  };
  for (const Statistic statistic : {Statistic::median, Statistic::mean, Statistic::minimum})
    add(statistic, false);
  for (const Statistic statistic : {Statistic::median, Statistic::mean, Statistic::geometric_mean})
    add(statistic, true);
}

/// How surely the words in which two keys differ make them the arms that the claim compares.
Strength strength_of_arms(const Scope& scope, const Words& first, const Words& second) {
  const auto only = [](const Words& words, const Words& allowed) { return (words & ~allowed).none(); };
  const bool first_known = first.any() && only(first, scope.baseline | scope.named);
  const bool second_known = only(second, scope.candidate | scope.named);
  if (first_known && second_known) return Strength::certain;
  // Beside "baseline_tokens", a key must say "tokens" too to be the other arm.
  const auto is_one_arm = [&](const Words& words, const Words& arm) {
    return words.any() && (only(words, arm) || ((words & arm).none() && only(words, scope.named)));
  };
  return is_one_arm(first, scope.baseline) || is_one_arm(second, scope.candidate) ? Strength::likely
                                                                                  : Strength::doubtful;
}

/// Lowers the strength unless the quantity that both arms measure is the one that the claim is about. Returns
/// whether it can be.
bool weigh_quantity(const Scope& scope, const Leaf& leaf, const Words& shared, const Words& all,
                    Reading& reading) {
  const bool row_is_named = reading.b.anchor != Anchor::owner && reading.strength > Strength::doubtful;
  const int unexplained = scope.unexplained(all, leaf.unit.dimension, row_is_named);
  const Words unnamed = shared & ~(scope.named | scope.idle);
  const bool is_performance =
      leaf.unit.dimension == Dimension::time || leaf.unit.dimension == Dimension::rate;
  // A percentage may be about any quantity, such as tokens or accuracy, but not about a small setting.
  const bool is_result = scope.claim.role == Role::change && scope.unit.dimension == Dimension::percent &&
                         reading.b.anchor == Anchor::owner &&
                         (!leaf.value.is_integer() || leaf.value.number() > k_largest_setting);
  const bool is_named =
      (shared & scope.named).any() && reading.b.anchor == Anchor::owner &&
      (leaf.unit.dimension == Dimension::size || scope.unit.dimension == Dimension::percent);
  const bool same_statistic = scope.statistic == leaf.statistic && scope.fraction == leaf.fraction;
  const bool other_statistic = scope.statistic != Statistic::none && !same_statistic && !reading.of_lists;
  const bool fits = unexplained == 0 && !other_statistic &&
                    (unnamed.none() || is_performance || is_result || is_named) &&
                    scope.claim.role != Role::ratio_hint;
  if (!fits) {
    reading.strength = Strength::doubtful;
  } else if (scope.is_vague || ((unnamed & ~scope.elapsed).any() && leaf.unit.dimension != Dimension::rate)) {
    reading.strength = std::min(reading.strength, Strength::likely);
  }
  const bool central = leaf.statistic == Statistic::median || leaf.statistic == Statistic::mean;
  reading.distance += k_distance_of_unexplained_word * unexplained + 2 * static_cast<int>(unnamed.count()) +
                      (same_statistic ? 0 : 1) + (central || same_statistic ? 0 : 1) +
                      (reading.of_lists ? 3 : 0);
  return fits;
}

Reading start_reading(const Leaf& baseline, const Leaf& candidate) {
  return {.b = {baseline.route},
          .c = {candidate.route, Anchor::owner, candidate.unit.scale / baseline.unit.scale},
          .compares = true,
          .of_summaries = baseline.statistic != Statistic::none,
          .of_lists = baseline.value.is_array(),
          .has_sense = baseline.has_scale};
}

void finish_reading(const Scope& scope, const Leaf& baseline, Reading reading,
                    std::vector<Reading>& readings) {
  reading.variants = comparison_variants(scope, baseline);
  if (reading.of_lists || (reading.of_summaries && reading.strength > Strength::doubtful))
    add_sample_variants(reading);
  readings.push_back(std::move(reading));
}

bool are_like(const Leaf& a, const Leaf& b) {
  return a.statistic == b.statistic && a.fraction == b.fraction && a.unit.dimension == b.unit.dimension &&
         a.has_scale == b.has_scale && a.value.kind() == b.value.kind();
}

struct ArmPair {
  const Leaf* baseline;
  const Leaf* candidate;
  Reading reading;
  Words arms;             ///< The words that tell the two apart.
  bool fits = false;      ///< They lie beside the claim, and measure what it is about.
  bool is_named = false;  ///< Both have a word of the claim's key.
};

std::optional<ArmPair> pair_up(const Scope& scope, const Leaf* first, const Leaf* second) {
  const auto stated_unit = [](const Leaf* leaf) {
    return leaf->value.parent().size() <= k_fields_beside_a_unit ? leaf->value.parent()["unit"].text() : "";
  };
  if (!first->has_scale && stated_unit(first) != stated_unit(second)) return std::nullopt;
  const Words shared = first->words & second->words;
  Words own_first = first->words & ~shared & ~scope.idle;
  Words own_second = second->words & ~shared & ~scope.idle;
  const auto baseline_rank = [&](const Words& own) {
    return 2 * static_cast<int>((own & scope.baseline).any()) -
           2 * static_cast<int>((own & scope.candidate).any()) + static_cast<int>((own & scope.named).any());
  };
  if (baseline_rank(own_second) > baseline_rank(own_first)) {
    std::swap(first, second);
    std::swap(own_first, own_second);
  }
  Strength arms = strength_of_arms(scope, own_first, own_second);
  const bool same_key = first->value.key_id() == second->value.key_id();
  const bool measured = first->unit.dimension != Dimension::none;
  const int level = std::min(first->route.up, second->route.up);
  const bool may_be_setting =
      !measured && !same_key && shared.none() && (first->value.is_integer() || second->value.is_integer());
  if (arms == Strength::likely && may_be_setting) arms = Strength::doubtful;
  // Any two numbers have a ratio. Without a hint from the names, only like measurements are tried.
  const auto is_result = [](const Leaf* leaf) {
    return leaf->route.up == 0 && leaf->route.depth == 1 && leaf->value.is_number() &&
           (!leaf->value.is_integer() || leaf->value.number() > k_largest_setting);
  };
  const bool bare = arms == Strength::doubtful && !same_key && !measured;
  const bool is_quotient = scope.claim.role == Role::speedup || scope.claim.role == Role::ratio;
  if ((arms == Strength::doubtful && level > 1) ||
      (bare && !(is_quotient && is_result(first) && is_result(second))))
    return std::nullopt;
  ArmPair pair{first, second, start_reading(*first, *second)};
  pair.reading.strength = arms;
  pair.reading.distance = 4 * level + static_cast<int>(((own_first | own_second) & ~scope.named).count());
  if (bare) pair.reading.distance += k_distance_of_bare_numbers;
  pair.is_named = (shared & scope.named).any();
  pair.arms = own_first | own_second;
  pair.fits = weigh_quantity(scope, *first, shared, first->words | second->words, pair.reading) &&
              first->route.up + second->route.up == 0 && !bare &&
              (pair.is_named || (measured && scope.claim.role == Role::speedup));
  // Arms outside the owner belong to the claim only if the owner is an aside of theirs, not a row.
  if (level > 1 || (level == 1 && !scope.claim.owner().parent().is_object()))
    pair.reading.strength = Strength::doubtful;
  return pair;
}

/// "cpu_ms", "gpu_ms" and "speedup" leave little doubt, whatever the arms are called.
void trust_sole_arms(std::vector<ArmPair>& pairs) {
  const auto same_key = [](const ArmPair& pair) {
    return pair.fits && pair.baseline->value.key_id() == pair.candidate->value.key_id();
  };
  const bool nested = std::any_of(pairs.begin(), pairs.end(), same_key);
  const bool named =
      std::any_of(pairs.begin(), pairs.end(), [](const ArmPair& pair) { return pair.fits && pair.is_named; });
  const auto counts = [&](const ArmPair& pair) {
    return nested ? same_key(pair) : pair.fits && (pair.is_named || !named);
  };
  const auto first = std::find_if(pairs.begin(), pairs.end(), counts);
  if (std::any_of(first, pairs.end(),
                  [&](const ArmPair& pair) { return counts(pair) && pair.arms != first->arms; }))
    return;
  for (ArmPair& pair : pairs) {
    if (counts(pair)) pair.reading.strength = std::max(pair.reading.strength, Strength::likely);
  }
}

/// If one arm did more work than the other, their total times may have been set in relation to it first.
void doubt_unequal_work(std::vector<ArmPair>& pairs) {
  std::vector<Words> unequal;
  for (const ArmPair& pair : pairs) {
    if (pair.baseline->unit.dimension == Dimension::none && pair.baseline->value.is_integer() &&
        unequal.size() < 8 && pair.baseline->value.number() != pair.candidate->value.number())
      unequal.push_back(pair.arms);
  }
  for (ArmPair& pair : pairs) {
    if (pair.baseline->unit.dimension == Dimension::time && !pair.reading.of_summaries &&
        std::find(unequal.begin(), unequal.end(), pair.arms) != unequal.end())
      pair.reading.strength = std::min(pair.reading.strength, Strength::likely);
  }
}

/// A change that restates a ratio beside it.
void add_restatements(const Scope& scope, std::vector<Reading>& readings) {
  for (const Leaf& leaf : scope.leaves) {
    if ((leaf.role != Role::speedup && leaf.role != Role::ratio) || leaf.route.up > 0 ||
        !leaf.value.is_number())
      continue;
    Reading reading{.b = {leaf.route}, .c = {leaf.route}, .distance = 8};
    for (const double factor : {1.0, -1.0, 100.0, -100.0}) {
      reading.variants.push_back({{Form::inverse_drop, factor}});
      reading.variants.push_back({{Form::excess, factor}});
    }
    readings.push_back(std::move(reading));
  }
}

}  // namespace

void add_comparisons(const Scope& scope, std::vector<Reading>& readings) {
  constexpr std::size_t k_most_pairs = 32;
  std::vector<const Leaf*> usable;
  for (const Leaf& leaf : scope.leaves) {
    if (can_be_compared(scope, leaf)) usable.push_back(&leaf);
  }
  std::vector<ArmPair> pairs;
  for (std::size_t i = 0; i < usable.size(); ++i) {
    for (std::size_t j = i + 1; j < usable.size(); ++j) {
      if (!are_like(*usable[i], *usable[j])) continue;
      if (auto pair = pair_up(scope, usable[i], usable[j])) pairs.push_back(std::move(*pair));
    }
  }
  trust_sole_arms(pairs);
  doubt_unequal_work(pairs);
  std::stable_sort(pairs.begin(), pairs.end(), [](const ArmPair& a, const ArmPair& b) {
    return std::pair(b.reading.strength, a.reading.distance) <
           std::pair(a.reading.strength, b.reading.distance);
  });
  for (std::size_t i = 0; i < std::min(pairs.size(), k_most_pairs); ++i)
    finish_reading(scope, *pairs[i].baseline, std::move(pairs[i].reading), readings);
  if (scope.claim.role == Role::change) add_restatements(scope, readings);
}

void add_row_comparisons(const Scope& scope, bool labelled, std::vector<Reading>& readings) {
  for (const Leaf& leaf : scope.leaves) {
    if (leaf.route.up > 0 || !leaf.value.is_number() || !can_be_compared(scope, leaf)) continue;
    if (leaf.unit.dimension == Dimension::none && leaf.value.is_integer() &&
        (leaf.words & scope.named).none())
      continue;
    for (const Anchor anchor : {Anchor::first_baseline, Anchor::matching_baseline, Anchor::latest_baseline}) {
      Reading reading = start_reading(leaf, leaf);
      reading.b.anchor = anchor;
      reading.strength = labelled ? Strength::likely : Strength::doubtful;
      reading.distance = 6;
      weigh_quantity(scope, leaf, leaf.words, leaf.words | scope.baseline, reading);
      reading.variants = comparison_variants(scope, leaf);
      readings.push_back(std::move(reading));
      if (labelled) break;
    }
  }
}

}  // namespace benchaudit::derived
