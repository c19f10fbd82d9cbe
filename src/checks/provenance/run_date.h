// When a receipt says that its run took place.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checks/provenance/recorded_commits.h"

namespace benchaudit::provenance {

struct RunDate {
  Value claim;
  /// The latest moment that it can mean, in seconds since 1970: without a zone, that of the last zone on
  /// Earth.
  std::int64_t latest = 0;
};

struct TimeStamp {
  std::string_view text;
  Value place;  ///< The root, for one in the comments above a table.
};

/// The dates under keys that say when the run took place.
std::vector<RunDate> run_dates(const Receipt& receipt);
/// Every text that has the form of a date, whatever its key. A number is a date only by its key.
std::vector<TimeStamp> time_stamps(const Document& document);
/// Reports a run that is dated before the commit that it measured.
void check_run_dates(Receipt& receipt, const std::vector<RecordedCommit>& commits);

/// The latest moment that a date (ISO 8601, or as `date` and mail write it), or a count of seconds or
/// milliseconds since 1970, can mean.
std::optional<std::int64_t> latest_moment(std::string_view text);
/// "2024-05-01T12:00:00Z".
std::string utc_text(std::int64_t seconds);

}  // namespace benchaudit::provenance
