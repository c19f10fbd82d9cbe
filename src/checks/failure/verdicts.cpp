#include "checks/failure/verdicts.h"

#include <algorithm>
#include <cmath>

#include "checks/failure/words.h"
#include "claims/cases.h"
#include "claims/phrases.h"

namespace benchaudit::failure {
namespace {

constexpr std::size_t k_most_rows_asked = 16;
constexpr std::size_t k_longest_verdict = 40;

bool has_error_text(const Receipt& receipt, Value record) {
  return static_cast<bool>(Fields(record).find([&](Value field) {
    return field.is_string() && !field.text().empty() && receipt.name(field).starts_with(words::k_errored) &&
           !is_phrase(field.text(), "failure.no_error");
  }));
}

/// Where a model has answered, an error is what its answer did when it was tried.
bool has_prediction(const Receipt& receipt, Value record) {
  return static_cast<bool>(Fields(record).find([&](Value field) {
    return field.is_string() && !field.text().empty() &&
           has_word(receipt.name(field).words, "word.prediction");
  }));
}

bool has_rate(const Receipt& receipt, Value record) {
  return static_cast<bool>(Fields(record).find([&](Value field) {
    return field.number() > 0 && receipt.name(field).unit.dimension == Dimension::rate;
  }));
}

/// A suite that counts its passes has run.
bool counts_passes(const Receipt& receipt, Value record) {
  return static_cast<bool>(Fields(record).find(
      [&](Value field) { return field.is_integer() && receipt.name(field).has(words::k_passed); }));
}

/// "failed" is a verdict where the other rows say "passed", and a crash where they say "ok".
bool is_judging_status(const Receipt& receipt, Value status) {
  const Name& text = receipt.name(status.text().substr(0, k_longest_verdict));
  // A harness that withholds the time of a wrong output has lost that case.
  if (text.starts_with(words::k_wrong_answer))
    return result_of(receipt, status.parent()) || is_scored(receipt, status.parent());
  if (is_phrase(status.text(), "word.verdict") || has_word(text.words, "word.judged")) return true;
  if (text.is(words::k_failed) && counts_passes(receipt, status.parent())) return true;
  // An answer may be graded "invalid".
  if (text.is(words::k_bad_status) && is_task(receipt, status.parent()))
    return !has_error_text(receipt, status.parent());
  const Value rows = status.parent().parent();
  for (std::size_t i = 0; text.is(words::k_failed) && i < std::min(rows.size(), k_most_rows_asked); ++i) {
    if (is_phrase(rows.at(i).member(status.key_id()).text(), "word.judgement")) return true;
  }
  return false;
}

bool is_result(const Receipt& receipt, Value field, bool with_single_times) {
  const Name& key = receipt.name(field);
  if (!(field.number() > 0) || !std::isfinite(field.number()) || key.has(words::k_overhead)) return false;
  // A run that failed may still describe itself, as by `mean_entropy`.
  if ((key.statistic == Statistic::mean || key.statistic == Statistic::median) &&
      (key.subject.empty() || receipt.is_time(field)))
    return true;
  return key.unit.dimension == Dimension::rate || key.has(words::k_score) ||
         // A bare `time` is how long a test took, however it ended.
         (with_single_times && key.statistic == Statistic::none && key.unit.dimension == Dimension::time);
}

}  // namespace

bool is_verdict(const Receipt& receipt, const Outcome& outcome) {
  if (!is_failure(outcome.ending)) return false;
  // A task that met a rate limit was never tried, however it is scored. One whose answer was timed was.
  const std::string_view reason = reason_of(receipt, outcome.record);
  if (has_phrase(reason, "failure.mishap") &&
      !(is_task(receipt, outcome.record) && has_rate(receipt, outcome.record)))
    return false;
  if (is_gate(receipt, outcome.record) || has_prediction(receipt, outcome.record)) return true;
  const Name& key = receipt.name(outcome.field);
  const bool is_status = key.ends_with(words::k_status) && outcome.field.is_string();
  if (key.has(words::k_passed) || has_word(key.words, "word.judgement") ||
      (is_status && is_judging_status(receipt, outcome.field)))
    return !has_error_text(receipt, outcome.record) || is_scored(receipt, outcome.record);
  if (!outcome.field.is_false() || has_error_text(receipt, outcome.record)) return false;
  // `success: false` is a task that was not solved, or an optimiser that used up its steps and says so.
  return !has_phrase(reason, "failure.crash") &&
         (is_task(receipt, outcome.record) || counts_passes(receipt, outcome.record) ||
          (!outcome.record.parent() && !reason.empty()));
}

bool lists_verdicts(const Receipt& receipt, const FailureList& list) {
  if (!is_failure(list.tally.ending) || list.entries.empty()) return false;
  if (has_phrase(list.entries[0].text(), "failure.crash")) return false;
  // Unless a list says that it holds cases, what failed may be anything that was judged.
  const bool of_other_things =
      !list.tally.plain && list.tally.noun.empty() && list.tally.ending == Ending::failed;
  return of_other_things || is_gate(receipt, list.list) || counts_verdicts(receipt, list.list);
}

bool counts_verdicts(const Receipt& receipt, Value counter) {
  const Name& key = receipt.name(counter);
  return has_word(key.words, "word.judged") || is_phrase(counter.key(), "word.verdict") ||
         (has_word(key.words, "word.failing") && Fields(counter.parent()).find([&](Value field) {
           return receipt.name(field).has(words::k_passed) && !field.is_true();
         }));
}

bool is_task(const Receipt& receipt, Value record) {
  return static_cast<bool>(Fields(record).find([&](Value field) {
    return receipt.name(field).has(words::k_answer) ||
           (field.is_string() && is_phrase(field.key(), "word.gave_answer"));
  }));
}

bool is_scored(const Receipt& receipt, Value record) {
  const auto is_score = [&](Value field) {
    return field.is_number() && receipt.name(field).has(words::k_grade);
  };
  return is_task(receipt, record) || Fields(record.parent().parent()).find(is_score);
}

bool is_judged_failed(const Receipt& receipt, Value value) {
  const auto denies = [&](Value field) {
    return field.is_false() &&
           (field.parent() == value.parent() ? receipt.name(field).ends_with(words::k_passed) ||
                                                   receipt.name(field).is(words::k_correctness)

                                             : receipt.name(field).is(words::k_passed));
  };
  for (Value record = value.parent(); record; record = record.parent()) {
    if (Fields(record).find(denies)) return true;
  }
  return false;
}

std::string_view reason_of(const Receipt& receipt, Value record) {
  const auto is_reason = [&](Value field) {
    const Name& key = receipt.name(field);
    if (!field.is_string() || field.text().empty() || key.words.empty()) return false;
    // `error_type` gives a reason, and neither `job_type` nor the `kind` of the whole receipt does.
    if (is_phrase(key.words.back(), "word.kind"))
      return key.words.size() > 1 ? ending_named(key) > Ending::succeeded
                                  : static_cast<bool>(field.parent().parent());
    return key.ends_with(words::k_error_text) || key.starts_with(words::k_errored) ||
           key.is(words::k_skipped);
  };
  if (!record.is_object()) return record.text();
  if (const Value reason = Fields(record).find(is_reason)) return reason.text();
  // As in `error.message`, or in `metrics.failure_reason`.
  for (const Value block : Fields(record)) {
    const bool is_error = receipt.name(block).is(words::k_errored);
    const Value reason = Fields(block).find([&](Value field) {
      return is_reason(field) && (is_error || is_failure(ending_named(receipt.name(field))));
    });
    if (reason) return reason.text();
  }
  // A status may say more than how the case ended, as "Restoration_Failed" does.
  const auto tells_more = [&](const std::string& word) {
    const Name& part = receipt.name(word);
    return word.size() > 3 && ending_named(part) == Ending::unknown && !part.is(words::k_case) &&
           !part.is(words::k_bad_status);
  };
  return Fields(record)
      .find([&](Value field) {
        if (!field.is_string() || !receipt.name(field).is(words::k_status)) return false;
        const Name& status = receipt.name(field.text().substr(0, k_longest_verdict));
        return status.words.size() > 1 && !status.starts_with(words::k_wrong_answer) &&
               std::ranges::any_of(status.words, tells_more);
      })
      .text();
}

bool is_accident(std::string_view reason) {
  return has_phrase(reason, "failure.crash") || has_phrase(reason, "failure.mishap") ||
         has_phrase(reason, "failure.bug");
}

Value result_of(const Receipt& receipt, Value row, bool with_single_times) {
  if (row.is_number()) return row.number() > 0 ? row : Value();
  // A single time further down is that of a step which did finish.
  const auto counts = [&](Value field) {
    return is_result(receipt, field, with_single_times && field.parent() == row);
  };
  for (const Value field : Fields(row)) {
    if (counts(field)) return field;
    // The baseline beside a case that failed has still run.
    const Name& key = receipt.name(field);
    if (key.has(words::k_overhead) || key.ends_with(words::k_setting) || has_word(key.words, "word.baseline"))
      continue;
    if (const Value inner = Fields(field).find(counts)) return inner;
  }
  return {};
}

}  // namespace benchaudit::failure
