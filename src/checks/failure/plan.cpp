// The list of planned cases, against the results.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "checks/failure/checks.h"
#include "checks/failure/words.h"
#include "claims/cases.h"
#include "util/text.h"

namespace benchaudit::failure {
namespace {

const BuiltinRule k_missing_case({
    .id = "failure/missing-case",
    .effect = Verdict::incomplete,
    .summary = "A planned case has neither a result nor a failure",
    .explanation = "`{\"cases\": [\"read\", \"write\"], \"results\": {\"read\": 3.1}, \"failures\": []}` has "
                   "lost `write` "
                   "without a word, and any score covers only the survivor. It is a warning if the receipt "
                   "mentions the case "
                   "elsewhere, records a filter, or admits failures without naming them.",
    .remedy = "Record every planned case, either with its result or as a failure.",
});

constexpr std::size_t k_most_plans = 64;
constexpr std::size_t k_most_searched_texts = 256;

using Names = std::unordered_set<std::string_view>;

Names planned_names(Value plan) {
  Names names;
  for (const Value entry : plan) {
    if (!entry.is_string() || entry.text().empty()) return {};
    names.insert(entry.text());
  }
  return names;
}

/// The planned names that `results` uses as keys or in a column; nothing if it also has other cases.
std::optional<Names> result_names(Value results, const Names& planned) {
  Names names;
  for (const Value row : results) {
    const Value cell =
        Fields(row).find([&](Value field) { return field.is_string() && planned.contains(field.text()); });
    const std::string_view name = planned.contains(row.key()) ? row.key() : cell.text();
    if (name.empty()) return std::nullopt;
    if (!row.is_null()) names.insert(name);
  }
  return names;
}

void gather_texts(Value value, std::vector<std::string_view>& texts) {
  if (!value.key().empty()) texts.push_back(value.key());
  if (value.is_string()) texts.push_back(value.text());
  for (const Value child : value) gather_texts(child, texts);
}

/// Whether `name` is in `text` as a whole word, as "write" is in "write: timed out".
bool names_case(std::string_view text, std::string_view name) {
  const auto is_part = [&](std::size_t at) {
    return at < text.size() && (is_letter(text[at]) || is_digit(text[at]) || text[at] == '_');
  };
  text = text.substr(0, 400);
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (!is_part(at - 1) && !is_part(at + name.size())) return true;
  }
  return false;
}

class Mentions {
 public:
  void add(Value value) {
    std::vector<std::string_view> texts;
    gather_texts(value, texts);
    for (const std::string_view text : texts) {
      exact_.insert(text);
      if (contains(text, " ") && prose_.size() < k_most_searched_texts) prose_.push_back(text);
    }
  }
  bool has(std::string_view name) const {
    return exact_.contains(name) || std::any_of(prose_.begin(), prose_.end(), [&](std::string_view text) {
             return names_case(text, name);
           });
  }

 private:
  Names exact_;
  std::vector<std::string_view> prose_;
};

/// What lies beside a plan.
struct Surroundings {
  std::vector<Value> results;
  Names present;
  Mentions failed;
  Mentions elsewhere;
  bool has_failure_list = false;
  bool has_excuse = false;
};

Surroundings survey(const Receipt& receipt, const Outcomes& outcomes, Value plan, Value scope,
                    const Names& planned) {
  Surroundings found;
  const auto selects = [&](Value field) {
    return receipt.name(field).has(words::k_selection) && !field.is_null() && !field.is_false();
  };
  for (const Value field : Fields(scope)) {
    if (field == plan || !field.is_container() || !receipt.name(field).ends_with(words::k_results)) continue;
    if (const std::optional<Names> names =
            outcomes.list_at(field) != nullptr ? std::nullopt : result_names(field, planned)) {
      found.results.push_back(field);
      found.present.insert(names->begin(), names->end());
    }
  }
  if (found.results.empty() || found.present.size() == planned.size()) return found;
  for (const Value field : Fields(scope)) {
    found.has_excuse |= selects(field) || Fields(field).find(selects) ||
                        (field.is_false() && receipt.name(field).has(words::k_finished));
    if (const FailureList* list = outcomes.list_at(field)) {
      found.has_failure_list = true;
      found.failed.add(list->list);
    } else if (!lies_within(plan, field)) {
      found.elsewhere.add(field);
    }
  }
  found.has_excuse |= outcomes.of(scope).ending > Ending::succeeded;
  return found;
}

void check_one_plan(Receipt& receipt, const Outcomes& outcomes, Value plan, double admitted) {
  const bool in_settings = receipt.name(plan.parent()).ends_with(words::k_setting);
  const Names planned = planned_names(plan);
  if (planned.empty()) return;
  const Surroundings around =
      survey(receipt, outcomes, plan, in_settings ? plan.parent().parent() : plan.parent(), planned);
  if (around.results.empty()) return;
  std::vector<Value> missing;
  double accounted = 0;
  bool mentioned = false;
  for (const Value entry : plan) {
    if (around.present.contains(entry.text())) continue;
    if (around.failed.has(entry.text())) {
      ++accounted;
      continue;
    }
    missing.push_back(entry);
    mentioned = mentioned || around.elsewhere.has(entry.text());
  }
  if (missing.empty()) return receipt.ledger.verified(k_missing_case, plan);
  // A list in the settings may be a catalogue of what can be run, unless the receipt also accounts for
  // failures.
  const bool is_binding = around.has_failure_list || (!in_settings && !around.present.empty());
  const bool certain = is_binding && !mentioned && !around.has_excuse && admitted <= accounted;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < missing.size() && i < 5; ++i)
    names.push_back('`' + clip(missing[i].text(), 48) + '`');
  std::vector<Value> related = around.results;
  related.push_back(plan);
  related.insert(related.end(), missing.begin(), missing.end());
  receipt.ledger.refuted(
      k_missing_case, missing[0],
      {.message = fmt::format("{} of {} {} no result and no recorded failure: {}{}", missing.size(),
                              counted(planned.size(), "planned case"), missing.size() == 1 ? "has" : "have",
                              join(names, ", "), missing.size() > names.size() ? ", ..." : ""),
       .related = std::move(related),
       .severity = certain ? Severity::error : Severity::warning});
}

}  // namespace

void check_plan(Receipt& receipt, const Outcomes& outcomes, const std::vector<Counter>& counters) {
  std::vector<Value> plans = receipt.members([](const Name& key) { return key.is(words::k_plan); });
  std::erase_if(plans, [](Value plan) { return !plan.is_array() || !plan.at(0).is_string(); });
  if (plans.empty()) return;
  plans.resize(std::min(plans.size(), k_most_plans));
  // Failures that are counted or listed under other names may be the missing cases.
  double counted_failures = 0;
  for (const Counter& counter : counters) {
    if (counter.tally.ending > Ending::succeeded) counted_failures += counter.value.number();
  }
  double listed_failures = 0;
  for (const FailureList& list : outcomes.lists())
    listed_failures += static_cast<double>(list.entries.size());
  for (const Value plan : plans)
    check_one_plan(receipt, outcomes, plan, std::max(counted_failures, listed_failures));
}

}  // namespace benchaudit::failure
