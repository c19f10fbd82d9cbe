// count/total: a total against its parts.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/count/parts.h"
#include "claims/cases.h"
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
const WordList k_finished_words("count.finished");
const WordList k_passed_words("failure.passed");
const WordList k_failed_words("failure.failed");
const WordList k_retry_words("count.retries");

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
    if (!outcome && !meaning.is(k_number_of_words) && !meaning.subject.empty())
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
    if (field == succeeded || !(is_count(receipt, field) || (outcome && field.is_container()))) continue;
    const std::string own = thing_of(receipt, name);
    // "timeout" and "request_timeout" are settings.
    const bool is_setting = name.words.back() == "timeout" && !name.starts_with(k_number_of_words);
    if (outcome && (own == thing || own.empty()) && !is_setting) {
      if (tallies.others.size() < k_most_parts) tallies.others.push_back(field);
    } else if (!outcome && !name.has(k_succeeded_words) &&
               (thing.empty() ? name.ends_with(k_total_words) || name.starts_with(k_number_of_words)
                              : own == thing || name.is(k_number_of_words))) {
      tallies.totals.push_back(field);
    } else if (field.is_number()) {
      tallies.unknown.push_back(field);
    }
  }
  return tallies;
}

double amount(Value part) {
  if (!part.is_container()) return part.number();
  // `"errors": {"timeout": 12, "refused": 8}`
  double total = 0;
  for (const Value entry : part) total += part.is_object() && entry.is_integer() ? entry.number() : 1;
  return total;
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

/// Whether the other whole numbers account for the gap: as further outcomes, as the true total, or as the
/// number of workers that each made `total` attempts.
bool unknowns_explain(const Tallies& tallies, double total, double sum) {
  double all = 0;
  std::vector<double> subsets{0};
  for (const Value other : tallies.unknown) {
    all += other.number();
    if (other.number() == sum || other.number() * total == sum) return true;
    for (std::size_t i = 0, known = subsets.size(); i < known && subsets.size() < 256; ++i)
      subsets.push_back(subsets[i] + other.number());
  }
  const auto is_gap = [&](Value other) { return other.number() == total - sum; };
  return all == total - sum || std::any_of(tallies.unknown.begin(), tallies.unknown.end(), is_gap) ||
         std::find(subsets.begin(), subsets.end(), total - sum) != subsets.end();
}

/// Cases that neither pass nor raise an error have given a wrong answer, which need not be counted.
bool leaves_out_wrong_answers(const Receipt& receipt, const Tallies& tallies) {
  return receipt.name(tallies.succeeded).has(k_passed_words) &&
         std::none_of(tallies.others.begin(), tallies.others.end(),
                      [&](Value part) { return receipt.name(part).has(k_failed_words); });
}

/// Whether an honest receipt could have this gap: a list of errors may be cut short or hold each once, an
/// outcome may have an unknown name, and a retry may have made up for an error.
bool is_open_ended(const Receipt& receipt, const Tallies& tallies, double gap) {
  if (gap < 0) {
    return static_cast<bool>(Fields(tallies.succeeded.parent()).find([&](Value field) {
      return receipt.name(field).has(k_retry_words);
    }));
  }
  const auto may_be_short = [](Value part) {
    return part.is_array() && (part.at(0).is_string() || part.at(0)["count"]);
  };
  const auto may_be_part = [&](Value other) {
    return other.number() > 0 && other.number() < gap && !receipt.name(other).has(k_setting_words);
  };
  return std::any_of(tallies.others.begin(), tallies.others.end(), may_be_short) ||
         std::any_of(tallies.unknown.begin(), tallies.unknown.end(), may_be_part);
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
  if (unknowns_explain(tallies, total.number(), sum) ||
      (gap > 0 && leaves_out_wrong_answers(receipt, tallies)))
    return;
  const Name& name = receipt.name(total);
  const bool same_thing =
      name.statistic == Statistic::sum &&
      (name.subject.empty() || thing_of(receipt, name) == thing_of(receipt, receipt.name(tallies.succeeded)));
  const bool named_alike = !thing_of(receipt, name).empty() &&
                           thing_of(receipt, name) == thing_of(receipt, receipt.name(tallies.succeeded));
  const bool near = std::abs(gap) < 0.5 * std::max(sum, total.number());
  if ((!same_thing && !named_alike && !near) || receipt.ledger.is_settled(total)) return;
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
       .severity = proven && !is_open_ended(receipt, tallies, gap) ? Severity::error : Severity::warning});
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
