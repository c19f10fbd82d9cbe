// Finds the fields that are a statistic, or the length, of a list in their row.
#include <algorithm>
#include <cmath>

#include "checks/derived/evaluator.h"
#include "checks/pattern/tally.h"
#include "claims/statistics.h"

namespace benchaudit::pattern {
namespace {

struct Measure {
  Statistic statistic;  ///< `none` is the length.
  int lost_degrees = 1;
};

constexpr std::array<Measure, 9> k_measures{{{Statistic::none},
                                             {Statistic::median},
                                             {Statistic::mean},
                                             {Statistic::minimum},
                                             {Statistic::maximum},
                                             {Statistic::sum},
                                             {Statistic::deviation, 1},
                                             {Statistic::deviation, 0},
                                             {Statistic::geometric_mean}}};
constexpr std::size_t k_most_lists = 16;

/// NaN if it has none.
Interval measure_list(Value list, Measure measure) {
  const Interval unknown = Interval::exact(std::nan(""));
  if (!list.is_array()) return unknown;
  if (measure.statistic == Statistic::none) return Interval::exact(static_cast<double>(list.size()));
  if (list.size() == 0 || !list.at(0).is_number()) return unknown;
  std::vector<double> values;
  values.reserve(list.size());
  double radius = 0;
  for (const Value item : list) {
    if (!std::isfinite(item.number())) return unknown;
    values.push_back(item.number());
    if (!item.is_integer()) radius += half_unit(item);
  }
  if (measure.statistic != Statistic::sum) radius = 2 * radius / static_cast<double>(values.size());
  return Interval::around(measure.statistic == Statistic::deviation
                              ? deviation(values, measure.lost_degrees)
                              : derived::statistic_of(measure.statistic, values),
                          radius);
}

bool confirm_list(Grid& grid, Field& field, const Column& lists, Measure measure) {
  Identity identity = grid.start(Identity::Shape::list, field);
  identity.b = &lists;
  identity.statistic = measure.statistic;
  identity.lost_degrees = measure.lost_degrees;
  const bool is_length = measure.statistic == Statistic::none;
  Tally tally(grid, std::move(identity), !is_length);
  for (const std::uint32_t row : grid.rows) {
    const Value list = grid.pool.table.cell(lists, row);
    const Interval computed = measure_list(list, measure);
    if (!tally.add({row, list}, read_cell(field, grid.cell(field, row)), computed,
                   is_length ? row : computed.value))
      return false;
  }
  return field.explained = tally.conclude();
}

void find_for_list(Grid& grid, const Column& lists) {
  constexpr std::size_t k_probes = 4;
  // Lists are long, so they are read only as far as some field keeps matching.
  for (const Measure measure : k_measures) {
    std::array<std::optional<Interval>, k_probes> results;
    const auto result = [&](std::size_t probe) -> const Interval& {
      if (!results[probe])
        results[probe] = measure_list(grid.pool.table.cell(lists, grid.screened[probe]), measure);
      return *results[probe];
    };
    for (Field& field : grid.fields) {
      if (!field.open || field.explained ||
          (measure.statistic == Statistic::none && (!field.whole || field.is_outcome)))
        continue;
      // A key that names a statistic is matched to no other: the median of two samples is also their mean.
      if (field.name->statistic != Statistic::none && field.name->statistic != measure.statistic &&
          field.name->statistic != Statistic::sum)
        continue;
      std::size_t misses = 0;
      for (std::size_t probe = 0; probe < k_probes && misses < 2; ++probe)
        misses += misfit(field.screen[probe], result(probe)) <= k_near_misfit ? 0 : 1;
      if (misses < 2) confirm_list(grid, field, lists, measure);
    }
  }
}

}  // namespace

void find_list_statistics(Grid& grid) {
  std::size_t tried = 0;
  for (const Column& column : grid.pool.table.columns) {
    if (column.kind != Kind::array || column.filled < grid.search.least_rows) continue;
    // The middle of a confidence interval is the mean, but is no evidence for it.
    if (derived::is_wish(grid.search.receipt, grid.pool.table.cell(column, grid.screened.front()))) continue;
    if (++tried > k_most_lists || !grid.has_work()) return;
    find_for_list(grid, column);
  }
}

}  // namespace benchaudit::pattern
