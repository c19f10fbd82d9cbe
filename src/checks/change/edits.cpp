// Measurements that are edited without a new run, and disclosures that are dropped. Both ids are older than
// the family.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "checks/change/parts.h"
#include "checks/manifest/origin.h"
#include "checks/provenance/inquiry.h"
#include "checks/provenance/run_date.h"
#include "checks/provenance/value_changes.h"
#include "claims/run.h"
#include "util/text.h"

namespace benchaudit::change {
namespace {

using provenance::ValueChange;

const BuiltinRule k_edited({
    .id = "provenance/edited-measurements",
    .severity = Severity::warning,
    .summary = "A change edits measurements but not the date or the commit",
    .explanation =
        R"(Under `--changed`: a new run has a new date or commit. If `"median_ms": 12` becomes `9` and both stay as they were, the numbers were edited by hand or copied in, however well they agree with each other. A receipt that records neither counts as run again if nearly all values of each edited quantity are new. Added rows, added fields and new formatting are not edits.)",
    .remedy =
        "Run the benchmark again and commit its output whole, with the date and the commit that it records.",
});

const BuiltinRule k_dropped({
    .id = "provenance/dropped-disclosure",
    .severity = Severity::warning,
    .summary = "A change drops failures or limitations from a receipt",
    .explanation =
        R"(Under `--changed`: `"failures": ["large: timeout"]` becomes `[]`, or a limitation is gone. The cause may have been fixed, but the receipt now looks better than it did, and a reviewer should know. A limitation that keeps half of its words counts as reworded.)",
    .remedy = "Keep the disclosure, or say in the change why it no longer holds.",
});

const WordList k_bookkeeping_words("provenance.bookkeeping");

bool holds_measurement(const Receipt& receipt, Value value) {
  if (receipt.name(value).has(k_bookkeeping_words)) return false;
  for (const Value child : value) {
    if (holds_measurement(receipt, child)) return true;
  }
  return value.is_number();
}

bool edits_measurement(const Receipt& receipt, const ValueChange& change) {
  if (change.before) return holds_measurement(receipt, change.before);
  return change.after.is_number() && change.after.parent().is_array();
}

/// The commits and dates that a version records, by their text.
using Stamps = std::map<std::string, Value>;

Stamps stamps_of(const Receipt& receipt) {
  Stamps stamps;
  for (const auto& commit : provenance::recorded_commits(receipt)) stamps.emplace(commit.hex, commit.claim);
  for (const auto& date : provenance::run_dates(receipt)) stamps.emplace(date.claim.text(), date.claim);
  for (const auto& stamp : provenance::time_stamps(receipt.document)) stamps.emplace(stamp.text, stamp.place);
  // A raw file leaves its date to its run's description, or to its folder's name.
  const RunContext run = context_of(receipt);
  for (const std::string& stamp : {run.date, run.commit}) {
    if (!stamp.empty()) stamps.emplace(stamp, Value());
  }
  return stamps;
}

bool has_text_missing_from(const Stamps& stamps, const Stamps& others) {
  return std::any_of(stamps.begin(), stamps.end(),
                     [&](const auto& stamp) { return !others.contains(stamp.first); });
}

/// Whether nearly every value under the edited keys is new, as after a run. An edit by hand picks a few.
bool looks_measured_anew(const Document& document, const std::vector<ValueChange>& edits) {
  constexpr std::size_t k_fewest_new_values = 2;
  constexpr double k_least_new_share = 0.75;
  std::set<KeyId> keys;
  std::size_t new_values = 0;
  for (const auto& [was, is] : edits) {
    if (!was.is_number() || !is.is_number()) continue;
    keys.insert((is.parent().is_array() ? is.parent() : is).key_id());
    ++new_values;
  }
  std::size_t values = 0;
  for (const KeyId key : keys) {
    for (const NodeId id : document.members(key))
      values += std::max<std::size_t>(document.value(id).size(), 1);
  }
  return new_values >= k_fewest_new_values &&
         static_cast<double>(new_values) >= k_least_new_share * static_cast<double>(values);
}

/// One line of `Facts::failures` may stand for many.
std::size_t count_failures(const Receipt& version) {
  std::size_t failures = 0;
  for (const Ledger::Entry& entry : version.ledger.findings()) {
    if (family_of(entry.rule->id) == "failure" && entry.severity() == Severity::warning &&
        entry.rule->effect == Verdict::incomplete)
      failures = std::max(failures, entry.detail.count);
  }
  return std::max(failures, version.facts.failures.size());
}

std::vector<std::string_view> limitations_of(const Facts& facts) {
  std::vector<std::string_view> texts(facts.limitations_beside.begin(), facts.limitations_beside.end());
  texts.reserve(texts.size() + facts.limitations.size());
  for (const Value limitation : facts.limitations) texts.push_back(limitation.text());
  return texts;
}

}  // namespace

void report_edited_measurements(Receipt& receipt, const Receipt& before) {
  const Stamps old_stamps = stamps_of(before);
  const Stamps stamps = stamps_of(receipt);
  if (has_text_missing_from(stamps, old_stamps) &&
      (old_stamps.empty() || has_text_missing_from(old_stamps, stamps)))
    return;
  std::vector<ValueChange> edits = provenance::value_changes(before.root(), receipt.root());
  // A new digest for an artifact is an edit of what that file records.
  std::set<NodeId> artifacts;
  for (const Pin& pin : receipt.facts.pins) {
    if (pin.is_artifact && !provenance::is_input(receipt, pin)) artifacts.insert(pin.claim.id());
  }
  std::erase_if(edits, [&](const ValueChange& change) {
    return !edits_measurement(receipt, change) && !(change.before && artifacts.contains(change.after.id()));
  });
  if (edits.empty() || manifest::origin_of(receipt) != manifest::Origin::receipt) return;
  const auto is_own = [](const auto& stamp) { return static_cast<bool>(stamp.second); };
  if (std::ranges::none_of(old_stamps, is_own) && looks_measured_anew(receipt.document, edits)) return;
  const auto replaced = std::find_if(edits.begin(), edits.end(),
                                     [](const ValueChange& change) { return change.before && change.after; });
  const auto [was, is] = replaced != edits.end() ? *replaced : edits.front();
  const auto shown = [](Value value) { return value ? show(value) : "nothing"; };
  Detail detail{.message = fmt::format(
                    "this change edits {} ({} from {} to {}), but {}", counted(edits.size(), "measurement"),
                    clip((is ? is : was).pointer(), 80), shown(was), shown(is),
                    stamps.empty() ? "no date or commit shows a new run" : "not the recorded date or commit"),
                .stated = scalar_of(is),
                .computed = scalar_of(was),
                .count = edits.size()};
  for (const auto& [text, stamp] : stamps) detail.related.push_back(stamp);
  for (const ValueChange& edit : edits) {
    if (edit.after && edit.after != is) detail.related.push_back(edit.after);
  }
  receipt.ledger.report(k_edited, is ? is : receipt.root(), std::move(detail));
}

void report_dropped_disclosures(Receipt& receipt, const Receipt& before) {
  const std::size_t old_failures = count_failures(before);
  const std::size_t failures = count_failures(receipt);
  if (failures < old_failures && !before.facts.failures.empty()) {
    const auto& lines = before.facts.failures;
    const auto& kept = receipt.facts.failures;
    const auto gone = std::find_if(lines.begin(), lines.end(), [&](const std::string& line) {
      return std::find(kept.begin(), kept.end(), line) == kept.end();
    });
    receipt.ledger.report(k_dropped, receipt.root(),
                          {.message = fmt::format("this change drops {} of {}{}", old_failures - failures,
                                                  counted(old_failures, "failure"),
                                                  gone != lines.end() ? ": " + clip(*gone, 160) : ""),
                           .stated = static_cast<double>(failures),
                           .computed = static_cast<double>(old_failures)});
  }
  std::set<std::string> kept_words;
  for (const std::string_view limitation : limitations_of(receipt.facts)) {
    for (std::string& word : split_words(limitation)) kept_words.insert(std::move(word));
  }
  for (const std::string_view limitation : limitations_of(before.facts)) {
    const std::vector<std::string> words = split_words(limitation);
    const auto kept = std::count_if(words.begin(), words.end(),
                                    [&](const std::string& word) { return kept_words.contains(word); });
    if (2 * static_cast<std::size_t>(kept) >= words.size()) continue;
    receipt.ledger.report(
        k_dropped, receipt.root(),
        {.message = fmt::format("this change drops the limitation \"{}\"", clip(limitation, 160))});
  }
}

}  // namespace benchaudit::change
