#include "checks/input/values.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "checks/input/evidence.h"
#include "claims/cases.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::input {
namespace {

const BuiltinRule k_duplicate_key({
    .id = "input/duplicate-key",
    .severity = Severity::warning,
    .summary = "An object or a header has the same key twice",
    .explanation = "In `{\"median\": 9, \"median\": 2}` a person sees 9, while most programs keep 2. Where a "
                   "rule looks a key up, it "
                   "gets the last value.",
    .remedy = "Remove or rename one of the two.",
});

const BuiltinRule k_non_finite({
    .id = "input/non-finite",
    .severity = Severity::warning,
    .summary = "A number is NaN or infinite",
    .explanation =
        R"(A value such as `"mean": -nan` often comes from a division by zero or a run with no samples. The rest of the file is read as usual. It is only a note for a spread or the end of an interval, which few samples leave undefined, for a case that says that it failed, for an infinite time to an event, and for a quantity that is no time, rate, score or error. In a table, where NaN also stands for a blank, only times and rates count.)",
    .remedy = "Find out why the value is undefined, and record a failed case as failed.",
});

const WordList k_spread_words("input.spreads");
const WordList k_waiting_words("input.waiting");
const WordList k_error_words("suspicious.error");
const WordList k_success_words("failure.succeeded");
const WordList k_correctness_words("failure.correctness");

/// The first of many values that are reported as one.
struct Occurrences {
  Value first;
  std::vector<Value> others;
  std::size_t count = 0;

  void add(Value value) {
    constexpr std::size_t k_most_listed = 1000;
    if (count++ == 0 || value.offset() < first.offset()) std::swap(first, value);
    if (count > 1 && others.size() < k_most_listed) others.push_back(value);
  }
};

/// The nearest key at or above the value.
Value keyed(Value value) {
  while (value.parent().is_array()) value = value.parent();
  return value;
}

/// A search gives a candidate that has failed an infinite time, so that it ranks last.
bool is_of_failed_case(const Receipt& receipt, Value number) {
  return static_cast<bool>(Fields(keyed(number).parent()).find([&](Value field) {
    return field.is_false() &&
           (receipt.name(field).is(k_success_words) || receipt.name(field).is(k_correctness_words));
  }));
}

/// An infinite `time_to_collision` or `time_to_target` says that it never came to that. A first token is
/// always due.
bool is_never(const Name& name, Value number) {
  return number.number() > 0 && name.has(k_waiting_words) && !has_word(name.words, "word.cold");
}

/// A condition number may be infinite, and a table's writer prints NaN where a row has no such quantity.
bool is_result(const Receipt& receipt, Value number) {
  const Name& name = receipt.name(keyed(number));
  const Dimension dimension = name.unit.dimension;
  if (dimension == Dimension::time || dimension == Dimension::rate || name.subject.empty() ||
      receipt.is_time(number))
    return true;
  const bool may_be_blank = std::isnan(number.number()) && !receipt.document.format().starts_with("json");
  return !may_be_blank && (names_result(name) || name.has(k_error_words));
}

class ValueCheck {
 public:
  explicit ValueCheck(Receipt& receipt)
      : receipt_(receipt), last_member_(receipt.document.key_count(), k_no_node) {}

  void run(const Rule& repaired) {
    const Document& document = receipt_.document;
    for (NodeId id = 0; id < document.node_count(); ++id) {
      const Value value = document.value(id);
      const Node& node = value.node();
      if (node.kind == Kind::number && (node.quoted || !std::isfinite(node.number))) see_number(value);
      if (node.key != k_no_key) see_member(value);
    }
    report_non_finite(undefined_, Severity::warning);
    report_non_finite(expected_, Severity::note);
    if (quoted_.count > 0)
      receipt_.ledger.report(repaired, quoted_.first,
                             {.message = "numbers written as strings were read as numbers"});
  }

 private:
  /// The members of an object are consecutive nodes, so a repeat is the last node that had the key.
  void see_member(Value member) {
    const Value earlier = receipt_.document.value(std::exchange(last_member_[member.key_id()], member.id()));
    constexpr std::size_t k_most_reported = 1000;
    if (!earlier || earlier.node().parent != member.node().parent || ++duplicates_ > k_most_reported) return;
    const bool same = !member.is_container() && same_content(earlier, member);
    const std::string key = clip(member.key(), 80);
    receipt_.ledger.report(
        k_duplicate_key, member,
        {.message = same ? fmt::format("the key `{}` is repeated, with the same value", key)
                         : fmt::format("the key `{}` is repeated: first {}, then {}", key, show(earlier),
                                       show(member)),
         .related = {earlier},
         .cause = key});
  }

  void see_number(Value number) {
    const bool finite = std::isfinite(number.number());
    if (finite && quoted_.count > 0) return;
    const Name& name = receipt_.name(keyed(number));
    // Elsewhere a quoted "100" or "inf" is as likely a parameter or a word.
    const bool measured = name.statistic != Statistic::none || name.unit.dimension != Dimension::none ||
                          (name.subject.empty() && number.parent().is_array()) || receipt_.is_time(number);
    if (number.node().quoted && !measured) return;
    const bool is_expected = !finite && (name.has(k_spread_words) || is_never(name, number) ||
                                         !is_result(receipt_, number) || is_of_failed_case(receipt_, number));
    (finite ? quoted_ : is_expected ? expected_ : undefined_).add(number);
  }

  void report_non_finite(Occurrences& found, Severity severity) {
    if (found.count == 0) return;
    const std::string_view key = keyed(found.first).key();
    receipt_.ledger.report(k_non_finite, found.first,
                           {.message = fmt::format("`{}`{} is not a finite number", show(found.first),
                                                   key.empty() ? "" : fmt::format(" in `{}`", clip(key, 80))),
                            .related = std::move(found.others),
                            .severity = severity,
                            .count = found.count});
  }

  Receipt& receipt_;
  std::vector<NodeId> last_member_;  ///< By key.
  std::size_t duplicates_ = 0;
  Occurrences undefined_, expected_, quoted_;
};

}  // namespace

void check_values(Receipt& receipt, const Rule& repaired) {
  ValueCheck(receipt).run(repaired);
}

}  // namespace benchaudit::input
