#include "learn/proposer.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "learn/notation.h"
#include "relations/search.h"
#include "util/text.h"

namespace benchaudit::learn {
namespace {

using namespace relations;
using Lua = std::optional<std::string>;

/// Like values are spelt alike, so a few of each relation are enough.
constexpr std::size_t k_values_spelt = 16;

Topic topic_of(const Rule& rule) {
  const std::string_view family = family_of(rule.id);
  return family == "stats"     ? Topic::statistic
         : family == "derived" ? Topic::derived
         : family == "pattern" ? Topic::identity
                               : Topic::count;
}

/// `by` is empty, or a comma and the field of each record.
Lua statistic_call(const Estimator& estimator, const std::string& rows, const std::string& by) {
  const auto call = [&](std::string_view function) { return fmt::format("{}({}{})", function, rows, by); };
  const auto quantile = [&](double fraction) {
    return fmt::format("quantile({}, {}, '{}'{})", rows, show_number(fraction), to_string(estimator.method),
                       by);
  };
  const std::string deviation = call(estimator.form == Estimator::Form::population ? "pstdev" : "stdev");
  switch (estimator.statistic) {
    case Statistic::percentile:
      return quantile(estimator.fraction);
    case Statistic::variance:
      return deviation + " ^ 2";
    case Statistic::standard_error:
      return fmt::format("({} / math.sqrt(#{}))", deviation, rows);
    case Statistic::cv:
      return fmt::format("({} / {})", deviation, call("mean"));
    case Statistic::range:
      return fmt::format("({} - {})", call("max"), call("min"));
    case Statistic::iqr:
      return fmt::format("({} - {})", quantile(0.75), quantile(0.25));
    default:
      if (estimator.form == Estimator::Form::scaled) return "1.4826 * " + call("mad");
      if (estimator.form > Estimator::Form::scaled) return std::nullopt;
      return estimator.method == QuantileMethod::linear ? call(spell(estimator)) : quantile(0.5);
  }
}

class Proposer {
 public:
  Proposer(const Receipt& receipt, Proposals& proposals)
      : receipt_(receipt), search_(*receipt.facts.relations), proposals_(proposals) {}

  void propose_relations() {
    std::unordered_map<const Trial*, std::size_t> spelt;
    for (const Decision& decision : search_.decisions()) {
      const Relation& relation = decision.trial->relation;
      // A factor that was only fitted is a measured value.
      const bool is_measured = relation.factor.low != relation.factor.high;
      if (!decision.trial->outcomes[decision.cell].holds() || is_measured || relation.only_bounds() ||
          relation.formula.back() == '%' || !decision.claim().is_number())
        continue;
      if (relation.operands.front().take >= Take::rows)
        counted_.insert(relation.operands.front().place->titled);
      if (++spelt[decision.trial] <= k_values_spelt)
        relation.operands.front().take == Take::length ? propose_lengths(decision)
                                                       : propose_formula(decision);
    }
  }

  /// Where no count is declared, the number of samples that every trusted receipt has is the least.
  void propose_least_lengths() {
    for (const Series& series : receipt_.facts.series) {
      const Value list = series.container;
      const auto is_counted = [&](const Place* place) { return place->key == list.key(); };
      if (!list.is_array() || !list.parent().is_object() || series.is_selection || list.size() < 2 ||
          std::ranges::any_of(counted_, is_counted))
        continue;
      propose(
          {.topic = Topic::count,
           .tests = {{"forbids", fmt::format("kind(stated()) == 'list' and #stated() < {}", list.size())}},
           .message =
               fmt::format("there are {{#stated()}} samples, but every trusted receipt has {}", list.size())},
          list);
    }
  }

 private:
  void propose(Check check, Value claim) {
    const Lua each = places_.selector(claim.parent(), true);
    const std::string_view key = claim.key();
    if (!each || !claim.parent().is_object() || !is_quotable(key)) return;
    check.each = *each;
    check.field = relative_selector({&key, 1});
    proposals_.add(std::move(check), places_.selector(claim.parent(), false).value_or(""));
  }

  void propose_formula(const Decision& decision) {
    const Relation& relation = decision.trial->relation;
    std::vector<std::string> operands;
    for (const Operand& operand : relation.operands) {
      const Lua text =
          operand.place->model == &search_.model() ? spell_operand(decision, operand) : std::nullopt;
      if (!text) return;
      operands.push_back(*text);
    }
    // A baseline row's own speedup shows nothing of how the baseline is found.
    if (operands.size() == 2 && operands[0] == operands[1]) return;
    propose({.topic = topic_of(*relation.rule), .tests = {{"equals", spell(relation, operands, true)}}},
            decision.claim());
  }

