// Arms of a comparison that were not run alike.
#include "checks/suspicious/arms.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "checks/suspicious/checks.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const Threshold k_unequal_repetitions("unequal_repetitions", 1.25,
                                      "The ratio of two arms' repetitions from which they are unequal");

const BuiltinRule k_unequal_arms({
    .id = "suspicious/unequal-arms",
    .severity = Severity::warning,
    .summary = "The arms of a comparison were not run alike",
    .explanation =
        "The baseline and the candidate differ in repetitions, precision, threads or another setting, as in "
        "`{\"baseline\": {\"dtype\": \"fp64\"}, \"candidate\": {\"dtype\": \"fp16\"}}`. The ratio then "
        "measures that "
        "difference too. Repetitions count only where one arm has five or fewer.",
    .remedy = "Run both arms with the same settings, or disclose the difference in the limitations.",
});

constexpr double k_enough_repetitions = 6;

class ArmComparer {
 public:
  explicit ArmComparer(Receipt& receipt) : receipt_(receipt) {}

  /// Arms that are only operands of a ratio may differ in a setting on purpose, as in a scaling study.
  void compare_records(Value baseline, Value candidate, bool named_arms, int depth = 0) {
    if (!compared_.emplace(baseline.id(), candidate.id()).second) return;
    for (const Value first : Fields(baseline)) {
      const Name& key = receipt_.name(first);
      const bool descend = first.is_object() && depth < 2;
      if (!descend && !is_telling(key, named_arms)) continue;
      const Value second =
          Fields(candidate).find([&](Value field) { return field.key_id() == first.key_id(); });
      if (descend)
        compare_records(first, second, named_arms, depth + 1);
      else
        compare_fields(key, first, second);
    }
  }

  /// "baseline_threads" and "candidate_threads".
  void compare_twins(Value first, Value second) {
    if (first.is_object()) return compare_records(first, second, true);
    std::vector<std::string> rest = receipt_.name(first).words;
    std::erase_if(rest, [&](const std::string& word) { return receipt_.name(word).is(words::k_baseline); });
    const Name& key = receipt_.name(join(rest, "_"));
    if (is_telling(key, true)) compare_fields(key, first, second);
  }

  void compare_counts(Value first, double first_count, Value second, double second_count) {
    if (is_cold(receipt_, first) != is_cold(receipt_, second)) return;
    const double factor = std::max(first_count / second_count, second_count / first_count);
    // A slow arm is often run less often, which biases nothing as long as it has enough runs.
    const double fewer = std::min(first_count, second_count);
    if (fewer > 0 && fewer < k_enough_repetitions && factor >= receipt_.settings[k_unequal_repetitions])
      add(first, second, "repetitions", show_number(first_count), show_number(second_count));
  }

  void report() { unequal_.report(receipt_.ledger); }

 private:
  static bool counts_repetitions(const Name& key) {
    return key.is(words::k_repetitions) || (key.starts_with(words::k_repetitions) && key.words.size() == 2 &&
                                            key.unit.dimension == Dimension::time);
  }
  static bool is_telling(const Name& key, bool named_arms) {
    return counts_repetitions(key) || key.is(words::k_precision) ||
           (named_arms && key.is(words::k_arm_setting));
  }

  void compare_fields(const Name& key, Value first, Value second) {
    if (first.kind() != second.kind()) return;
    if (counts_repetitions(key)) {
      const auto count = [](Value field) {
        return field.is_array() ? static_cast<double>(field.size()) : field.is_integer() ? field.number() : 0;
      };
      return compare_counts(first, count(first), second, count(second));
    }
    // A fraction under "precision" or "cpu" is a result.
    const bool is_setting = first.is_string() || first.is_boolean() ||
                            (first.is_integer() && second.is_integer()) || key.has(words::k_tolerance);
    if (is_setting && !same_content(first, second))
      add(first, second, join(key.words, " "), clip(show(first), 40), clip(show(second), 40));
  }

  void add(Value first, Value second, const std::string& setting, const std::string& first_text,
           const std::string& second_text) {
    if (!reported_.emplace(std::minmax({first.id(), second.id()})).second) return;
    unequal_.add(second, 0, [&] {
      return Detail{.message = fmt::format("the arms differ in {}: {} has {}, {} has {}", setting,
                                           case_label(receipt_, first), first_text,
                                           case_label(receipt_, second), second_text),
                    .related = {first}};
    });
  }

  Receipt& receipt_;
  Offenders unequal_{k_unequal_arms};
  std::set<std::pair<NodeId, NodeId>> compared_;
  std::set<std::pair<NodeId, NodeId>> reported_;
};

/// A table of two rows, which say that they are the baseline and the candidate.
void compare_labelled_rows(const Receipt& receipt, const Table& table, ArmComparer& comparer) {
  if (table.rows.size() != 2) return;
  const auto says = [&](Value row, const WordList& list) {
    return Fields(row).find([&](Value field) {
      return field.is_string() && field.text().size() < 16 && receipt.name(field.text()).is(list);
    });
  };
  for (const std::size_t first : {0, 1}) {
    if (says(table.rows[first], words::k_baseline) && says(table.rows[1 - first], words::k_candidate))
      comparer.compare_records(table.rows[first], table.rows[1 - first], true);
  }
}

}  // namespace

bool are_twin_keys(const Receipt& receipt, const Name& baseline, const Name& candidate) {
  if (baseline.words.size() != candidate.words.size() || !candidate.has(words::k_candidate)) return false;
  const auto [first, second] =
      std::mismatch(baseline.words.begin(), baseline.words.end(), candidate.words.begin());
  return first != baseline.words.end() && std::equal(first + 1, baseline.words.end(), second + 1) &&
         receipt.name(*first).is(words::k_baseline) && receipt.name(*second).is(words::k_candidate);
}

Value candidate_twin(const Receipt& receipt, Value baseline) {
  const Name& key = receipt.name(baseline);
  return Fields(baseline.parent()).find([&](Value field) {
    return are_twin_keys(receipt, key, receipt.name(field));
  });
}

void check_arms(Receipt& receipt, const Measurements& measurements) {
  ArmComparer comparer(receipt);
  for (const Value baseline : receipt.members([](const Name& key) { return key.has(words::k_baseline); })) {
    if (const Value candidate = candidate_twin(receipt, baseline))
      comparer.compare_twins(baseline, candidate);
  }
  for (const Table& table : receipt.tables()) compare_labelled_rows(receipt, table, comparer);
  for (const Comparison& comparison : receipt.facts.comparisons) {
    const Value first = comparison.numerator;
    const Value second = comparison.denominator;
    if (first.document() != &receipt.document || second.document() != &receipt.document) continue;
    if (first.parent() != second.parent()) comparer.compare_records(first.parent(), second.parent(), false);
    const Measured* a = measurements.behind(first);
    const Measured* b = measurements.behind(second);
    if (a != nullptr && b != nullptr && a->is_repeated && b->is_repeated && a->series != nullptr &&
        b->series != nullptr)
      comparer.compare_counts(a->at, a->count, b->at, b->count);
  }
  comparer.report();
}

}  // namespace benchaudit::suspicious
