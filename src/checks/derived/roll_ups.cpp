#include "checks/derived/roll_ups.h"

#include <algorithm>
#include <cmath>

#include "checks/count/labelled_rows.h"
#include "checks/derived/judge.h"
#include "checks/derived/words.h"
#include "claims/cases.h"

namespace benchaudit::derived {
namespace {

const WordList k_peak_words("derived.peak");
const WordList k_summary_words("derived.summaries");
const WordList k_run_number_words("failure.repetition");

constexpr std::size_t k_most_columns_tried = 64;

bool may_roll_up(const Receipt& receipt, Value number) {
  return std::isfinite(number.number()) && is_plain_or_sum(receipt.name(number).statistic) &&
         !receipt.name(number).is(k_run_number_words) && !receipt.ledger.is_settled(number) &&
         !is_wish(receipt, number);
}

bool names_column(const Receipt& receipt, Value claim, const Table& table, const Column& column) {
  const bool of_flags = column.kind == Kind::boolean;
  if (column.path.size() > 2 || (column.kind != Kind::number && !of_flags)) return false;
  const Name& own = receipt.name(claim);
  const Name& theirs = receipt.name(column.path.back());
  if (!is_plain_or_sum(theirs.statistic) ||
      (of_flags ? claim.is_integer() && role_of(own) != Role::share : own.unit != theirs.unit))
    return false;
  // A bare `count` or `total` is of whatever its object is called.
  if (claim.key_id() == column.path.back() &&
      (column.path.size() == 1 || claim.parent().key_id() == column.path.front()))
    return true;
  const count::Stems others = count::telling_words(receipt, theirs, table);
  count::Stems words = count::telling_words(receipt, own, table);
  // `pass_rate` is the mean of the flag `passed`, and `peak_rps` the maximum of `rps`.
  std::erase_if(words, [&](std::string_view word) {
    return receipt.name(word).is(of_flags ? k_share_words : k_peak_words) &&
           !count::all_among({word}, others);
  });
  return !words.empty() && count::all_among(words, others) && count::all_among(others, words);
}

std::optional<RollUp> roll_up(const Receipt& receipt, Value claim, const Table& table, const Column& column,
                              std::span<const std::uint32_t> rows) {
  RollUp found{
      .claim = claim, .rows = table.container, .whole = claim.is_integer() && column.kind == Kind::number};
  const bool percent = receipt.name(claim).unit.dimension == Dimension::percent || claim.number() > 2;
  std::vector<Interval> cells;
  for (const std::uint32_t row : rows) {
    const Value cell = table.cell(column, row);
    if (cell.is_boolean()) cells.push_back(Interval::exact(cell.is_false() ? 0 : percent ? 100 : 1));
    if (!std::isfinite(cell.number())) continue;
    found.whole = found.whole && cell.is_integer();
    found.is_copy = found.is_copy || cell.number() == claim.number();
    cells.push_back(cell.is_integer() ? Interval::exact(cell.number()) : printed(cell));
  }
  if (cells.size() < 2) return std::nullopt;
  found.column = table.label(column);
  found.first_cell = column.cells[rows.front()];
  found.size = cells.size();
  for (std::size_t i = 0; i < found.results.size(); ++i) {
    const Statistic operation = k_roll_up_operations[i];
    const Interval computed = summarise(operation, cells);
    // A small whole number is no rounded mean: many programs print 1.0 as 1.
    const bool picks_or_adds = operation != Statistic::mean && operation != Statistic::median;
    const bool exact =
        (found.whole && picks_or_adds) || (claim.is_integer() && std::abs(claim.number()) < 10);
    const bool applies = column.kind == Kind::number || operation == Statistic::mean;
    found.results[i] = {computed,
                        applies && (exact ? claim.number() == computed.value : states(claim, computed))};
  }
  return found;
}

/// Other objects, such as `machine` or a list of warm-ups, only happen to share names with the rows.
bool is_summary_of(const Receipt& receipt, Value object, const Table& table) {
  return object == table.container.parent() || object.parent() == table.container ||
         (!object.parent().is_array() && receipt.name(object).ends_with(k_summary_words));
}

void bind_claims(const Receipt& receipt, const Table& table, const std::vector<Value>& claims,
                 std::vector<RollUp>& found) {
  std::optional<count::LabelledRows> labelled;
  for (const Value claim : claims) {
    std::optional<RollUp> best;
    for (std::size_t c = 0; c < std::min(table.columns.size(), k_most_columns_tried); ++c) {
      if (!names_column(receipt, claim, table, table.columns[c])) continue;
      if (!labelled) labelled.emplace(table);
      const count::LabelledRows::Label& group = labelled->group_of(claim.parent());
      if (!group.cell && !is_summary_of(receipt, claim.parent(), table)) break;
      auto one = roll_up(receipt, claim, table, table.columns[c], group.rows);
      if (one && (!best || (!best->fits_any() && one->fits_any()))) best = std::move(one);
    }
    if (best) found.push_back(std::move(*best));
  }
}

/// Binds the numbers of a row such as `"all": {...}` to the like rows beside it.
void bind_total_row(const Receipt& receipt, Value total, std::vector<RollUp>& found) {
  std::vector<Value> claims;
  for (const Value field : Fields(total)) {
    if (may_roll_up(receipt, field)) claims.push_back(field);
  }
  if (claims.empty()) return;
  std::vector<Value> rows;
  for (const Value row : total.parent()) {
    if (row != total && are_peers(total, row)) rows.push_back(row);
  }
  if (rows.size() > 1) bind_claims(receipt, make_table(total.parent(), std::move(rows)), claims, found);
}

}  // namespace

const RollUp::Result& RollUp::by(Statistic operation) const {
  const auto* place = std::find(k_roll_up_operations.begin(), k_roll_up_operations.end(), operation);
  return results.at(static_cast<std::size_t>(place - k_roll_up_operations.begin()));
}

bool RollUp::fits_any() const {
  return std::any_of(results.begin(), results.end(), [](const Result& result) { return result.fits; });
}

bool RollUp::is_near(Statistic operation, double share) const {
  const double computed = by(operation).computed.value;
  return std::abs(claim.number() - computed) <= std::max(whole ? 1.0 : 0.0, share * std::abs(computed));
}

std::vector<RollUp> find_roll_ups(const Receipt& receipt) {
  std::vector<RollUp> found;
  count::each_summarised_table(
      receipt, [&](Value number) { return may_roll_up(receipt, number); },
      [&](const Table& table, const std::vector<Value>& claims) {
        bind_claims(receipt, table, claims, found);
      });
  const auto names_total = [](const Name& key) {
    return key.is(k_aggregate_words) || (key.statistic == Statistic::sum && key.words.size() == 1);
  };
  for (const Value total : receipt.members(names_total)) {
    if (total.parent().size() <= k_most_columns_tried) bind_total_row(receipt, total, found);
  }
  for (const Table& table : receipt.tables()) {
    if (table.container.is_array() && sums_up_rows(receipt, table.rows.back()))
      bind_total_row(receipt, table.rows.back(), found);
  }
  return found;
}

}  // namespace benchaudit::derived
