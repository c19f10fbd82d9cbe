// Totals that are the sum of the parts beside them, and means that are a total over a count.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/derived/equation.h"
#include "checks/derived/words.h"
#include "claims/cases.h"

namespace benchaudit::derived {
namespace {

const BuiltinRule k_total_rule({
    .id = "derived/total",
    .severity = Severity::warning,
    .summary = "A total is not the sum of the parts beside it, as it is in the like rows",
    .explanation = "A total time or size may cover more than the parts that are listed, so only like rows "
                   "can show that it is their sum. "
                   "If they do, `{\"load_ms\": 12.5, \"run_ms\": 30.0, \"save_ms\": 4.0, \"total_ms\": "
                   "56.5}` is reported, since the parts add up to 46.5. A count such as `total_tokens` is "
                   "also reported alone, if it just misses the sum of its parts.",
    .remedy = "Recompute the total, or list the part that is missing.",
});

const BuiltinRule k_mean_rule({
    .id = "derived/mean",
    .severity = Severity::warning,
    .summary = "A mean is not the total beside it over the count",
    .explanation =
        "Without samples, a mean is recomputed from the like-named total and a count that the keys or like "
        "rows single out. "
        "`{\"count\": 40, \"total_ms\": 100.0, \"mean_ms\": 3.50}` is wrong, since 100 / 40 is 2.5.",
    .remedy = "Compute the mean, the total and the count from the same samples.",
});

/// Like objects have their fields in the same places.
Value beside(Value claim, std::size_t place) {
  return claim.parent().at(place);
}

std::vector<std::size_t> places_of_parts(const Receipt& receipt, Value total) {
  const Name& whole = receipt.name(total);
  std::vector<std::size_t> places;
  for (const Value field : total.parent()) {
    const Name& name = receipt.name(field);
    const auto is_shared = [&](const std::string& word) {
      return receipt.name(word).is(k_elapsed_words) ||
             std::find(name.subject.begin(), name.subject.end(), word) != name.subject.end();
    };
    if (field.is_number() && name.statistic == Statistic::none &&
        receipt.unit(field) == receipt.unit(total) && role_of(name) != Role::time_per_item &&
        std::all_of(whole.subject.begin(), whole.subject.end(), is_shared))
      places.push_back(field.index());
  }
  return places;
}

Equation sum_equation(const Receipt& receipt, const std::vector<Value>& totals,
                      const std::vector<std::size_t>& places) {
  Equation equation;
  for (const Value total : totals) {
    Interval sum;
    for (const std::size_t place : places) sum = sum + receipt.interval(beside(total, place));
    equation.add(total, sum);
  }
  return equation;
}

/// Some parts lie within others, as `cached_tokens` do within `prompt_tokens`, so one or two may be left out.
void drop_overlapping_parts(const Receipt& receipt, const std::vector<Value>& totals,
                            std::vector<std::size_t>& places) {
  constexpr std::size_t k_most_parts_tried = 6;
  if (places.size() > k_most_parts_tried) return;
  const std::vector<Value> some(totals.begin(),
                                totals.begin() + std::min<std::ptrdiff_t>(std::ssize(totals), 4));
  const std::vector<std::size_t> all = places;
  std::size_t most = sum_equation(receipt, some, all).holding;
  for (std::size_t first = 0; first < all.size(); ++first) {
    for (std::size_t second = first; second < all.size() && most < some.size(); ++second) {
      std::vector<std::size_t> kept = all;
      std::erase_if(kept, [&](std::size_t place) { return place == all[first] || place == all[second]; });
      const std::size_t holding = kept.size() < 2 ? 0 : sum_equation(receipt, some, kept).holding;
      if (holding > most) std::tie(most, places) = std::pair(holding, std::move(kept));
    }
  }
}

void check_sums(Receipt& receipt, const std::vector<Value>& totals, const FailedRows& failed) {
  const Dimension dimension = receipt.unit(totals.front()).dimension;
  const bool counts = dimension == Dimension::none && totals.front().is_integer() &&
                      !receipt.name(totals.front()).subject.empty() && !receipt.is_time(totals.front());
  if (dimension != Dimension::time && dimension != Dimension::size && !counts) return;
  std::vector<std::size_t> places = places_of_parts(receipt, totals.front());
  // `block_size` is no number of blocks.
  std::erase_if(places, [&](std::size_t place) {
    const std::vector<std::string>& part = receipt.name(beside(totals.front(), place)).subject;
    return counts && (part.empty() || part.back() != receipt.name(totals.front()).subject.back());
  });
  if (places.size() < 2) return;
  if (counts) drop_overlapping_parts(receipt, totals, places);
  Equation equation = sum_equation(receipt, totals, places);
  if (counts && equation.rows.size() == 1) {
    const Value total = equation.rows.front().claim;
    const Interval sum = equation.rows.front().computed;
    const bool two_count = std::count_if(places.begin(), places.end(), [&](std::size_t place) {
                             return beside(total, place).number() > 1;
                           }) > 1;
    // The rest may be under another name, or one part may hold all the others.
    const bool explained = total.number() != sum.value && Fields(total.parent()).find([&](Value other) {
      return other != total &&
             (other.number() == std::abs(total.number() - sum.value) || other.number() == total.number());
    });
    equation.is_named =
        two_count && !explained &&
        std::abs(total.number() - sum.value) <= std::max(1.0, places.size() == 2 ? sum.value / 20 : 0);
  }
  judge_equation(receipt, k_total_rule, equation, failed, [&](Value total) {
    Derivation derivation;
    for (const std::size_t place : places) {
      derivation.operands.push_back(beside(total, place));
      derivation.formula.append(place == places.front() ? "" : " + ").append(beside(total, place).key());
    }
    return derivation;
  });
}

Value total_of(const Receipt& receipt, Value mean) {
  const Name& own = receipt.name(mean);
  for (const Value field : mean.parent()) {
    const Name& name = receipt.name(field);
    if (field.is_number() && name.statistic == Statistic::sum && name.subject == own.subject &&
        name.unit.dimension == own.unit.dimension)
      return field;
  }
  return {};
}

void check_means(Receipt& receipt, const std::vector<Value>& means, const FailedRows& failed) {
  constexpr std::size_t k_most_counts = 6;
  const Value total = total_of(receipt, means.front());
  if (!total) return;
  const Formula formula{Form::quotient, receipt.unit(total).scale / receipt.unit(means.front()).scale};
  Equation best;
  Value count;
  std::size_t tried = 0;
  for (const Value field : total.parent()) {
    const Name& name = receipt.name(field);
    if (!field.is_integer() || field.number() < 2 || name.unit.dimension != Dimension::none ||
        name.statistic != Statistic::none || ++tried > k_most_counts)
      continue;
    Equation equation;
    for (const Value mean : means)
      equation.add(mean, formula(printed(beside(mean, total.index())),
                                 Interval::exact(beside(mean, field.index()).number())));
    if (!count || equation.holding > best.holding)
      std::tie(best, count) = std::pair(std::move(equation), field);
  }
  // A bare "total" may be a count, and a total time beside "requests" that of a concurrent run.
  best.is_named = tried == 1 && receipt.name(count).is(k_count_words) &&
                  receipt.unit(total).dimension != Dimension::none &&
                  receipt.name(total).unit == receipt.name(means.front()).unit;
  judge_equation(receipt, k_mean_rule, best, failed, [&](Value mean) {
    return Derivation{formula.text(total.key(), count.key()),
                      {beside(mean, total.index()), beside(mean, count.index())}};
  });
}

}  // namespace

void check_totals(Receipt& receipt, const FailedRows& failed) {
  const auto each_group = [&](Statistic statistic, auto check) {
    bool found = false;
    for (KeyId key = 1; key < receipt.document.key_count(); ++key) {
      if (receipt.name(key).statistic != statistic || role_of(receipt.name(key)) != Role::none) continue;
      found = true;
      for (const std::vector<Value>& group : like_members(receipt, key)) check(receipt, group, failed);
    }
    return found;
  };
  if (each_group(Statistic::sum, check_sums)) each_group(Statistic::mean, check_means);
}

}  // namespace benchaudit::derived
