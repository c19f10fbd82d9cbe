#include "checks/published/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "checks/published/age.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::published {
namespace {

const BuiltinRule k_mismatch({
    .id = "published/mismatch",
    .severity = Severity::warning,
    .summary = "A number on a page is not the one in its receipt",
    .explanation =
        R"(A Markdown table says `| sort | 361.1 ms |`, the other rows of that column are the `median_ms` of a receipt near the page, and the receipt has 261.1 for `sort`. Rows are found by their labels, and a column's field by its header and its other cells. Under a `<!-- benchaudit: FILE -->` comment it is an error. A slip in the last digit is a note, and so is a number that another run of that row has, or one whose file the section does not name and which does not explain the rest of the row.)",
    .remedy = "Print the receipt's value; if the number has another source, name that in a `<!-- benchaudit: "
              "FILE -->` comment.",
});

const BuiltinRule k_stale({
    .id = "published/stale",
    .severity = Severity::warning,
    .summary = "A table shows an earlier version of its receipt",
    .explanation =
        R"(The table's 95.2 tokens/s was right until a commit measured again and wrote 49.1 into the receipt, but left the page alone. Under a `<!-- benchaudit: FILE -->` comment it is an error. It is a note where the page says that it is old: a changelog, a date or a commit in its name or headings, a numbered phase in its name, or a word such as "previous"; and where only measurements have moved, each by less than 2%.)",
    .remedy =
        "Update the table (`--claims` lists each present value), or say in its heading when it was measured.",
});

/// In a shorter number, one in the last digit is more than a slip.
constexpr double k_least_units_of_a_slip = 50;
/// Even a count may be off by this share of itself, and mislead nobody.
constexpr double k_negligible_change = 0.001;
/// What "~" and "about" allow.
constexpr double k_rough_share = 0.1;
/// Nobody reprints a table for a change that the next run may undo.
constexpr double k_drift_between_runs = 0.02;
/// Some two rows of a file have nearly any mean.
constexpr std::size_t k_fewest_of_a_group = 3;
constexpr int k_mates_of_a_row = 2;
/// More mismatches in one table have one cause.
constexpr std::size_t k_most_single_mismatches = 3;

std::string with_unit(const Number& number, const std::string& digits) {
  const read::Figure& figure = *number.figure;
  const std::string_view magnitude = figure.magnitude == 1e3   ? "k"
                                     : figure.magnitude == 1e6 ? "M"
                                     : figure.magnitude == 1e9 ? "G"
                                                               : "";
  return fmt::format("{}{}{}{}", digits, magnitude,
                     figure.unit.empty() || figure.unit == "%" || figure.unit == "x" ? "" : " ", figure.unit);
}

const Number* next_in_cell(const Table& table, const Number& number) {
  const Number* next = &number + 1;
  return next != std::to_address(table.numbers.end()) && next->figure->joint != 0 ? next : nullptr;
}

/// A number with what it is bound to.
struct Bound {
  const Number& number;
  const Binding& binding;
  std::string title;
  bool is_loose = false;  ///< The file may only happen to share some numbers with the table.

