#include "checks/change/change.h"

#include <fmt/core.h>

#include <algorithm>

#include "checks/change/conditions.h"
#include "checks/change/parts.h"
#include "util/text.h"

namespace benchaudit::change {
namespace {

const BuiltinRule k_deleted({
    .id = "change/deleted-receipt",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A change deletes a receipt that had failures",
    .explanation =
        R"(Under `--changed`: a receipt with `"failures": ["merge: timeout"]` is deleted, and no like receipt takes its place. The results that remain look better than the benchmark went. A receipt that is renamed is compared with its earlier self.)",
    .remedy = "Keep the receipt, or replace it by a new run of the same cases.",
});

const BuiltinRule k_stale_results({
    .id = "change/stale-results",
    .severity = Severity::warning,
    .summary = "A change edits benchmarked code, and brings no new results",
    .explanation =
        R"(Under `--changed`: a `[[results]]` table ties `path = "bench/parse/**"` to `sources = ["src/parse/**"]`. The change edits `src/parse/lexer.c`, and neither adds a receipt there nor gives one new numbers. It is reported once, on the last receipt by name.)",
    .remedy = "Run the benchmark again, and commit its output with the change.",
});

void report_stale_results(Receipt& receipt, const std::vector<std::string>& sources) {
  if (sources.empty()) return;
  const std::string others = sources.size() > 1 ? " and " + counted(sources.size() - 1, "more file") : "";
  receipt.ledger.report(
      k_stale_results, receipt.root(),
      {.message = fmt::format("this change edits {}{}, which these results measure, but brings no new run",
                              clip(sources.front(), 160), others)});
}

/// A harness's own declarations are used only if both versions have some, so that the two are read alike.
std::pair<std::vector<Measure>, std::vector<Measure>> measures_of(const Version* before,
                                                                  const Version& after) {
  std::vector<Measure> measures = declared_measures(after, before);
  std::vector<Measure> old_measures =
      before != nullptr ? declared_measures(*before, &after) : std::vector<Measure>();
  if (!measures.empty() && (before == nullptr || !old_measures.empty()))
    return {std::move(old_measures), std::move(measures)};
  return {before != nullptr ? conventional_measures(*before) : std::vector<Measure>(),
          conventional_measures(after)};
}

ReceiptChange list_as_new(Receipt& receipt) {
  Version version(receipt);
  assign_addresses(nullptr, version);
  ReceiptChange change{.descent = Descent::added};
  const std::vector<Measure> measures = measures_of(nullptr, version).second;
  for (Pair& pair : pair_measures(nullptr, {}, version, measures))
    change.results.push_back(std::move(pair.result));
  return change;
}

std::optional<ReceiptChange> compare_versions(Receipt& receipt, Receipt& earlier, const Ancestor& ancestor) {
  Version before(earlier);
  Version after(receipt);
  assign_addresses(&before, after);
  const auto [old_measures, measures] = measures_of(&before, after);
  std::vector<Pair> pairs = pair_measures(&before, old_measures, after, measures);
  if (ancestor.descent == Descent::follows) {
    // Nothing is removed while the earlier receipt stays, and one with no case in common is no guide.
    std::erase_if(pairs, [](const Pair& pair) { return pair.after == nullptr; });
    const auto is_shared = [&](const Pair& pair) {
      return pair.before != nullptr && (ancestor.is_same_benchmark || !pair.result.case_name.empty());
    };
    if (std::ranges::none_of(pairs, is_shared)) return list_as_new(receipt);
  } else {
    report_removed_cases(receipt, pairs);
    report_lost_samples(receipt, pairs);
    check_proofs(before, after);
    check_replays(before, after);
  }
  ReceiptChange change{ancestor.descent, ancestor.path, differing_conditions(before, after)};
  report_regressions(receipt, pairs, ancestor, change.differences);
  const auto is_as_it_was = [](const Pair& pair) {
    return pair.result.before == pair.result.after && pair.result.samples_before == pair.result.samples_after;
  };
  if (ancestor.descent == Descent::edited && change.differences.empty() &&
      std::ranges::all_of(pairs, is_as_it_was))
    return std::nullopt;
  for (Pair& pair : pairs) {
    const bool has_moved =
        pair.before != nullptr && pair.after != nullptr && pair.result.trend != Trend::same;
    if (has_moved && !change.differences.empty()) pair.result.trend = Trend::changed;
    change.results.push_back(std::move(pair.result));
  }
  return change;
}

}  // namespace

std::optional<ReceiptChange> compare(Receipt& receipt, Receipt* before, const Ancestor& ancestor,
                                     const Context& context) {
  report_stale_results(receipt, context.edited_sources);
  report_edited_programs(receipt, context.edited_programs);
  const bool has_base = before != nullptr && before->root();
  if (has_base && ancestor.descent != Descent::follows) {
    report_edited_measurements(receipt, *before);
    report_dropped_disclosures(receipt, *before);
    report_removed_files(receipt, *before);
  }
  if (!receipt.facts.relations) return std::nullopt;
  return has_base && before->facts.relations ? compare_versions(receipt, *before, ancestor)
                                             : list_as_new(receipt);
}

std::optional<ReceiptChange> check_deletion(Receipt& deleted) {
  const std::vector<std::string>& failures = deleted.facts.failures;
  if (failures.empty()) return std::nullopt;
  ReceiptChange change = deleted.facts.relations ? list_as_new(deleted) : ReceiptChange();
  change.descent = Descent::deleted;
  change.base_path = deleted.path;
  for (ResultChange& result : change.results) {
    std::swap(result.before, result.after);
    std::swap(result.samples_before, result.samples_after);
    result.trend = Trend::removed;
  }
  deleted.ledger = Ledger(deleted.document);
  deleted.ledger.report(
      k_deleted, deleted.root(),
      {.message = fmt::format("this change deletes the receipt, which had {}: {}",
                              counted(failures.size(), "failure"), clip(failures.front(), 160))});
  return change;
}

}  // namespace benchaudit::change
