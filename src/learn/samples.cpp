// Proposes that statistics stay those of their samples, and that samples stay as many as is declared.
#include <fmt/core.h>

#include <algorithm>

#include "checks/derived/formula.h"
#include "learn/proposer.h"
#include "util/text.h"

namespace benchaudit::learn {
namespace {

/// One argument of `where`: a key that the item shares, or a table with the item's own key or a label.
std::optional<std::string> filter_argument(const Series::Filter& filter, Value item) {
  const Value value = filter.value;
  if (!is_quotable(filter.key)) return std::nullopt;
  if (const Value own = item[filter.key]; own && same_content(own, value)) return lua_string(filter.key);
  std::optional<std::string> wanted =
      lua_own_key(item, [&](Value mine) { return value.is_string() && mine.key() == value.text(); });
  if (!wanted) wanted = lua_setting(value);
  return wanted ? std::optional(fmt::format("{{{}{}}}", lua_assignment(filter.key), *wanted)) : std::nullopt;
}

/// The list of numbers or of records, without its warm-ups and the rows of other groups.
std::optional<std::string> rows_of(Places& places, const Series& series, Value item) {
  std::optional<std::string> rows = places.expression(item, series.container);
  if (rows && series.skipped > 0) rows = fmt::format("select({}, '[{}:]')", *rows, series.skipped);
  if (!rows || series.filters.empty()) return rows;
  for (const Series::Filter& filter : series.filters) {
    const std::optional<std::string> argument = filter_argument(filter, item);
    if (!argument) return std::nullopt;
    *rows += ", " + *argument;
  }
  return fmt::format("where({})", *rows);
}

/// `by` is empty, or a comma and the field of each record.
std::optional<std::string> statistic_call(const Binding& binding, const std::string& rows,
                                          const std::string& by) {
  const auto call = [&](std::string_view function) { return fmt::format("{}({}{})", function, rows, by); };
  const auto quantile = [&](double fraction) {
    return fmt::format("quantile({}, {}, '{}'{})", rows, show_number(fraction),
                       binding.method.empty() ? "linear" : binding.method, by);
  };
  std::string deviation = call(binding.method == "population" ? "pstdev" : "stdev");
  switch (binding.statistic) {
    case Statistic::mean:
      return call("mean");
    case Statistic::median:
      return binding.method.empty() || binding.method == "linear" ? call("median") : quantile(0.5);
    case Statistic::minimum:
      return call("min");
    case Statistic::maximum:
      return call("max");
    case Statistic::percentile:
      return quantile(binding.fraction);
    case Statistic::deviation:
      return deviation;
    case Statistic::variance:
      return binding.method == "population" ? deviation + " ^ 2" : call("variance");
    case Statistic::standard_error:
      return fmt::format("{} / math.sqrt(#{})", deviation, rows);
    case Statistic::mad:
      return binding.method == "scaled" ? "1.4826 * " + call("mad") : call("mad");
    case Statistic::cv:
      return fmt::format("{} / {}", deviation, call("mean"));
    case Statistic::sum:
      return call("sum");
    case Statistic::geometric_mean:
      return call("geomean");
    case Statistic::range:
      return fmt::format("({} - {})", call("max"), call("min"));
    case Statistic::iqr:
      return fmt::format("({} - {})", quantile(0.75), quantile(0.25));
    case Statistic::none:
      break;
  }
  return std::nullopt;
}

void propose_sample_count(Proposer& proposer, const Summary& summary, const Series& series) {
  const Value item = summary.owner;
  const std::optional<std::string> rows = rows_of(proposer.places, series, item);
  if (!rows || summary.count.number() != static_cast<double>(series.values.size())) return;
  if (summary.count.parent() == item) {
    proposer.propose_equal(Topic::count, item, summary.count, "#" + *rows);
    return;
  }
  // A count in the settings stands for many lists, so the claim is made on each list.
  const Value holder = series.container.parent();
  if (!series.filters.empty() || !holder.is_object()) return;
  const std::optional<std::string> declared = proposer.places.expression(holder, summary.count);
  const std::optional<std::string> own_rows = rows_of(proposer.places, series, holder);
  if (!declared || !own_rows) return;
  proposer.propose(
      {.topic = Topic::count,
       .tests = {{"holds", fmt::format("#{} == {}", *own_rows, *declared)}},
       .message = fmt::format("there are {{#{}}} samples, but {{{}}} are declared", *own_rows, *declared)},
      holder, series.container);
}

/// The numbers that the `count` rules matched to a list beside them.
void propose_lengths(Proposer& proposer) {
  const Receipt& receipt = proposer.receipt;
  for (const Ledger::Claim& claim : receipt.ledger.claims()) {
    const Value count = receipt.document.value(claim.node);
    if (claim.status != ClaimStatus::verified || family_of(claim.rule->id) != "count" ||
        !count.is_integer() || proposer.has_proposal(count) || count.parent().size() > 256)
      continue;
    std::vector<Value> lists;
    for (const Value sibling : count.parent()) {
      if (sibling.is_array() && static_cast<double>(sibling.size()) == count.number())
        lists.push_back(sibling);
    }
    const auto list = lists.size() == 1 ? proposer.places.expression(count.parent(), lists[0]) : std::nullopt;
    if (list) proposer.propose_equal(Topic::count, count.parent(), count, "#" + *list);
  }
}

}  // namespace

void propose_statistics(Proposer& proposer) {
  const Facts& facts = proposer.receipt.facts;
  for (const Binding& binding : facts.bindings) {
    const Series& series = facts.series[binding.series];
    const Value item = binding.claim.parent();
    const std::optional<std::string> rows = rows_of(proposer.places, series, item);
    if (!rows || !std::all_of(series.field.begin(), series.field.end(), is_quotable)) continue;
    const std::vector<std::string_view> keys(series.field.begin(), series.field.end());
    const auto call =
        statistic_call(binding, *rows, keys.empty() ? "" : ", " + lua_string(relative_selector(keys)));
    if (!call) continue;
    proposer.propose_equal(Topic::statistic, item, binding.claim,
                           derived::Formula{derived::Form::copy, binding.scale}.text(*call, {}));
  }
}

void propose_counts(Proposer& proposer) {
  const Facts& facts = proposer.receipt.facts;
  for (const Summary& summary : facts.summaries) {
    if (summary.series && summary.count)
      propose_sample_count(proposer, summary, facts.series[*summary.series]);
  }
  propose_lengths(proposer);
  for (const Series& series : facts.series) {
    const Value list = series.container;
    if (list.document() != &proposer.receipt.document || !list.is_array() || !list.parent().is_object() ||
        !series.filters.empty() || list.size() < 2 || proposer.has_proposal(list))
      continue;
    const auto counted_beside = [&](Value field) {
      return proposer.has_proposal(field) && field.is_integer() &&
             field.number() == static_cast<double>(list.size());
    };
    bool declared = false;
    for (std::size_t i = 0; i < std::min<std::size_t>(list.parent().size(), 256); ++i)
      declared = declared || counted_beside(list.parent().at(i));
    if (declared) continue;
    proposer.propose(
        {.topic = Topic::count,
         .tests = {{"forbids", fmt::format("kind(stated()) == 'list' and #stated() < {}", list.size())}},
         .message =
             fmt::format("there are {{#stated()}} samples, but every trusted receipt has {}", list.size())},
        list.parent(), list);
  }
}

}  // namespace benchaudit::learn