  double gap() const { return std::abs(number.value.number() - binding.comparison.computed.value); }
  double change() const {
    return gap() / std::max(std::abs(number.value.number()), std::abs(binding.comparison.computed.value));
  }
  bool is_certain() const { return binding.anchor == Anchor::linked && binding.is_exact; }
  bool is_slip() const {
    const double unit = 2 * half_unit(number.value);
    const bool is_count = binding.evidence.place != nullptr && binding.evidence.place->is_count &&
                          number.value.is_integer() &&
                          binding.evidence.amount.value == binding.comparison.computed.value;
    // However short the number, 11.49 may have become 12 by way of 11.5, and a statistic may be of other
    // rows.
    const bool is_long =
        std::abs(number.value.number()) >= k_least_units_of_a_slip * unit || binding.evidence.count > 1;
    return (!is_count || change() < k_negligible_change) && gap() <= (is_long ? 1.5 : 0.75) * unit;
  }
  bool has_hardly_moved() const {
    return is_slip() || (change() < k_drift_between_runs && binding.evidence.place != nullptr &&
                         !binding.evidence.place->is_count);
  }
  /// Whether all but one of several digits are those of the value, which ties the two by itself. Round
  /// numbers share their zeros anyway.
  bool is_mistyped() const {
    const std::string wanted = read::printed_like(*number.figure, binding.comparison.computed.value);
    const std::string& token = number.figure->token;
    const auto [at, other] = std::ranges::mismatch(token, wanted);
    return token.size() == wanted.size() && token.end() - at > 2 &&
           std::equal(at + 1, token.end(), other + 1) &&
           std::any_of(at + 1, token.end(), [](char digit) { return is_digit(digit) && digit != '0'; });
  }
  std::string stated() const { return with_unit(number, number.figure->token); }
  std::string right() const {
    return with_unit(number, read::printed_like(*number.figure, binding.comparison.computed.value));
  }
  std::string origin(const Receipt& receipt) const {
    return binding.formula.empty() ? describe(binding.evidence, binding.estimator, receipt.source)
                                   : binding.formula;
  }
};

/// Returns false if there is more to say of the number.
bool settle(Receipt& receipt, const Bound& bound) {
  const bool is_near_enough = bound.number.figure->is_rough && bound.change() <= k_rough_share;
  if (!bound.binding.holds() && !is_near_enough) return false;
  if (is_near_enough || bound.binding.comparison.agreement.is_sharp) {
    receipt.ledger.verified(k_mismatch, bound.number.value, bound.origin(receipt));
  } else {
    receipt.ledger.unverifiable(k_mismatch, bound.number.value,
                                bound.origin(receipt) + " agrees, but with too few digits to tell");
  }
  return true;
}

void report_mismatch(Receipt& receipt, const Bound& bound, bool is_old, std::string cause) {
  const std::string_view excuse =
      bound.is_certain()                       ? ""
      : bound.is_slip()                        ? "; only the last digit differs"
      : bound.binding.is_elsewhere             ? "; another run or row of that name has the page's number"
      : is_old                                 ? "; the page says that it is old"
      : bound.is_loose && !bound.is_mistyped() ? "; but little shows that the row is from there"
                                               : "";
  receipt.ledger.refuted(k_mismatch, bound.number.value,
                         {.message = fmt::format("{} is {}, but {} gives {}{}", bound.title, bound.stated(),
                                                 bound.origin(receipt), bound.right(), excuse),
                          .stated = bound.number.value.number(),
                          .computed = bound.binding.comparison.computed.value,
                          .severity = bound.is_certain() ? Severity::error
                                      : excuse.empty()   ? Severity::warning
                                                         : Severity::note,
                          .cause = std::move(cause)});
}

void report_stale(Receipt& receipt, const std::vector<Bound>& stale, Severity severity) {
  if (stale.empty()) return;
  const Bound& worst = *std::max_element(stale.begin(), stale.end(), [](const Bound& a, const Bound& b) {
    return std::pair(a.binding.formula.empty(), a.change()) <
           std::pair(b.binding.formula.empty(), b.change());
  });
  Detail detail{
      .message = fmt::format("{} of this table {} out of date since {}: {} is {}, but {} now gives {}",
                             counted(stale.size(), "number"), stale.size() == 1 ? "is" : "are",
                             *worst.binding.outdated, worst.title, worst.stated(), worst.origin(receipt),
                             worst.right()),
      .stated = worst.number.value.number(),
      .computed = worst.binding.comparison.computed.value,
      .severity = severity,
      .count = stale.size()};
  for (const Bound& bound : stale) {
    receipt.ledger.refuted_too(k_stale, bound.number.value, severity,
                               fmt::format("{} now gives {}", bound.origin(receipt), bound.right()));
    if (&bound != &worst) detail.members.push_back(bound.number.value);
  }
  receipt.ledger.report(k_stale, worst.number.value, std::move(detail));
}

void report_mismatches(Receipt& receipt, const Table& table, const std::vector<Bound>& wrong, Age age) {
  std::set<std::size_t> rows;
  for (const Bound& bound : wrong) {
    if (!bound.is_slip() && !bound.binding.is_elsewhere) rows.insert(bound.number.row);
  }
  // If several rows of a dated page differ, the receipt has moved on, even where git no longer shows it.
  const bool is_old = age == Age::superseded || (age == Age::dated && rows.size() > 1);
  for (const Bound& bound : wrong) {
    const std::size_t row = wrong.size() > k_most_single_mismatches ? 0 : bound.number.row;
    report_mismatch(receipt, bound, is_old, fmt::format("{} {}", table.block, row));
  }
}

std::string title_of(const read::Page& page, const Table& table, const Number& number) {
  const std::string_view header = trim(page.blocks[table.block].rows.front()[number.column].text);
  const std::string& label = table.layouts[0].subjects[number.row].text;
  return fmt::format("`{}`", clip(header, 60)) +
         (label.empty() ? "" : fmt::format(" of `{}`", clip(label, 80)));
}

std::unordered_set<const Node*> values_shown(const Bindings& bindings) {
  std::unordered_set<const Node*> shown;
  for (const std::optional<Binding>& binding : bindings) {
    if (binding && binding->holds() && binding->evidence.count == 1 && binding->evidence.value)
      shown.insert(&binding->evidence.value.node());
  }
  return shown;
}

/// Runs of one project share their labels, their settings and some of their results, so a column that fits
/// does not yet show that this number is of this row.
bool is_loosely_bound(const Table& table, const Bindings& bindings, std::size_t index) {
  const Number& number = table.numbers[index];
  const Binding& binding = *bindings[index];
  if (binding.anchor == Anchor::linked) return false;
  // A zero is written for a run that failed, and printed for "none", as 1x is for the baseline.
  if (binding.comparison.computed.value == 0 || number.value.number() == (number.figure->unit == "x" ? 1 : 0))
    return true;
  int found = 0;
  int unbound = 0;
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    if (table.numbers[i].row != number.row || i == index) continue;
    found += is_settled(bindings[i]) ? 1 : 0;
    unbound += bindings[i] ? 0 : 1;
  }
  if (found >= k_mates_of_a_row && found >= unbound) return false;
  if (!binding.formula.empty()) return false;
  if (binding.way == Way::statistic && binding.evidence.count < k_fewest_of_a_group) return true;
  // Without its row, a number needs its very label, and a table that is from that file.
  return !binding.is_exact || !((binding.anchor == Anchor::cited && binding.support.holds > 0) ||
                                (unbound == 0 && is_mostly_bound(bindings)));
}

