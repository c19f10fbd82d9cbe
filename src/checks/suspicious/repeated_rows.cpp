// Rows that should differ and do not: one task listed twice, and one result under two names.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "checks/failure/words.h"
#include "checks/suspicious/checks.h"
#include "checks/suspicious/precision.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const BuiltinRule k_repeated_task({
    .id = "suspicious/repeated-task",
    .severity = Severity::warning,
    .summary = "A task is listed more than once",
    .explanation =
        R"(Nearly every `task_id` of the table occurs once, but a few occur again, and no attempt, seed or label tells the rows apart. A resumed run appended them, and any score counts them twice.)",
    .remedy = "Keep one row for each task, or record which attempt each row is.",
});

const BuiltinRule k_identical_results({
    .id = "suspicious/identical-results",
    .severity = Severity::warning,
    .summary = "Two names have identical results",
    .explanation =
        R"(Two rows with different names agree in every one of several times and rates, as `{"name": "a", "mean_ms": 41.83, "p95_ms": 47.21, "max_ms": 52.64, "qps": 23.91}` would with a row `b`. One configuration was run under both names, or one row was copied.)",
    .remedy = "Check that each name selects its own configuration, and rerun.",
});

constexpr std::size_t k_fewest_tasks = 5;
/// Where more of the rows repeat a task, they are meant to.
constexpr double k_most_repeated_share = 0.25;
/// The leading digit of a figure follows from the workload; each later one is chance. This many are needed in
/// a short table, and two more for each tenfold of rows, which gives a hundred times the pairs.
constexpr double k_fewest_chance_digits = 9;
constexpr double k_rows_of_a_short_table = 20;

/// Whether a column sorts the rows into a few groups, and is no outcome that a second attempt would change.
bool names_arms(const Receipt& receipt, const Table& table, const Column& column) {
  const Name& key = receipt.name(column.path.back());
  if (column.kind != Kind::string || column.filled < table.rows.size() || key.has(failure::words::k_status) ||
      key.has(failure::words::k_errored) || key.has(failure::words::k_answer))
    return false;
  std::unordered_set<std::string_view> groups;
  for (std::size_t row = 0; row < table.rows.size(); ++row) groups.insert(table.cell(column, row).text());
  return k_fewest_tasks * groups.size() <= table.rows.size();
}

void find_repeated_tasks(const Receipt& receipt, const Table& table, Offenders& repeated) {
  const Column* ids = nullptr;
  std::vector<const Column*> labels;
  // A bare `id` is a task's only where each row has a verdict.
  const bool is_evaluation = std::ranges::any_of(table.columns, [&](const Column& column) {
    return column.kind == Kind::boolean && has_word(receipt.name(column.path.back()).words, "word.graded");
  });
  for (const Column& column : table.columns) {
    const Name& key = receipt.name(column.path.back());
    if (ids == nullptr && column.path.size() == 1 &&
        (key.is(words::k_task_id) || (is_evaluation && key.words == std::vector<std::string>{"id"}))) {
      ids = &column;
    } else if (is_repetition_key(key) || has_word(key.words, "word.label") || key.has(words::k_workload) ||
               names_arms(receipt, table, column)) {
      labels.push_back(&column);
    }
  }
  // Where only some rows have a task, the rows are events, and a task has several.
  if (ids == nullptr || table.rows.size() < k_fewest_tasks || ids->filled < table.rows.size()) return;
  std::unordered_map<std::uint64_t, Value> seen;
  std::vector<std::pair<Value, Value>> repeats;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const Value id = table.cell(*ids, row);
    if (id.text().empty()) continue;
    std::uint64_t hash = content_hash(id);
    for (const Column* label : labels) hash = hash * 31 + content_hash(table.cell(*label, row));
    if (const auto [first, is_new] = seen.emplace(hash, id); !is_new) repeats.emplace_back(first->second, id);
  }
  if (static_cast<double>(repeats.size()) > k_most_repeated_share * static_cast<double>(table.rows.size()))
    return;
  for (const auto& repeat : repeats) {
    repeated.add(repeat.second, 0, [&] {
      return Detail{.message = fmt::format("`{}` {} occurs again; {} rows hold {} tasks", repeat.second.key(),
                                           clip(show(repeat.second), 60), table.rows.size(), seen.size()),
                    .related = {repeat.first}};
    });
  }
}

std::string_view name_of_row(const Receipt& receipt, Value row) {
  if (row.key_id() != k_no_key) return row.key();
  if (const Value name = case_name(receipt, row)) return name.text();
  return Fields(row)
      .find([&](Value field) { return field.is_string() && receipt.name(field).is(words::k_workload); })
      .text();
}

void find_identical_results(const Receipt& receipt, const Table& table, Offenders& identical) {
  std::vector<const Column*> figures;
  // One run may be listed under each of several price lists. A copy agrees in all that was measured.
  std::vector<const Column*> other_readings;
  for (const Column& column : table.columns) {
    const Value cell = table.cell(column, 0);
    if (!cell.is_number()) continue;
    if (holds_a_timing(receipt, cell)) {
      if (!may_be_shared(receipt, cell, static_cast<int>(column.path.size()) - 1)) figures.push_back(&column);
    } else if (!cell.is_integer()) {
      other_readings.push_back(&column);
    }
  }
  const double length = std::max(static_cast<double>(table.rows.size()) / k_rows_of_a_short_table, 1.0);
  std::unordered_map<std::uint64_t, Value> seen;
  for (std::size_t row = 0; figures.size() >= 3 && row < table.rows.size(); ++row) {
    std::vector<double> values;
    std::uint64_t hash = 0;
    for (const Column* figure : figures) {
      const Value cell = table.cell(*figure, row);
      hash = hash * 31 + content_hash(cell);
      if (cell.number() > 0 && holds_a_timing(receipt, cell) &&
          std::ranges::count(values, cell.number()) == 0)
        values.push_back(cell.number());
    }
    for (const Column* other : other_readings) hash = hash * 31 + content_hash(table.cell(*other, row));
    // However many digits a figure has, a clock's ticks may explain them.
    int digits = 0;
    for (const double value : values) digits += std::min(informative_digits(value) - 1, 3);
    if (digits < k_fewest_chance_digits + 2 * std::log10(length)) continue;
    const Value copy = table.rows[row];
    const Value original = seen.emplace(hash, copy).first->second;
    const std::string_view name = name_of_row(receipt, copy);
    // Rows under numbers, as "the best rate within 5000 ms" are, may well select the same result.
    if (original == copy || parse_number(name) || name == name_of_row(receipt, original) ||
        may_be_one_measurement(receipt, original, copy))
      continue;
    identical.add(copy, digits, [&] {
      return Detail{.message = fmt::format("{} has exactly the {} times and rates of {}", clip(name, 60),
                                           figures.size(), clip(name_of_row(receipt, original), 60)),
                    .related = {original}};
    });
  }
}

}  // namespace

void check_repeated_rows(Receipt& receipt) {
  Offenders repeated(k_repeated_task);
  Offenders identical(k_identical_results);
  const bool copy_is_reported = std::ranges::any_of(
      receipt.ledger.findings(),
      [](const Ledger::Entry& entry) { return entry.rule->id == "suspicious/copied-timings"; });
  for (const Table& table : receipt.tables()) {
    find_repeated_tasks(receipt, table, repeated);
    if (!copy_is_reported) find_identical_results(receipt, table, identical);
  }
  repeated.report(receipt.ledger);
  identical.report(receipt.ledger);
}

}  // namespace benchaudit::suspicious
