// Timings of one case that are those of another, as they are or multiplied.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "checks/suspicious/checks.h"
#include "checks/suspicious/precision.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const BuiltinRule k_copied({
    .id = "suspicious/copied-timings",
    .severity = Severity::warning,
    .summary = "Different cases have identical timings",
    .explanation = "Two runs do not agree to the last of many digits. `[{\"name\": \"a\", \"median_ms\": "
                   "41.83920117}, {\"name\": "
                   "\"b\", \"median_ms\": 41.83920117}]` is one measurement used twice. Counters, memory, "
                   "rounded times and a "
                   "baseline that rows share may repeat.",
    .remedy = "Check that each case writes its own timings, and rerun.",
});

const BuiltinRule k_scaled({
    .id = "suspicious/scaled-series",
    .severity = Severity::warning,
    .summary = "One series of timings is an exact multiple of another",
    .explanation = "Noise does not repeat. `[10.314, 10.872, 10.126, 10.590]` beside `[5.157, 5.436, 5.063, "
                   "5.295]` is one series "
                   "computed from the other, and not a measured speedup of 2.",
    .remedy = "Measure both series, or name the derived one as an estimate.",
});

constexpr double k_chance_of_multiple = 1e-5;
constexpr std::size_t k_neighbours_compared = 8;

/// Whether two rows of a list differ in a string or a whole number, as two cases do.
bool describe_different_cases(const Receipt& receipt, Value a, Value b) {
  std::size_t index = 0;
  return static_cast<bool>(Fields(a).find([&](Value field) {
    const Value other = b.at(index++);
    return (field.is_string() || field.is_integer() || field.is_boolean()) && !same_content(field, other) &&
           !is_repetition_key(receipt.name(field));
  }));
}

/// Whether each row was measured for itself, so that a time which both have is one that they share. A rate
/// shows nothing: it differs with the work, even if its time was copied.
bool have_own_readings(const Receipt& receipt, Value a, Value b) {
  constexpr int k_digits_of_a_reading = 5;
  return static_cast<bool>(Fields(a).find([&](Value field) {
    const Name& key = receipt.name(field);
    const Value other = b.member(field.key_id());
    return !field.is_integer() && informative_digits(field.number()) >= k_digits_of_a_reading &&
           other.is_number() && other.number() != field.number() &&
           (receipt.is_time(field) || key.subject.empty());
  }));
}

/// Whether the two are the same field of two cases or two arms: their paths differ in exactly one step.
bool are_of_different_cases(const Receipt& receipt, Value a, Value b) {
  const Value leaf = a;
  int depth = 0;
  for (; a && b && a.parent() != b.parent(); a = a.parent(), b = b.parent(), ++depth) {
    if (a.key_id() != b.key_id() || (a.key_id() == k_no_key && a.index() != b.index())) return false;
  }
  if (!a || !b || a == b || may_be_one_measurement(receipt, a, b)) return false;
  if (depth > 0 && may_be_shared(receipt, leaf, depth - 1)) return false;
  // Each group of a comparison may repeat the row of its baseline.
  const Value row = enclosing_item(leaf);
  if (row != a && receipt.name(case_name(receipt, row).text()).has(words::k_baseline)) return false;
  return a.key_id() != k_no_key || describe_different_cases(receipt, a, b);
}

bool are_of_different_cases(const Receipt& receipt, const Measured& a, const Measured& b) {
  if (a.at != b.at)
    return a.series->values[0].key() == b.series->values[0].key() &&
           are_of_different_cases(receipt, a.at, b.at);
  // Two columns or two groups of one table.
  return are_of_different_cases(receipt, a.series->values[0], b.series->values[0]);
}

