#include "relations/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "util/text.h"

namespace benchaudit::relations {
namespace {

/// This many breaks of one formula, or against one other file, have one cause.
constexpr std::size_t k_least_breaks_of_one_cause = 3;
constexpr std::size_t k_most_related_cells = 32;

/// ` where arm is "fast"`, for the labels that picked the rows.
std::string rows_text(Search& search, const Place& claim, std::optional<Cell> cell, const Operand& operand) {
  if (operand.take == Take::value && !operand.condition.theirs && is_beside(claim, *operand.place)) return {};
  std::vector<std::string> parts;
  const Place& row = *operand.place->row;
  for (const model::Filter& filter : search.evaluator.route(claim, operand).filters) {
    using enum model::Axis::Reading;
    const model::Axis& axis = filter.theirs;
    if (filter.mine && !cell) {
      if (axis.reading != position)
        parts.push_back(fmt::format("{} is its own", axis.place->parent == nullptr ? "the file"
                                                     : axis.place->is_keyed
                                                         ? "the key"
                                                         : clip(axis.place->titled->key, 40)));
      continue;
    }
    const model::Label wanted = filter.mine ? filter.mine.at(claim, *cell) : filter.label;
    if (axis.reading == ending) {
      parts.push_back(fmt::format("{} says {}", clip(axis.place->key, 40),
                                  wanted == label_of(model::Ending::succeeded) ? "passed"
                                  : wanted == label_of(model::Ending::failed)  ? "failed"
                                  : wanted == label_of(model::Ending::skipped) ? "skipped"
                                                                               : "something else"));
      continue;
    }
    if (axis.reading == above_one) {
      parts.push_back(
          fmt::format("{} {} 1", clip(axis.place->key, 40), wanted == model::label_of("true") ? '>' : '<'));
      continue;
    }
    if (axis.reading == presence) parts.push_back(fmt::format("{} is there", clip(axis.place->key, 40)));
    if (axis.reading == presence || (axis.reading == position && filter.mine)) continue;
    Cell example = 0;
    while (example < axis.place->cells.size() && axis.at(*axis.place, example) != wanted) ++example;
    if (example == axis.place->cells.size()) continue;
    const Value held = axis.place->cells[example];
    if (axis.place->parent == nullptr) {
      parts.push_back("the file is " + clip(row.model->files[example].path, 120));
    } else if (axis.reading == position) {
      parts.push_back(fmt::format("the row is number {}", held.index()));
    } else {
      parts.push_back(axis.place->is_keyed
                          ? fmt::format("the key is {}\"{}\"", axis.reading == varying ? "like " : "",
                                        clip(held.key(), 40))
                          : fmt::format("{} is {}", clip(axis.place->titled->key, 40), show(held)));
    }
  }
  return parts.empty() ? std::string() : " where " + join(parts, " and ");
}

/// The fields that took part, and for rows their list, so that a wrong one is among them.
std::vector<Value> evidence_of(Search& search, const Break& broken) {
  std::vector<Value> related;
  const Value claim = broken.trial->claim->cells[broken.cell];
  for (const Operand& operand : broken.trial->relation.operands) {
    if (operand.place->model != &search.model()) continue;
    std::vector<Value> values = search.evaluator.values(*broken.trial->claim, broken.cell, operand);
    if (operand.take == Take::length)
      std::erase_if(values, [&](Value list) { return static_cast<double>(list.size()) == claim.number(); });
    if (operand.take != Take::value && operand.take != Take::length && !values.empty()) {
      Value list = values.front();
      for (const Place* place = operand.place; place != operand.place->row->parent; place = place->parent)
        list = list.parent();
      related.push_back(list);
      if (values.size() > k_most_related_cells) continue;
      // Of rows that are counted by a field, it is that field which may be wrong.
      const Place* tested = operand.condition.theirs.place;
      if (operand.take == Take::rows && (tested == nullptr || tested->parent != operand.place)) continue;
      for (Value& row : operand.take == Take::rows ? std::span(values) : std::span<Value>())
        row = row[tested->key] ? row[tested->key] : row;
    }
    values.resize(std::min(values.size(), k_most_related_cells));
    related.insert(related.end(), values.begin(), values.end());
  }
  return related;
}

Detail detail_of(Search& search, const Break& broken) {
  const Place& place = *broken.trial->claim;
  const Relation& relation = broken.trial->relation;
  const Value claim = place.cells[broken.cell];
  const Interval computed = *search.evaluator.evaluate(place, broken.cell, relation);
  Detail detail{.stated = scalar_of(claim), .severity = broken.severity};
  std::vector<std::string> values;
  values.reserve(relation.operands.size());
  for (const Operand& operand : relation.operands)
    values.push_back(show_number(search.evaluator.evaluate(place, broken.cell, operand)->value));
  std::string result =
      claim.is_boolean() ? (computed.value != 0 ? "true" : "false") : show_number(computed.value);
  if (relation.only_bounds()) {
    result = fmt::format("{} to {}", show_number(computed.low, 6), show_number(computed.high, 6));
  } else {
    detail.computed = claim.is_boolean() ? Scalar(computed.value != 0) : Scalar(computed.value);
    if (relation.operands.size() > 1 && !claim.is_boolean())
      result = spell(relation, values) + " = " + result;
  }
  const std::string_view key = place.is_keyed ? claim.key() : place.titled->key;
  detail.message = fmt::format(
      "`{}` is {}, but {} {} {}", clip(key, 60), show(claim),
      formula_text(search, *broken.trial, broken.cell),
      relation.operands.size() > 1 && !claim.is_boolean() && !relation.only_bounds() ? "=" : "is", result);
  if (broken.excuse != nullptr) {
    detail.message += fmt::format("; {}", broken.excuse->reason);
  } else if (relation.fit < Fit::certain && broken.support.holds > 0) {
    detail.message += fmt::format("; this holds for {} of {} like values", broken.support.holds,
                                  broken.support.holds + broken.support.breaks + 1);
  }
  if (const Operand& operand = relation.operands.front();
      relation.operands.size() == 1 && operand.take == Take::statistic) {
    for (const double value : search.evaluator.sample(place, broken.cell, operand)->values())
      detail.samples.push_back(value * relation.factor.value);
  }
  return detail;
}

/// Breaks with one cause have one key: those against another file, or else those of one formula.
const void* cause_of(const Search& search, const Break& broken) {
  const model::Model* evidence = &broken.trial->relation.source();
  return evidence != &search.model() ? static_cast<const void*>(evidence) : broken.trial;
}

}  // namespace

std::string formula_text(Search& search, const Trial& trial, std::optional<Cell> cell) {
  std::vector<std::string> names;
  for (const Operand& operand : trial.relation.operands) {
    std::string name = spell(operand, *trial.claim);
    const std::string rows = rows_text(search, *trial.claim, cell, operand);
    if (operand.take != Take::value) name.insert(name.size() - 1, rows);
    names.push_back(operand.take != Take::value || rows.empty() ? name : '(' + name + rows + ')');
  }
  return spell(trial.relation, names);
}

void report_breaks(Search& search, std::vector<Break> breaks) {
  Ledger& ledger = search.receipt.ledger;
  // Statistics come before what is computed from them, and the surest reading of a fault before the others.
  std::stable_sort(breaks.begin(), breaks.end(), [](const Break& a, const Break& b) {
    const auto rank = [](const Break& broken) {
      return std::tuple(broken.severity, broken.trial->relation.operands.size() == 1,
                        broken.trial->relation.fit);
    };
    return rank(a) > rank(b);
  });
  std::map<std::pair<const void*, Severity>, std::size_t> breaks_by_cause;
  for (const Break& broken : breaks) ++breaks_by_cause[{cause_of(search, broken), broken.severity}];
  std::map<std::pair<const void*, Severity>, std::size_t> finding_by_cause;
  std::unordered_map<NodeId, std::size_t> blamed;  // The finding about each value.
  for (const Break& broken : breaks) {
    const Value claim = broken.trial->claim->cells[broken.cell];
    const Rule& rule = *broken.trial->relation.rule;
    std::vector<Value> related = evidence_of(search, broken);
    const auto culprit = std::find_if(related.begin(), related.end(),
                                      [&](Value value) { return blamed.contains(value.id()); });
    if (culprit != related.end()) {
      ledger.findings()[blamed[culprit->id()]].detail.related.push_back(claim);
      ledger.unverifiable(rule, claim, "a value that it follows from does not fit its own evidence");
      continue;
    }
    const std::pair cause(cause_of(search, broken), broken.severity);
    const auto [first, is_new] = finding_by_cause.try_emplace(cause, ledger.findings().size());
    if (is_new || breaks_by_cause[cause] < k_least_breaks_of_one_cause) {
      blamed.emplace(claim.id(), ledger.findings().size());
      Detail detail = detail_of(search, broken);
      detail.related = std::move(related);
      ledger.refuted(rule, claim, std::move(detail));
      continue;
    }
    blamed.emplace(claim.id(), first->second);
    Detail& detail = ledger.findings()[first->second].detail;
    ++detail.count;
    detail.members.push_back(claim);
    detail.related.push_back(claim);
    if (broken.trial->relation.operands.front().take == Take::value)
      detail.related.insert(detail.related.end(), related.begin(), related.end());
    ledger.refuted_too(rule, claim, broken.severity,
                       "it does not fit its evidence, as others of its kind do not");
  }
}

}  // namespace benchaudit::relations
