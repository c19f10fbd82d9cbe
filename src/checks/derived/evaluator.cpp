#include "checks/derived/evaluator.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "claims/statistics.h"
#include "util/text.h"

namespace benchaudit::derived {
namespace {

Interval scaled(const Interval& value, double scale) {
  return scale == 1 ? value : value * Interval::exact(scale);
}

Interval combine(const Variant& variant, const Interval& b, const Interval& c) {
  return variant.swapped ? variant.formula(c, b) : variant.formula(b, c);
}

std::optional<Interval> if_bounded(const Interval& result) {
  return std::isfinite(result.value) && std::isfinite(radius(result)) ? std::optional(result) : std::nullopt;
}

}  // namespace

bool states(Value claim, const Interval& computed) {
  Interval stated = printed(claim);
  (stated.value < 0 ? stated.low : stated.high) += std::copysign(0.999 * half_unit(claim), stated.value);
  return agrees(stated, with_float_noise(computed));
}

double statistic_of(Statistic statistic, std::span<const double> values) {
  switch (statistic) {
    case Statistic::median:
      return median(values);
    case Statistic::minimum:
      return *std::min_element(values.begin(), values.end());
    case Statistic::maximum:
      return *std::max_element(values.begin(), values.end());
    case Statistic::sum:
      return sum(values);
    case Statistic::geometric_mean:
      return geometric_mean(values);
    default:
      return mean(values);
  }
}

Interval summarise(Statistic statistic, std::span<const Interval> values) {
  // Each of these statistics rises with every value, so the ends give the ends.
  std::vector<double> part(values.size());
  const auto of = [&](double Interval::* end) {
    std::transform(values.begin(), values.end(), part.begin(), [&](const Interval& v) { return v.*end; });
    return statistic_of(statistic, part);
  };
  return {of(&Interval::value), of(&Interval::low), of(&Interval::high)};
}

std::string_view statistic_name(Statistic statistic) {
  switch (statistic) {
    case Statistic::median:
      return "median";
    case Statistic::minimum:
      return "min";
    case Statistic::maximum:
      return "max";
    case Statistic::sum:
      return "sum";
    case Statistic::geometric_mean:
      return "geomean";
    case Statistic::deviation:
      return "stddev";
    default:
      return "mean";
  }
}

Evaluator::Evaluator(const Receipt& receipt)
    : receipt_(receipt), allowance_(200000 + 64 * receipt.document.node_count()) {}

bool Evaluator::spend(std::size_t work) {
  allowance_ -= std::min(allowance_, work);
  return allowance_ > 0;
}

const Series* Evaluator::series_of(Value statistic) {
  if (!series_) {
    series_.emplace();
    for (const Binding& binding : receipt_.facts.bindings) {
      if (binding.scale == 1) series_->emplace(binding.claim.id(), binding.series);
    }
  }
  const auto found = series_->find(statistic.id());
  return found != series_->end() ? &receipt_.facts.series[found->second] : nullptr;
}

std::vector<Interval> Evaluator::samples(Value operand, double scale) {
  std::vector<Interval> values;
  const Series* series = operand.is_array() ? nullptr : series_of(operand);
  const std::size_t count = series != nullptr ? series->values.size() : operand.size();
  if (!spend(count)) return values;
  values.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Value sample = series != nullptr ? series->values[i] : operand.at(i);
    if (!std::isfinite(sample.number())) return {};
    values.push_back(scaled(printed(sample), scale));
  }
  return values;
}

std::optional<Interval> Evaluator::compute(const Reading& reading, const Variant& variant,
                                           Operands operands) {
  if (variant.statistic == Statistic::none) {
    if (!operands.b.is_number() || !operands.c.is_number()) return std::nullopt;
    return if_bounded(combine(variant, receipt_.interval(operands.b),
                              scaled(receipt_.interval(operands.c), reading.c.scale)));
  }
  std::vector<Interval> b = samples(operands.b, 1);
  if (b.empty()) return std::nullopt;
  const std::vector<Interval> c = samples(operands.c, reading.c.scale);
  if (c.empty() || (variant.paired && b.size() != c.size())) return std::nullopt;
  if (!variant.paired)
    return if_bounded(combine(variant, summarise(variant.statistic, b), summarise(variant.statistic, c)));
  for (std::size_t i = 0; i < b.size(); ++i) {
    b[i] = combine(variant, b[i], c[i]);
    if (!if_bounded(b[i])) return std::nullopt;
  }
  return if_bounded(summarise(variant.statistic, b));
}

