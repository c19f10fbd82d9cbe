#include "checks/suspicious/precision.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/phrases.h"

namespace benchaudit::suspicious {
namespace {

/// Whether two keys name different measures of one run, such as "wall_ms" and "cpu_ms", and not two cases.
bool name_two_measures(const Receipt& receipt, Value a, Value b) {
  const auto is_arm = [&](Value value) {
    return receipt.name(value).has(words::k_baseline) || receipt.name(value).has(words::k_candidate);
  };
  if (a.key_id() == k_no_key || (is_arm(a) && is_arm(b))) return false;
  const auto is_measure = [&](Value value) {
    const Name& key = receipt.name(value);
    return key.unit.dimension != Dimension::none || key.subject.empty() ||
           key.ends_with(words::k_distribution) ||
           (receipt.is_time(value) && !receipt.is_time(value.parent()));
  };
  return is_measure(a) || is_measure(b);
}

/// As a profiler's nested spans are: `request` and `request_total`, or `insert` and `db.insert`.
bool is_one_span(const Receipt& receipt, Value a, Value b) {
  const auto qualifies = [&](Value outer, Value inner) {
    return case_name(receipt, outer).text().ends_with('.' + std::string(case_name(receipt, inner).text()));
  };
  return has_word(receipt.name(a).words, "word.span") || has_word(receipt.name(b).words, "word.span") ||
         has_word(receipt.name(a.parent()).words, "word.profile") || qualifies(a, b) || qualifies(b, a);
}

}  // namespace

double leading_digits(double value, int digits) {
  // From a table, as pow and log10 would be the largest cost of looking at a sample.
  static constexpr int k_reach = 308;
  static const std::array<double, 2 * k_reach + 1> powers = [] {
    std::array<double, 2 * k_reach + 1> table{};
    for (int i = 0; i <= 2 * k_reach; ++i) table[i] = std::pow(10.0, i - k_reach);
    return table;
  }();
  const auto power = [](int exponent) { return powers[std::clamp(exponent, -k_reach, k_reach) + k_reach]; };
  const int binary = static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52U) - 1023;
  int exponent = (binary * 1233) >> 12;  // Times log10(2).
  if (value < power(exponent)) --exponent;
  if (value >= power(exponent + 1)) ++exponent;
  return value * power(digits - 1 - exponent);
}

int informative_digits(double value) {
  constexpr int k_most = 12;
  if (!std::isnormal(value) || std::abs(value) < 1e-200) return 0;
  value = std::abs(value);
  auto digits = std::llround(leading_digits(value, k_most));
  int count = k_most;
  for (; count > 1 && digits % 10 == 0; digits /= 10) --count;
  return count;
}

double chance_of_repeat(const Measured& measured) {
  constexpr std::size_t k_enough = 24;
  const std::size_t count = std::min(measured.samples.size(), k_enough);
  if (count < 2 || !(measured.minimum > 0) || measured.minimum == measured.maximum) return 1;
  const auto first = measured.samples.begin();
  int digits = 0;
  double distinct = 0;
  for (auto sample = first; sample != first + static_cast<std::ptrdiff_t>(count); ++sample) {
    if (std::find(first, sample, *sample) != sample) continue;
    ++distinct;
    if (distinct <= 4) digits = std::max(digits, informative_digits(*sample));
  }
  double step = std::pow(10.0, std::floor(std::log10(measured.median)) + 1 - digits);
  // A short time has many digits but few ticks; common clocks step by 40 to 100 ns.
  if (measured.unit.dimension == Dimension::time && measured.minimum * measured.unit.scale > 1e-6)
    step = std::max(step, std::min(1e-7 / measured.unit.scale, measured.median * 1e-4));
  return std::pow(std::min(1.0, step / (measured.maximum - measured.minimum)), distinct);
}

bool is_unrepeatable(double time, Unit unit, double pairs_compared, bool is_one_reading) {
  constexpr double k_usual_noise = 0.05;
  // Among the thousands of tables of an archive, some two times of fewer digits agree by chance.
  constexpr int k_fewest_digits = 9;
  constexpr double k_tick_seconds = 1e-7;
  // A larger number is what a clock showed, and events may well coincide.
  constexpr double k_longest_time = 1e12;
  if (!(time > 0 && time < k_longest_time) || informative_digits(time) < k_fewest_digits) return false;
  double step = std::pow(10.0, 1 - informative_digits(time));
  // However many digits it has, a single reading is a whole number of ticks, and a median may be half of one.
  const double half_nanoseconds = 2e9 * time * unit.scale;
  const bool is_reading = is_one_reading || time * unit.scale < 1e-4 ||
                          std::abs(half_nanoseconds - std::round(half_nanoseconds)) < 0.05;
  if (unit.dimension == Dimension::time && is_reading)
    step = std::max(step, k_tick_seconds / (time * unit.scale));
  return pairs_compared * step / k_usual_noise < 2e-3;
}

bool may_be_one_measurement(const Receipt& receipt, Value a, Value b) {
  // Requests that are served in one batch share its steps.
  const bool are_requests = a.parent().is_array() && receipt.name(a.parent()).has(words::k_distribution);
  return are_requests || receipt.name(a).is(words::k_shared) || receipt.name(b).is(words::k_shared) ||
         name_two_measures(receipt, a, b) || is_one_span(receipt, a, b);
}

bool may_be_shared(const Receipt& receipt, Value value, int levels) {
  return under_key(receipt, value, levels, [](const Name& key) {
    return key.has(words::k_baseline) || key.has(words::k_shared) || key.has(words::k_incidental);
  });
}

}  // namespace benchaudit::suspicious
