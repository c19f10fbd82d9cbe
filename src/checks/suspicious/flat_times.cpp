// Times that stay the same while the work grows: the timer did not wait for the work.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "checks/suspicious/checks.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"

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

/// The rows of a table by all their text and settings, so that only sizes vary within a group.
std::map<std::uint64_t, std::vector<SizedTime>> sweeps_of(const Receipt& receipt, const Table& table) {
  std::vector<const Column*> sizes;
  std::vector<const Column*> labels;
  const Column* times = nullptr;
  for (const Column& column : table.columns) {
    const Value cell = table.cell(column, 0);
    const Name& key = receipt.name(cell);
    if (column.kind == Kind::string) labels.push_back(&column);
    if (cell.is_integer() && key.is(words::k_problem_size)) sizes.push_back(&column);
    if (times == nullptr && is_whole_time(receipt, cell)) times = &column;
  }
  std::map<std::uint64_t, std::vector<SizedTime>> sweeps;
  for (std::size_t row = 0; times != nullptr && !sizes.empty() && row < table.rows.size(); ++row) {
    // Dimensions multiply; `elements` beside `bytes` is one size told twice.
    double product = 1;
    double largest = 0;
    for (const Column* size : sizes) {
      const Value cell = table.cell(*size, row);
      if (cell.key().size() == 1) product *= cell.number();
      largest = std::max(largest, cell.number());
    }
    std::uint64_t group = 0;
    for (const Column* label : labels) group = group * 31 + content_hash(table.cell(*label, row));
    if (const Value time = table.cell(*times, row); time.number() > 0 && product > 0)
      sweeps[group].push_back({std::max(product, largest), time});
  }
  return sweeps;
}

bool takes_constant_time(const Receipt& receipt, Value time) {
  const auto says_so = [](const Name& name) { return has_word(name.words, "word.constant_time"); };
  return under_key(receipt, time, 3, says_so) || Fields(enclosing_item(time)).find([&](Value field) {
    return field.is_string() && says_so(receipt.name(field.text().substr(0, 80)));
  });
}

}  // namespace

bool is_whole_time(const Receipt& receipt, Value field) {
  const Name& key = receipt.name(field);
  return field.is_number() && key.unit.dimension == Dimension::time &&
         (key.statistic == Statistic::none || is_level(key.statistic)) && !key.has(words::k_incidental) &&
         !key.has(words::k_shared) && !has_word(key.words, "word.partial_time");
}

bool check_flat_times(Receipt& receipt) {
  Offenders flat(k_flat_times);
  for (const Table& table : receipt.tables()) {
    if (table.rows.size() < k_fewest_sizes) continue;
    for (const auto& entry : sweeps_of(receipt, table)) {
      const std::vector<SizedTime>& sweep = entry.second;
      const auto work = std::ranges::minmax(sweep, {}, &SizedTime::work);
      const auto time =
          std::ranges::minmax(sweep, {}, [](const SizedTime& point) { return point.time.number(); });
      const Unit unit = receipt.name(work.max.time).unit;
      const double seconds = work.max.time.number() * unit.scale;
      if (sweep.size() < k_fewest_sizes || work.max.work < k_least_growth * work.min.work ||
          time.max.time.number() > k_flat_within * time.min.time.number() ||
          seconds < k_shortest_launch_seconds || work.max.work < k_items_per_second * seconds ||
          takes_constant_time(receipt, work.max.time))
        continue;
      flat.add(work.max.time, work.max.work / work.min.work, [&] {
        return Detail{.message = fmt::format("{} stays between {} and {} while the work grows {}",
                                             case_label(receipt, work.max.time),
                                             show_quantity(time.min.time.number(), unit),
                                             show_quantity(time.max.time.number(), unit),
                                             show_factor(work.max.work / work.min.work)),
                      .related = {work.min.time}};
      });
    }
  }
  const bool found = !flat.empty();
  flat.report(receipt.ledger);
  return found;
}

}  // namespace benchaudit::suspicious