bool Evaluator::fits_coarsely(Value claim, const Reading& reading, const Variant& variant,
                              Operands operands) const {
  if (variant.statistic != Statistic::none || !operands.b.is_number() || !operands.c.is_number())
    return false;
  const auto cut_off = [](Value number) {
    return Interval::around(number.number() + std::copysign(half_unit(number), number.number()),
                            half_unit(number));
  };
  // An arm without a unit may be a rounded time, but the amount of a rate is counted.
  const Interval amount = receipt_.interval(operands.b);
  const bool is_counted = !reading.compares && radius(amount) == 0;
  const auto fits = [&](const Interval& b, const Interval& c) {
    return states(claim, combine(variant, is_counted ? amount : b, scaled(c, reading.c.scale)));
  };
  return fits(printed(operands.b), printed(operands.c)) || fits(cut_off(operands.b), cut_off(operands.c));
}

/// From the samples, or from the minimum and the maximum stated beside the operand.
std::optional<Interval> Evaluator::extremes(Value operand, double scale) {
  // A list of medians does not show how far the single runs strayed.
  const auto is_statistic = [&](Value value) { return receipt_.name(value).statistic != Statistic::none; };
  if (operand.is_array() && (is_statistic(operand) || is_statistic(operand.parent()))) return std::nullopt;
  if (const std::vector<Interval> values = samples(operand, scale); !values.empty()) {
    return Interval{values[0].value, summarise(Statistic::minimum, values).low,
                    summarise(Statistic::maximum, values).high};
  }
  Value least, most;
  if (!spend(operand.parent().size())) return std::nullopt;
  for (const Value field : operand.parent()) {
    const Name& name = receipt_.name(field);
    if (!field.is_number() || name.subject != receipt_.name(operand).subject ||
        name.unit != receipt_.name(operand).unit)
      continue;
    if (name.statistic == Statistic::minimum) least = field;
    if (name.statistic == Statistic::maximum) most = field;
  }
  if (!least || !most || least.number() > most.number()) return std::nullopt;
  return scaled({operand.number(), printed(least).low, printed(most).high}, scale);
}

std::optional<Interval> Evaluator::bound(const Reading& reading, const Variant& variant, Operands operands) {
  const std::optional<Interval> b = extremes(operands.b, 1);
  const std::optional<Interval> c = extremes(operands.c, reading.c.scale);
  return b && c ? if_bounded(combine(variant, *b, *c)) : std::nullopt;
}

std::vector<Value> Evaluator::evidence(Operands operands) {
  std::vector<Value> values{operands.b, operands.c};
  for (const Value operand : {operands.b, operands.c}) {
    if (const Series* series = series_of(operand)) values.push_back(series->container);
  }
  return values;
}

std::string spell(const Reading& reading, const Variant& variant, std::string b, std::string c) {
  if (variant.statistic != Statistic::none && !variant.paired) {
    b = fmt::format("{}({})", statistic_name(variant.statistic), b);
    c = fmt::format("{}({})", statistic_name(variant.statistic), c);
  }
  if (reading.c.scale != 1) c = fmt::format("({})", Formula{Form::copy, reading.c.scale}.text(c, {}));
  return variant.swapped ? variant.formula.text(c, b) : variant.formula.text(b, c);
}

std::string describe(const Document& document, const Reading& reading, const Variant& variant) {
  const auto label = [&](const Operand& operand) {
    const std::string keys = clip(operand.route.label(document), 80);
    if (variant.statistic != Statistic::none && !reading.of_lists) return fmt::format("samples of {}", keys);
    return operand.anchor == Anchor::owner ? keys : fmt::format("baseline row's {}", keys);
  };
  std::string text = spell(reading, variant, label(reading.b), label(reading.c));
  return variant.paired ? fmt::format("the {} of {} in pairs", statistic_name(variant.statistic), text)
                        : text;
}

}  // namespace benchaudit::derived
