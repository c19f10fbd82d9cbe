// Times that stay the same while the work grows: the timer did not wait for the work.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "checks/suspicious/checks.h"
#include "checks/suspicious/work.h"
#include "claims/cases.h"
#include "claims/offenders.h"

namespace benchaudit::suspicious {
namespace {

const BuiltinRule k_flat_times({
    .id = "suspicious/flat-times",
    .severity = Severity::warning,
    .summary = "Times stay flat as the work grows",
    .explanation =
        R"(A matrix product of size 512 and one of size 16384 both take 0.027 ms: the timer saw the launch and not the work, or the compiler removed the work. It takes four sizes, a thousandfold growth, and more work a second than a launch could hide. Look-ups and other operations of constant time are not judged.)",
    .remedy = "Wait for the device before reading the clock, and use the result of the work.",
});

constexpr std::size_t k_fewest_sizes = 4;
constexpr double k_least_growth = 1000;
constexpr double k_flat_within = 1.5;
/// A shorter time is that of one operation on a structure of that size.
constexpr double k_shortest_launch_seconds = 1e-6;
/// Below this, small inputs honestly hide behind a fixed overhead.
constexpr double k_items_per_second = 2e12;

struct SizedTime {
  double work;
  Value time;
};

using Sweep = std::vector<SizedTime>;

/// The rows of a table by all their text, so that only sizes vary within a group.
void add_sweeps(const Receipt& receipt, const Table& table, std::vector<Sweep>& sweeps) {
  const auto times = std::ranges::find_if(
      table.columns, [&](const Column& column) { return is_whole_time(receipt, table.cell(column, 0)); });
  if (table.rows.size() < k_fewest_sizes || times == table.columns.end()) return;
  // The time may lie in a block of statistics, and the sizes in the row or beside the time.
  const auto items_of = [&](std::size_t row) {
    const Value block = table.cell(*times, row).parent();
    const double items = work_of(receipt, table.rows[row]).items;
    return items > 0 || block == table.rows[row] ? items : work_of(receipt, block).items;
  };
  if (items_of(0) == 0) return;
  std::map<std::uint64_t, Sweep> by_text;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    std::uint64_t group = 0;
    for (const Column& label : table.columns) {
      if (label.kind == Kind::string) group = group * 31 + content_hash(table.cell(label, row));
    }
    const SizedTime point{items_of(row), table.cell(*times, row)};
    if (point.time.number() > 0 && point.work > 0) by_text[group].push_back(point);
  }
  for (auto& [text, sweep] : by_text) sweeps.push_back(std::move(sweep));
}

void judge_sweep(const Receipt& receipt, const Sweep& sweep, Offenders& flat) {
  const auto work = std::ranges::minmax(sweep, {}, &SizedTime::work);
  const auto time =
      std::ranges::minmax(sweep, {}, [](const SizedTime& point) { return point.time.number(); });
  const Unit unit = receipt.name(work.max.time).unit;
  const double seconds = work.max.time.number() * unit.scale;
  if (sweep.size() < k_fewest_sizes || work.max.work < k_least_growth * work.min.work ||
      time.max.time.number() > k_flat_within * time.min.time.number() ||
      seconds < k_shortest_launch_seconds || work.max.work < k_items_per_second * seconds ||
      takes_constant_time(receipt, work.max.time.parent()) ||
      takes_constant_time(receipt, enclosing_item(work.max.time)))
    return;
  flat.add(work.max.time, work.max.work / work.min.work, [&] {
    return Detail{.message = fmt::format("{} stays between {} and {} while the work grows {}",
                                         case_label(receipt, work.max.time),
                                         show_quantity(time.min.time.number(), unit),
                                         show_quantity(time.max.time.number(), unit),
                                         show_factor(work.max.work / work.min.work)),
                  .related = {work.min.time}};
  });
}

}  // namespace

bool check_flat_times(Receipt& receipt) {
  Offenders flat(k_flat_times);
  std::vector<Sweep> sweeps;
  for (const Table& table : receipt.tables()) add_sweeps(receipt, table, sweeps);
  for (const Sweep& sweep : sweeps) judge_sweep(receipt, sweep, flat);
  const bool found = !flat.empty();
  flat.report(receipt.ledger);
  return found;
}

}  // namespace benchaudit::suspicious