/// Whether no label tells several values apart, or the row's other numbers are from like records, as the
/// medians of three runs are. Then the page may give their mean, or the value of one more.
bool is_one_of_several(const Table& table, const Bindings& bindings, std::size_t index) {
  const Binding& own = *bindings[index];
  const Value value = own.evidence.value;
  if (own.anchor == Anchor::linked || !value || own.way != Way::row) return false;
  bool mixes_records = false;
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    if (i == index || table.numbers[i].row != table.numbers[index].row || !bindings[i]) continue;
    const Value mate = bindings[i]->evidence.value;
    // The columns are then of different records on purpose.
    if (mate.key() == value.key()) return own.has_choices;
    mixes_records |= mate.parent() != value.parent() && mate.parent()[value.key()];
  }
  return own.has_choices || mixes_records;
}

/// Whether the cell has the value in another way: "800 passes (3,276,800 messages)", "4.0x slower" for a
/// speedup of 0.25, or the end of a range.
bool says_it_otherwise(const read::Page& page, const Table& table, const Bound& bound) {
  const Number& number = bound.number;
  const Interval& computed = bound.binding.comparison.computed;
  if (number.figure->unit == "x" && computed.value < 1) {
    return has_phrase(page.blocks[table.block].rows[number.row + 1][number.column].text,
                      "published.direction") &&
           agreement(number.value, Interval::exact(1) / computed, false).holds;
  }
  // "2% slower" puts the sign into words.
  if (number.figure->unit == "%" && computed.value < 0 &&
      has_phrase(page.blocks[table.block].rows[number.row + 1][number.column].text, "published.direction"))
    return agreement(number.value, Interval::exact(0) - computed, false).holds;
  // A row may name its unit in a field of its own, and so differ in scale from the rest of its column.
  const Evidence& evidence = bound.binding.evidence;
  if (evidence.place != nullptr && !evidence.place->is_time &&
      evidence.value.parent()["unit"].text() == number.figure->unit && !number.figure->unit.empty() &&
      agreement(number.value, evidence.amount, false).holds)
    return true;
  const Number* next = next_in_cell(table, number);
  if (next != nullptr && next->figure->joint == '-' && computed.value > number.value.number())
    return agreement(next->value, computed, false).holds;
  return number.figure->counts_things && next != nullptr && agreement(next->value, computed, false).holds;
}

}  // namespace

void report_number(Receipt& receipt, const Number& number, const Binding& binding) {
  if (const Bound bound{number, binding, "the number"}; !settle(receipt, bound))
    report_mismatch(receipt, bound, false, {});
}

void report_table(Receipt& receipt, const read::Page& page, const Table& table, const Bindings& bindings) {
  const Age age = age_of(page, receipt.path, table);
  const std::unordered_set<const Node*> shown = values_shown(bindings);
  std::map<Severity, std::vector<Bound>> stale;
  std::vector<Bound> wrong;
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    const Number& number = table.numbers[i];
    const std::optional<Binding>& binding = bindings[i];
    if (!binding) continue;
    Bound bound{number, *binding, title_of(page, table, number)};
    if (settle(receipt, bound)) continue;
    bound.is_loose =
        is_loosely_bound(table, bindings, i) || (!binding->outdated && is_one_of_several(table, bindings, i));
    // A table that also shows the present value compares two runs.
    const bool is_compared = !binding->has_choices && shown.contains(&binding->evidence.value.node());
    if (!bound.is_certain() && (is_compared || says_it_otherwise(page, table, bound))) continue;
    if (!binding->outdated) {
      wrong.push_back(bound);
    } else if (bound.is_certain()) {
      stale[Severity::error].push_back(bound);
    } else {
      stale[age != Age::present || is_called_old(page, table, number) ? Severity::note : Severity::warning]
          .push_back(bound);
    }
  }
  for (const auto& [severity, numbers] : stale) {
    const bool is_slight =
        severity == Severity::warning && (std::ranges::all_of(numbers, &Bound::has_hardly_moved) ||
                                          (numbers.size() == 1 && numbers[0].is_loose));
    report_stale(receipt, numbers, is_slight ? Severity::note : severity);
  }
  report_mismatches(receipt, table, wrong, age);
}

void report_unbound(Receipt& receipt, const Number& number) {
  receipt.ledger.unverifiable(k_mismatch, number.value,
                              "its label and header lead to no one value of the file that the comment names");
}

}  // namespace benchaudit::published