/// The factor by which all of `b` is `a`, within their printed digits; 0 if there is none.
double common_factor(const Measured& a, const Measured& b) {
  // Nearly all pairs are told apart by their first two samples, without intervals.
  const auto blur = [](const Measured& m, std::size_t i) {
    return half_unit(m.series->values[i]) / m.samples[i];
  };
  const double allowed = blur(a, 0) + blur(a, 1) + blur(b, 0) + blur(b, 1) + k_float_slack;
  if (allowed < 0.05 &&
      std::abs(b.samples[1] * a.samples[0] / (a.samples[1] * b.samples[0]) - 1) > 4 * allowed)
    return 0;
  double low = 0;
  double high = HUGE_VAL;
  for (std::size_t i = 0; i < a.samples.size() && low <= high; ++i) {
    const Value first = a.series->values[i];
    const Value second = b.series->values[i];
    const Interval ratio = printed(second) / printed(first);
    low = std::max(low, ratio.low * (1 - k_float_slack));
    high = std::min(high, ratio.high * (1 + k_float_slack));
  }
  return low <= high ? b.mean / a.mean : 0;
}

/// The chance that two independent series fit one factor within their printed digits.
double chance_of_multiple(const Measured& a, const Measured& b, double factor) {
  const double spread = (a.maximum - a.minimum) / a.median;
  double chance = 1;
  bool exact = true;
  for (std::size_t i = 0; i < a.samples.size(); ++i)
    exact = exact && std::abs(b.samples[i] / (a.samples[i] * factor) - 1) < k_float_slack;
  for (std::size_t i = 1; i < a.samples.size() && i < 32; ++i) {
    if (a.samples[i] == a.samples[i - 1]) continue;
    const double first = half_unit(a.series->values[i]) / a.samples[i];
    const double second = half_unit(b.series->values[i]) / b.samples[i];
    chance *= std::min(1.0, 2 * (exact ? std::min(first, second) : first + second) / spread);
  }
  return chance;
}

class CopyFinder {
 public:
  explicit CopyFinder(Receipt& receipt) : receipt_(receipt) {}

  void compare_series(const Measurements& measurements) {
    // Multiples of one series have the same shape, so sorting by it brings them together.
    std::vector<std::tuple<std::size_t, double, const Measured*>> shapes;
    for (const Measured& measured : measurements.all()) {
      const std::size_t count = measured.samples.size();
      const bool timed =
          measured.is_time || (measured.is_repeated && measured.unit.dimension == Dimension::rate);
      if (timed && count >= 2 && count == measured.series->values.size() && measured.minimum > 0 &&
          measured.minimum < measured.maximum)
        shapes.emplace_back(count,
                            (measured.samples[0] + 2 * measured.samples[count / 2]) / measured.mean +
                                measured.maximum / measured.minimum,
                            &measured);
    }
    std::erase_if(shapes, [](const auto& shape) { return std::isnan(std::get<1>(shape)); });
    std::sort(shapes.begin(), shapes.end());
    for (std::size_t i = 1; i < shapes.size(); ++i) {
      const auto& [count, shape, measured] = shapes[i];
      for (std::size_t back = 1; back <= std::min(i, k_neighbours_compared); ++back) {
        const auto& [other_count, other_shape, other] = shapes[i - back];
        if (other_count != count || shape - other_shape > 0.01 ||
            compare(*std::min(other, measured), *std::max(other, measured)))
          break;
      }
    }
  }

  void compare_cells(const Table& table, const Measurements& measurements) {
    for (const Column& column : table.columns) {
      const Value first = table.cell(column, 0);
      if (column.kind != Kind::number || column.filled < 2 || !receipt_.is_time(first)) continue;
      const Statistic statistic = receipt_.name(first).statistic;
      if (statistic != Statistic::none && statistic != Statistic::mean && statistic != Statistic::median)
        continue;
      // Where there are samples, they are the better evidence.
      const Measured* measured = measurements.behind(first);
      if (measured == nullptr || measured->series == nullptr)
        compare_column(table, column, receipt_.unit(first));
    }
  }

  void report() {
    copied_.report(receipt_.ledger);
    scaled_.report(receipt_.ledger);
  }

