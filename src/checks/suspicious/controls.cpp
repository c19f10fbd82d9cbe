// Controls, which the change cannot have touched, that moved as much as the cases that it did.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "checks/suspicious/arms.h"
#include "checks/suspicious/checks.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "claims/statistics.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const Threshold k_control_share("control_share", 0.75,
                                "How far a control may move, as a share of the typical effect");

const BuiltinRule k_control_moved({
    .id = "suspicious/control-moved",
    .severity = Severity::warning,
    .summary = "A control moved as much as the effect",
    .explanation =
        "A row marked as a control runs the same code in both arms, so its ratio shows the noise "
        "of the experiment. "
        "With `[{\"name\": \"control\", \"speedup\": 1.09}, {\"name\": \"parse\", \"speedup\": "
        "1.08}]` the change has "
        "not been shown to do anything. A ratio that is swept over the same values in all rows is a setting.",
    .remedy = "Measure both arms in one process, alternating, or disclose that the controls moved.",
});

constexpr double k_least_control_move = 0.02;
constexpr std::size_t k_longest_tag = 48;

/// A speedup or a relative change, as a factor.
double as_factor(const Receipt& receipt, Value figure) {
  const Name& key = receipt.name(figure);
  if (key.unit.dimension == Dimension::percent) return 1 + figure.number() * key.unit.scale;
  return has_word(key.words, "word.factor") || figure.number() > 0.5 ? figure.number() : 1 + figure.number();
}

bool names_control(const Name& name) {
  return name.starts_with(words::k_control) || (name.ends_with(words::k_control) && name.words.size() <= 2);
}

/// The key, tag or flag that marks the row as a control.
Value control_mark(const Receipt& receipt, Value row) {
  if (row.key_id() != k_no_key && names_control(receipt.name(row))) return row;
  return Fields(row).find([&](Value field) {
    if (field.is_true()) return receipt.name(field).ends_with(words::k_control);
    return field.is_string() && field.text().size() <= k_longest_tag &&
           names_control(receipt.name(field.text()));
  });
}

/// Where each row's ratio comes from: one column that states it, or a column for each arm.
struct RatioSource {
  const Column* first = nullptr;
  const Column* second = nullptr;
};

bool are_twin_columns(const Receipt& receipt, const Column& baseline, const Column& candidate) {
  if (baseline.path.size() != candidate.path.size() || candidate.kind != Kind::number) return false;
  const auto [first, second] =
      std::mismatch(baseline.path.begin(), baseline.path.end(), candidate.path.begin());
  return first != baseline.path.end() && std::equal(first + 1, baseline.path.end(), second + 1) &&
         are_twin_keys(receipt, receipt.name(*first), receipt.name(*second));
}

RatioSource find_ratio_source(const Receipt& receipt, const Table& table) {
  RatioSource arms;
  for (const Column& column : table.columns) {
    if (column.kind != Kind::number) continue;
    const Name& key = receipt.name(column.path.back());
    if (key.has(words::k_ratio) && key.unit.dimension != Dimension::time) return {&column};
    const auto in_baseline = [&](KeyId id) { return receipt.name(id).has(words::k_baseline); };
    if (arms.first != nullptr || std::none_of(column.path.begin(), column.path.end(), in_baseline)) continue;
    const Value cell = table.cell(column, 0);
    if (!receipt.is_time(cell) && receipt.unit(cell).dimension != Dimension::rate &&
        key.statistic == Statistic::none && !key.is(words::k_baseline))
      continue;
    for (const Column& other : table.columns) {
      if (are_twin_columns(receipt, column, other)) arms = {&column, &other};
    }
  }
  return arms;
}

struct ControlRow {
  Value mark;
  Value figure;
  double factor;
};