  /// A count among the settings stands for many lists, so the claim is made on each list.
  void propose_lengths(const Decision& decision) {
    for (const Operand& operand : decision.trial->relation.operands) {
      const std::vector<Value> lists =
          search_.evaluator.values(*decision.trial->claim, decision.cell, operand);
      if (lists.empty() || lists.front().document() != &receipt_.document) continue;
      const Value list = lists.front();
      const Lua own = places_.expression(list.parent(), list);
      const Lua declared = places_.expression(list.parent(), decision.claim());
      if (!own || !declared) continue;
      if (list.parent() == decision.claim().parent() && decision.trial->relation.operands.size() == 1) {
        propose({.topic = Topic::count, .tests = {{"equals", '#' + *own}}}, decision.claim());
      } else {
        propose(
            {.topic = Topic::count,
             .tests = {{"holds", fmt::format("#{} == {}", *own, *declared)}},
             .message = fmt::format("there are {{#{}}} samples, but {{{}}} are declared", *own, *declared)},
            list);
      }
    }
  }

  /// One argument of `where`: a key that the item shares, or a table with the item's own key or a label.
  static Lua filter_argument(const model::Filter& filter, Value row, Value item) {
    const Place& field = *filter.theirs.place;
    const Value value = row[field.key];
    if (filter.theirs.reading != model::Axis::Reading::label || !value || !is_quotable(field.key))
      return std::nullopt;
    if (const Value own = item[field.key]; filter.mine && own && same_content(own, value))
      return lua_string(field.key);
    Lua wanted =
        lua_own_key(item, [&](Value mine) { return value.is_string() && mine.key() == value.text(); });
    if (!wanted && filter.mine && item[filter.mine.place->key])
      wanted = lua_field({&filter.mine.place->key, 1});
    if (!wanted) wanted = lua_setting(value);
    return wanted ? Lua(fmt::format("{{{}{}}}", lua_assignment(field.key), *wanted)) : std::nullopt;
  }

  Lua spell_operand(const Decision& decision, const Operand& operand) {
    const Place& claim = *decision.trial->claim;
    const Value item = decision.claim().parent();
    const std::vector<Value> values = search_.evaluator.values(claim, decision.cell, operand);
    if (values.empty()) return std::nullopt;
    if (operand.take == Take::value) return places_.expression(item, values.front());
    Value row = values.front();
    std::vector<std::string_view> keys;
    for (const Place* place = operand.place; !place->is_row; place = place->parent, row = row.parent())
      keys.insert(keys.begin(), row.key());
    Lua rows = places_.expression(item, row.parent());
    const bool skips_warmups = operand.omit == Omit::first || operand.omit == Omit::warmups;
    if (!rows || (operand.omit != Omit::nothing && !skips_warmups) || !std::ranges::all_of(keys, is_quotable))
      return std::nullopt;
    if (skips_warmups) rows = fmt::format("select({}, '[{}:]')", *rows, row.index());
    const std::vector<model::Filter>& filters = search_.evaluator.route(claim, operand).filters;
    for (const model::Filter& filter : filters) {
      const Lua argument = filter_argument(filter, row, item);
      if (!argument) return std::nullopt;
      *rows += ", " + *argument;
    }
    if (!filters.empty()) rows = fmt::format("where({})", *rows);
    const std::string by = keys.empty() ? "" : ", " + lua_string(relative_selector(keys));
    if (operand.take == Take::rows) return '#' + *rows;
    if (operand.take == Take::distinct) return fmt::format("#distinct({}{})", *rows, by);
    return operand.take == Take::statistic && operand.place->is_number()
               ? statistic_call(operand.estimator, *rows, by)
               : std::nullopt;
  }

  const Receipt& receipt_;
  Search& search_;
  Proposals& proposals_;
  Places places_;
  std::unordered_set<const Place*> counted_;
};

}  // namespace

void propose_checks(const Receipt& receipt, Proposals& proposals) {
  if (!receipt.facts.relations) return;
  Proposer proposer(receipt, proposals);
  proposer.propose_relations();
  proposer.propose_least_lengths();
}

}  // namespace benchaudit::learn
