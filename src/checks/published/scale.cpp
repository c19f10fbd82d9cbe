#include "checks/published/scale.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace benchaudit::published {
namespace {

constexpr std::array<Scale, 19> k_scales{{{1, false, true},
                                          {1},
                                          {1e-3},
                                          {1e-6},
                                          {1e-9},
                                          {1e3},
                                          {1e6},
                                          {1e9},
                                          {100},
                                          {0.01},
                                          {1.0 / 60},
                                          {1, true},
                                          {1e-3, true},
                                          {1e-6, true},
                                          {1e-9, true},
                                          {1e3, true},
                                          {1e6, true},
                                          {1e9, true},
                                          {1e-12}}};

/// No sharp agreement is further off.
constexpr double k_near_share = 0.03;

bool step_applies(double step, Dimension from, Dimension to) {
  if (step == 1) return true;
  const bool is_percent = step == 100 || step == 0.01;
  switch (to) {
    case Dimension::time:
      return from == Dimension::none && step < 1 && !is_percent;
    case Dimension::size:
      return from == Dimension::none && step > 1 && !is_percent;
    case Dimension::percent:
      return step == (from == Dimension::none ? 0.01 : 100);
    default:
      return !is_percent || from == Dimension::none || from == Dimension::percent;
  }
}

}  // namespace

double in_binary(double scale) {
  static constexpr std::array<std::pair<double, double>, 8> k_powers{{{1e3, 0x1p10},
                                                                      {1e6, 0x1p20},
                                                                      {1e9, 0x1p30},
                                                                      {1e12, 0x1p40},
                                                                      {1e-3, 0x1p-10},
                                                                      {1e-6, 0x1p-20},
                                                                      {1e-9, 0x1p-30},
                                                                      {1e-12, 0x1p-40}}};
  for (const auto& [decimal, binary] : k_powers) {
    if (std::abs(decimal - scale) < k_float_slack * scale) return binary;
  }
  return scale;
}

std::span<const Scale> all_scales() {
  return k_scales;
}

Factors factors_of(const Scale& scale, const Place& from, const Number& to) {
  const Dimension source = from.unit.dimension;
  const Dimension target = to.unit.dimension;
  const bool both_have_units = source != Dimension::none && target != Dimension::none;
  const bool is_factor = to.figure->unit == "x";
  if ((both_have_units && source != target) ||
      (is_factor && (source == Dimension::time || source == Dimension::size)) ||
      (from.is_count && !from.is_time && target == Dimension::time) ||
      (from.is_time && source == Dimension::none && target != Dimension::none && target != Dimension::time &&
       target != Dimension::percent && target != Dimension::rate))
    return {};
  const double own = both_have_units ? from.unit.scale : 1;
  const double magnitude = to.figure->magnitude;
  const auto factor = [&](double step, bool is_binary) {
    return (is_binary ? in_binary(own * step) / in_binary(to.unit.scale * magnitude)
                      : own * step / (to.unit.scale * magnitude));
  };
  const bool may_be_binary = source != Dimension::time && target != Dimension::time;
  if (!scale.is_plain) {
    const bool applies = step_applies(scale.step, source, target) && (!scale.is_binary || may_be_binary);
    return applies ? Factors{factor(scale.step, scale.is_binary)} : Factors();
  }
  Factors factors{factor(1, false)};
  if (may_be_binary && factor(1, true) != factors.front()) factors.push_back(factor(1, true));
  // A value without a unit is in seconds, bytes or a fraction, or else in the unit of the page.
  if (source == Dimension::none && to.unit.scale != 1) factors.push_back(1 / magnitude);
  return factors;
}

Comparison compare(const Number& number, const Interval& amount, const Factors& factors, bool is_count) {
  const double stated = number.value.number();
  const auto distance = [&](const Interval& computed) {
    return std::abs(computed.value - stated) / (std::abs(computed.value) + std::abs(stated));
  };
  Comparison nearest{Interval::exact(std::numeric_limits<double>::quiet_NaN())};
  for (const double factor : factors) {
    const Interval computed = amount * Interval::exact(factor);
    // A page rounds 1,084,212 to 1,084,000, but no count of three digits.
    constexpr double k_least_rounded_count = 1000;
    const Agreement found = agreement(number.value, computed,
                                      is_count && factor == 1 && std::abs(stated) < k_least_rounded_count);
    if (found.holds) return {computed, found};
    if (std::isnan(nearest.computed.value) || distance(computed) < distance(nearest.computed))
      nearest = {computed, found};
  }
  return nearest;
}

float bits_of_agreement(const Number& number, const Evidence& evidence, const Scale& scale) {
  const double stated = number.value.number();
  const auto is_near = [&](double factor) {
    return std::abs(evidence.amount.value * factor - stated) <=
           2 * half_unit(number.value) + k_near_share * std::abs(stated);
  };
  return std::ranges::any_of(factors_of(scale, *evidence.place, number), is_near)
             ? compare(number, evidence, scale).agreement.bits
             : 0;
}

Comparison compare(const Number& number, const Evidence& evidence, const Scale& scale) {
  return compare(number, evidence.amount, factors_of(scale, *evidence.place, number),
                 evidence.place->is_count && evidence.count == 1);
}

}  // namespace benchaudit::published
