// The steps of a comparison.
#pragma once

#include "checks/change/change.h"
#include "checks/change/measures.h"

namespace benchaudit::change {

/// One line of the table. A side is null for a result that was added or removed.
struct Pair {
  const Measure* before = nullptr;
  const Measure* after = nullptr;
  ResultChange result;

  /// For messages: "parse median_ms".
  std::string name() const;
};

/// Fills in the trends as if the conditions were the same.
std::vector<Pair> pair_measures(const Version* before, const std::vector<Measure>& old_measures,
                                const Version& after, const std::vector<Measure>& measures);

void report_regressions(Receipt& receipt, const std::vector<Pair>& pairs, const Ancestor& ancestor,
                        const std::vector<std::string>& differences);
void report_removed_cases(Receipt& receipt, const std::vector<Pair>& pairs);
void report_lost_samples(Receipt& receipt, const std::vector<Pair>& pairs);

/// Holds the new version to the relations of the old, and reports the claims that are no longer verified.
void check_proofs(const Version& before, const Version& after);
void report_removed_files(Receipt& receipt, const Receipt& before);
void check_replays(const Version& before, const Version& after);
void report_edited_programs(Receipt& receipt, const std::vector<std::string>& programs);
void report_edited_measurements(Receipt& receipt, const Receipt& before);
void report_dropped_disclosures(Receipt& receipt, const Receipt& before);

}  // namespace benchaudit::change