 private:
  bool compare(const Measured& a, const Measured& b) {
    const double factor = common_factor(a, b);
    if (factor == 0 || !are_of_different_cases(receipt_, a, b)) return false;
    const bool identical = a.samples == b.samples;
    const double chance = identical ? chance_of_repeat(a) : chance_of_multiple(a, b, factor);
    if (chance > (identical ? k_chance_of_copy : k_chance_of_multiple) ||
        (!identical && a.samples.size() < 3))
      return false;
    const auto place = [&](const Measured& measured) {
      return a.at == b.at ? measured.series->values[0] : measured.at;
    };
    (identical ? copied_ : scaled_).add(place(b), b.count, [&] {
      return Detail{.message = fmt::format("the {} timings of {} are {} those of {}", b.samples.size(),
                                           case_label(receipt_, place(b)),
                                           identical ? "exactly" : show_number(factor, 6) + " times",
                                           case_label(receipt_, place(a))),
                    .related = {place(a)},
                    .samples = b.samples};
    });
    return true;
  }

  /// A row such as "sort_median" repeats one of the rows that it sums up.
  bool is_statistic_row(Value cell) const {
    const std::string_view name = case_name(receipt_, cell.parent()).text();
    const std::size_t cut = name.find_last_of("_/ ");
    return receipt_.ledger.has_claim(cell, ClaimStatus::verified) ||
           (cut != std::string_view::npos &&
            receipt_.name(name.substr(cut + 1)).statistic != Statistic::none);
  }

  /// The nameless rows of a log, such as the requests of one batch, often share a time.
  bool is_of_named_case(Value cell) const {
    const Value row = enclosing_item(cell);
    return !row || case_name(receipt_, row);
  }

  void compare_column(const Table& table, const Column& column, Unit unit) {
    std::vector<std::pair<double, std::size_t>> times;
    times.reserve(table.rows.size());
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      if (const double time = table.cell(column, row).number(); time > 0) times.emplace_back(time, row);
    }
    std::sort(times.begin(), times.end());
    std::vector<std::pair<Value, Value>> repeats;
    std::size_t groups = 0;
    for (std::size_t i = 1; i < times.size(); ++i) {
      if (times[i].first != times[i - 1].first) continue;
      if (i == 1 || times[i - 2].first != times[i].first) ++groups;
      repeats.emplace_back(table.cell(column, times[i - 1].second), table.cell(column, times[i].second));
    }
    // A column that repeats throughout was joined from another table.
    if (groups > 2 && 4 * repeats.size() > times.size()) return;
    const double pairs = static_cast<double>(times.size() * (times.size() - 1)) / 2;
    const bool numbers_its_rounds = std::ranges::any_of(table.columns, [&](const Column& other) {
      return is_repetition_key(receipt_.name(other.path.back()));
    });
    for (const auto& repeat : repeats) {
      const Value original = repeat.first;
      const Value copy = repeat.second;
      if (is_statistic_row(original) || is_statistic_row(copy) ||
          !is_unrepeatable(copy.number(), unit, pairs, numbers_its_rounds) || !is_of_named_case(copy) ||
          !are_of_different_cases(receipt_, original, copy) ||
          have_own_readings(receipt_, original.parent(), copy.parent()) ||
          !rows_reported_.insert(copy.parent().id()).second)
        continue;
      copied_.add(copy, 1, [&] {
        return Detail{.message = fmt::format("{} is {}, exactly as is {}", case_label(receipt_, copy),
                                             copy.text(), case_label(receipt_, original)),
                      .related = {original}};
      });
    }
  }

  Receipt& receipt_;
  Offenders copied_{k_copied};
  Offenders scaled_{k_scaled};
  std::set<NodeId> rows_reported_;
};

}  // namespace

void check_copies(Receipt& receipt, const Measurements& measurements) {
  CopyFinder finder(receipt);
  finder.compare_series(measurements);
  for (const Table& table : receipt.tables()) finder.compare_cells(table, measurements);
  finder.report();
}

}  // namespace benchaudit::suspicious