void report_controls(Receipt& receipt, std::vector<ControlRow> controls, const std::vector<double>& effects,
                     Offenders& moved) {
  if (controls.empty() || effects.empty()) return;
  std::sort(controls.begin(), controls.end(),
            [](const ControlRow& a, const ControlRow& b) { return a.factor < b.factor; });
  const ControlRow& lowest = controls.front();
  const ControlRow& highest = controls.back();
  const ControlRow& worst = highest.factor * lowest.factor >= 1 ? highest : lowest;
  const double move = std::abs(std::log(worst.factor));
  const double effect = median(effects);
  if (move < k_least_control_move || move < receipt.settings[k_control_share] * effect) return;
  moved.add(worst.figure, move, [&] {
    const std::string tag =
        clip(worst.mark.is_string() ? worst.mark.text() : worst.mark.key(), k_longest_tag);
    const std::string extent = controls.size() == 1 ? fmt::format("control moved {:.2f}x", worst.factor)
                                                    : fmt::format("controls moved from {:.2f}x to {:.2f}x",
                                                                  lowest.factor, highest.factor);
    Detail detail{.message = fmt::format("the `{}` {}, while the typical effect is {:.2f}x", tag, extent,
                                         std::exp(effect))};
    for (const ControlRow& control : controls) {
      detail.related.insert(detail.related.end(), {control.figure, control.mark});
      detail.samples.push_back(control.factor);
    }
    return detail;
  });
}

void examine_table(Receipt& receipt, const Table& table, Offenders& moved) {
  const RatioSource source = table.rows.size() > 1 ? find_ratio_source(receipt, table) : RatioSource();
  if (source.first == nullptr) return;
  std::vector<ControlRow> controls;
  std::vector<double> effects;
  std::set<double> of_controls;
  std::set<double> of_others;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const Value first = table.cell(*source.first, row);
    const Value second = source.second != nullptr ? table.cell(*source.second, row) : Value();
    const double factor =
        source.second != nullptr ? first.number() / second.number() : as_factor(receipt, first);
    if (!(factor > 0) || !std::isfinite(factor)) continue;
    const Value mark = control_mark(receipt, table.rows[row]);
    // Against one common baseline, a hand-written rival is an arm like any other; only its own before and
    // after make it a control.
    const bool is_rival =
        mark && source.second == nullptr &&
        has_word(receipt.name(mark.is_string() ? mark.text() : mark.key()).words, "word.rival");
    (mark && !is_rival ? of_controls : of_others).insert(factor);
    if (mark && !is_rival)
      controls.push_back({mark, second ? second : first, factor});
    else
      effects.push_back(std::abs(std::log(factor)));
  }
  // A ratio that takes the same few values in both kinds of row is a setting of a sweep.
  if (of_controls.size() > 1 && of_controls == of_others) return;
  report_controls(receipt, std::move(controls), effects, moved);
}

/// "control_speedup" beside "speedup".
void examine_field(Receipt& receipt, Value control, Offenders& moved) {
  const Value effect = Fields(control.parent()).find([&](Value field) {
    const Name& key = receipt.name(field);
    return field.is_number() && key.has(words::k_ratio) && !key.has(words::k_control) &&
           key.words.back() == receipt.name(control).words.back();
  });
  const double factor = as_factor(receipt, control);
  const double claimed = effect ? as_factor(receipt, effect) : 0;
  if (factor > 0 && claimed > 0)
    report_controls(receipt, {{control, control, factor}}, {std::abs(std::log(claimed))}, moved);
}

}  // namespace

void check_controls(Receipt& receipt) {
  const auto compares = [](const Name& key) {
    return key.has(words::k_ratio) || key.has(words::k_candidate);
  };
  if (receipt.members(compares).empty()) return;
  Offenders moved(k_control_moved);
  for (const Table& table : receipt.tables()) examine_table(receipt, table, moved);
  for (const Value field : receipt.members(
           [](const Name& key) { return key.starts_with(words::k_control) && key.has(words::k_ratio); })) {
    if (field.is_number()) examine_field(receipt, field, moved);
  }
  moved.report(receipt.ledger);
}

}  // namespace benchaudit::suspicious
