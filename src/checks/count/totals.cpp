// count/total: a total against its parts.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/count/parts.h"
#include "util/text.h"

namespace benchaudit::count {
namespace {

const BuiltinRule k_total({
    .id = "count/total",
    .severity = Severity::error,
    .effect = Verdict::incomplete,
    .summary = "A total is not the sum of its parts",
    .explanation =
        "`{\"total\": 10, \"passed\": 8, \"failed\": 1}` leaves one run unaccounted for. Parts that may "
        "overlap, such as timeouts among errors, are allowed to.",
    .remedy = "Count every run under exactly one outcome, and write the total from those counts.",
});

const WordList k_succeeded_words("count.succeeded");
const WordList k_not_succeeded_words("count.not_succeeded");
const WordList k_finished_words("count.finished");
const WordList k_total_words("count.totals");
const WordList k_counting_words("count.number_of");

constexpr std::size_t k_most_fields = 128;
constexpr std::size_t k_most_parts = 8;

struct Tallies {
  Value succeeded;
  std::vector<Value> others;  ///< The other outcomes.
  std::vector<Value> totals;
  std::vector<Value> unknown;  ///< Whole numbers that may be outcomes under names not known here.
};

/// What is counted: "requests" of "num_failed_requests".
std::string thing_of(const Receipt& receipt, const Name& name) {
  std::string thing;
  for (const std::string& word : name.words) {
    const Name& meaning = receipt.name(word);
    const bool outcome = meaning.is(k_succeeded_words) || meaning.is(k_not_succeeded_words) ||
                         (name.has(k_not_succeeded_words) && (word == "timed" || word == "out"));
    if (!outcome && !meaning.is(k_counting_words) && !meaning.subject.empty())
      thing += meaning.subject.front() + ' ';
  }
  return thing;
}

Tallies gather_tallies(const Receipt& receipt, Value succeeded) {
  Tallies tallies{succeeded};
  const std::string thing = thing_of(receipt, receipt.name(succeeded));
  for (const Value field : succeeded.parent()) {
    const Name& name = receipt.name(field);
    const bool outcome = name.has(k_not_succeeded_words);
    if (field == succeeded || !(is_count(receipt, field) || (outcome && field.is_array()))) continue;
    const std::string own = thing_of(receipt, name);
    // A bare "timeout" is a setting.
    if (outcome && (own == thing || own.empty()) && field.key() != "timeout") {
      if (tallies.others.size() < k_most_parts) tallies.others.push_back(field);
    } else if (!outcome && !name.has(k_succeeded_words) &&
               (thing.empty() ? name.ends_with(k_total_words) || name.starts_with(k_counting_words)
                              : own == thing || name.is(k_counting_words))) {
      tallies.totals.push_back(field);
    } else if (field.is_number()) {
      tallies.unknown.push_back(field);
    }
  }
  return tallies;
}

double amount(Value part) {
  return part.is_array() ? static_cast<double>(part.size()) : part.number();
}

/// Whether the successes and some of the other outcomes make `total`. The rest may lie within those.
bool adds_up(const Tallies& tallies, double total) {
  for (unsigned chosen = 1; chosen < 1U << tallies.others.size(); ++chosen) {
    double sum = tallies.succeeded.number();
    for (std::size_t i = 0; i < tallies.others.size(); ++i)
      sum += (chosen >> i & 1U) != 0 ? amount(tallies.others[i]) : 0;
    if (sum == total) return true;
  }
  return false;
}

void judge_total(Receipt& receipt, const Tallies& tallies) {
  double sum = tallies.succeeded.number();
  for (const Value part : tallies.others) sum += amount(part);
  for (const Value total : tallies.totals) {
    if (total.number() != sum) continue;
    receipt.ledger.verified(k_total, total);
    return;
  }
  // "completed" may count the failures too, and retries can fail more often than there are requests.
  const auto explained = [&](Value total) {
    return adds_up(tallies, total.number()) || (total.number() == tallies.succeeded.number() &&
                                                receipt.name(tallies.succeeded).has(k_finished_words));
  };
  if (std::any_of(tallies.totals.begin(), tallies.totals.end(), explained)) return;
  const Value total = *std::min_element(tallies.totals.begin(), tallies.totals.end(), [&](Value a, Value b) {
    return std::abs(a.number() - sum) < std::abs(b.number() - sum);
  });
  const double gap = total.number() - sum;
  double unknown = 0;
  for (const Value other : tallies.unknown) unknown += other.number();
  if (gap == unknown || std::any_of(tallies.unknown.begin(), tallies.unknown.end(), [&](Value other) {
        return other.number() == gap || other.number() == sum;
      }))
    return;
  const Name& name = receipt.name(total);
  const bool same_thing =
      name.statistic == Statistic::sum &&
      (name.subject.empty() || thing_of(receipt, name) == thing_of(receipt, receipt.name(tallies.succeeded)));
  const bool named_alike = !thing_of(receipt, name).empty() &&
                           thing_of(receipt, name) == thing_of(receipt, receipt.name(tallies.succeeded));
  const bool near = std::abs(gap) < 0.5 * std::max(sum, total.number());
  if ((!same_thing && !named_alike && !near) || is_decided(receipt, total)) return;
  std::vector<Value> parts = tallies.others;
  parts.insert(parts.begin(), tallies.succeeded);
  std::vector<std::string> terms;
  terms.reserve(parts.size());
  for (const Value part : parts)
    terms.push_back(fmt::format("{} {}", show_number(amount(part)), clip(part.key(), 40)));
  const bool proven =
      same_thing || named_alike ||
      (tallies.totals.size() == 1 && name.ends_with(k_total_words) && name.statistic == Statistic::sum);
  receipt.ledger.refuted(
      k_total, total,
      {.message = fmt::format("`{}` is {}, but its parts make {}: {}", clip(total.key(), 60), show(total),
                              show_number(sum), join(terms, " + ")),
       .stated = total.number(),
       .computed = sum,
       .related = parts,
       .severity = proven ? Severity::error : Severity::warning});
}

}  // namespace

void check_totals(Receipt& receipt) {
  for (const Value succeeded : receipt.members([](const Name& name) {
         return name.has(k_succeeded_words) && !name.has(k_not_succeeded_words);
       })) {
    if (!is_count(receipt, succeeded) || succeeded.parent().size() > k_most_fields) continue;
    const Tallies tallies = gather_tallies(receipt, succeeded);
    if (!tallies.others.empty() && !tallies.totals.empty()) judge_total(receipt, tallies);
  }
}

}  // namespace benchaudit::count
