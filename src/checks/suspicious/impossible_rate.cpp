// A pass rate that no whole number of passes gives.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/failure/words.h"
#include "checks/suspicious/checks.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const BuiltinRule k_impossible_rate({
    .id = "suspicious/impossible-rate",
    .severity = Severity::warning,
    .summary = "A pass rate is impossible for its number of cases",
    .explanation = "Of 20 cases, 17 are 85% and 18 are 90%, so `{\"n\": 20, \"pass_rate\": 0.87}` counts no "
                   "whole number of them. "
                   "The rate is of another set, is an average, or was not computed.",
    .remedy = "Record the number of passes beside the number of cases.",
});

constexpr std::size_t k_most_denominators = 16;
constexpr int k_most_unstated_runs = 10;
constexpr double k_chance_of_a_fit = 0.005;

/// "n", "total", "num_tasks", "cases".
bool counts_cases(const Receipt& receipt, Value field) {
  const Name& key = receipt.name(field);
  const auto is_plain = [&](const std::string& word) {
    return receipt.name(word).is(failure::words::k_counting) ||
           (receipt.name(word).is(failure::words::k_case) && (word.ends_with('s') || key.words.size() > 1));
  };
  return field.is_integer() && field.number() >= 2 && !key.words.empty() &&
         std::all_of(key.words.begin(), key.words.end(), is_plain);
}

bool is_possible(Value rate, double scale, double cases) {
  // Some scripts truncate.
  const double slack = 1e-7 * std::abs(rate.number());
  const double low = (rate.number() - half_unit(rate) - slack) * scale * cases;
  const double high = (rate.number() + 1.999 * half_unit(rate) + slack) * scale * cases;
  return std::floor(high) >= std::ceil(low);
}

/// Every number near the rate that may be what it was divided by.
std::vector<double> denominators_near(Value rate, double cases) {
  std::vector<double> found{cases};
  for (const Value record : {rate.parent(), rate.parent().parent()}) {
    for (const Value field : Fields(record)) {
      const double number = field.is_array()     ? static_cast<double>(field.size())
                            : field.is_integer() ? field.number()
                                                 : 0;
      if (number >= 1 && field != rate && found.size() < k_most_denominators) found.push_back(number);
    }
  }
  return found;
}

void examine_rate(const Receipt& receipt, Value rate, Offenders& impossible) {
  if (rate.number() > 100 && std::isfinite(rate.number()) && !receipt.name(rate).has(words::k_error)) {
    return impossible.add(rate, rate.number(), [&] {
      return Detail{
          .message = fmt::format("{} is {}, which is more than all", case_label(receipt, rate), rate.text())};
    });
  }
  const auto is_count = [&](Value field) { return counts_cases(receipt, field); };
  Value count = Fields(rate.parent()).find(is_count);
  if (!count) count = Fields(rate.parent().parent()).find(is_count);
  if (!count || !(rate.number() > 0 && rate.number() <= 100) || receipt.ledger.is_settled(rate)) return;
  const double scale =
      rate.number() > 1 || receipt.name(rate).unit.dimension == Dimension::percent ? 0.01 : 1;
  const double cases = count.number();
  // Only a denominator that could fail to fit says anything by fitting.
  const auto fits = [&](double denominator) {
    return denominator * scale * half_unit(rate) < 0.15 && is_possible(rate, scale, denominator);
  };
  const std::vector<double> near = denominators_near(rate, cases);
  // Any denominator says enough if the stated number of passes over it is the rate.
  const auto gives_rate = [&](Value passes) {
    return passes.is_integer() && receipt.name(passes).is(failure::words::k_passed) &&
           std::ranges::any_of(near, [&](double denominator) {
             return std::abs(passes.number() / denominator / scale - rate.number()) <= half_unit(rate);
           });
  };
  if (is_possible(rate, scale, cases) || std::ranges::any_of(near, fits) ||
      Fields(rate.parent()).find(gives_rate))
    return;
  // A rate with many digits shows by them that it is the mean of a few runs or judges.
  for (int runs = 2; runs <= k_most_unstated_runs; ++runs) {
    if (runs * cases * scale * half_unit(rate) < k_chance_of_a_fit && is_possible(rate, scale, runs * cases))
      return;
  }
  const auto repeats = [&](Value field) {
    const Name& key = receipt.name(field);
    return field != count && field.is_integer() &&
           (key.is(words::k_repetitions) || key.has(words::k_inner_count)) &&
           is_possible(rate, scale, cases * field.number());
  };
  const auto leaves_out = [&](Value field) {
    return field.is_integer() && receipt.name(field).has(failure::words::k_skipped) &&
           is_possible(rate, scale, cases - field.number());
  };
  if (Fields(rate.parent()).find(repeats) || Fields(rate.parent().parent()).find(repeats) ||
      Fields(rate.parent()).find(leaves_out))
    return;
  impossible.add(rate, -cases, [&] {
    const double passes = std::floor(rate.number() * scale * cases);
    return Detail{.message = fmt::format(
                      "{} is {}, but of {} cases {} give {} and {} give {}", case_label(receipt, rate),
                      rate.text(), count.text(), show_number(passes), show_number(passes / cases / scale, 4),
                      show_number(passes + 1), show_number((passes + 1) / cases / scale, 4)),
                  .related = {count}};
  });
}

}  // namespace

void check_possible_rates(Receipt& receipt) {
  Offenders impossible(k_impossible_rate);
  const auto is_rate = [](const Name& key) {
    return key.has(words::k_pass_rate) && key.statistic == Statistic::none && !key.has(words::k_trimming) &&
           !key.has(words::k_ratio) &&
           (key.unit.dimension == Dimension::percent
                ? key.words.size() <= 3
                : key.words.size() <= 2 && key.ends_with(words::k_pass_rate)) &&
           (key.starts_with(words::k_pass_rate) || key.starts_with(failure::words::k_case));
  };
  for (const Value rate : receipt.members(is_rate)) {
    const auto is_limit = [](const Name& key) {
      return key.ends_with(failure::words::k_setting) || key.ends_with(failure::words::k_gate) ||
             key.statistic != Statistic::none;
    };
    if (rate.is_number() && !under_key(receipt, rate.parent(), 1, is_limit))
      examine_rate(receipt, rate, impossible);
  }
  impossible.report(receipt.ledger);
}

}  // namespace benchaudit::suspicious
