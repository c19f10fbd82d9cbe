#include "checks/provenance/run_date.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "checks/provenance/nearest.h"
#include "checks/provenance/words.h"
#include "claims/cases.h"
#include "util/text.h"

namespace benchaudit::provenance {
namespace {

const BuiltinRule k_before_commit({
    .id = "provenance/dated-before-commit",
    .severity = Severity::warning,
    .summary = "The run is dated before the commit that it measured",
    .explanation =
        "A receipt dated 1 May cannot have measured a commit made on 3 May: the id or the date was changed "
        "afterwards, or a clock was wrong. A date without a time or a zone gets the latest reading that it "
        "can have. Midnight stands for its whole day, and a round constant such as 1700000000 is no date.",
    .remedy = "Record the commit and the date in the run itself, and run again after a rebase.",
});

const Threshold k_clock_skew("clock_skew_seconds", 300,
                             "How far a run's date may lie before that of its commit");

const WordList k_run_date_words("provenance.run_date");
const WordList k_numeric_date_words("provenance.numeric_date");
const WordList k_other_date_words("provenance.other_date");

constexpr std::size_t k_longest_date = 40;
constexpr std::int64_t k_hour = 3600;
constexpr std::int64_t k_last_zone = 12 * k_hour;

/// Only the years 2001 to 2096, so that few other numbers pass for a date.
std::optional<std::int64_t> since_1970(double number) {
  for (const double per_second : {1.0, 1e3}) {
    if (number >= 1e9 * per_second && number < 4e9 * per_second)
      return static_cast<std::int64_t>(number / per_second);
  }
  return std::nullopt;
}

/// Output that must be the same on every run is stamped with a constant such as 1700000000.
bool is_fixed_epoch(const RunDate& date) {
  constexpr std::int64_t k_round = 10'000'000;
  return date.latest % k_round == 0;
}

/// What to add to a local time for UTC. `rest` is what follows the seconds.
std::int64_t zone_correction(std::string_view rest) {
  rest = trim(rest.substr(std::min(rest.find_first_not_of(".,0123456789"), rest.size())));
  if (rest == "Z" || rest == "UTC" || rest == "GMT") return 0;
  std::tm zone{};
  return strptime(std::string(rest).c_str(), "%z", &zone) != nullptr ? -zone.tm_gmtoff : k_last_zone;
}

}  // namespace

std::optional<std::int64_t> latest_moment(std::string_view text) {
  if (text.size() < 10 || text.size() > k_longest_date || std::none_of(text.begin(), text.end(), is_digit))
    return std::nullopt;
  if (const auto number = parse_number(text)) return since_1970(*number);
  struct Layout {
    const char* format;
    std::int64_t span;
  };
  static constexpr std::array<Layout, 12> k_layouts{{{"%Y-%m-%dT%H:%M:%S", 1},
                                                     {"%Y-%m-%d %H:%M:%S", 1},
                                                     {"%Y/%m/%d %H:%M:%S", 1},
                                                     {"%Y%m%dT%H%M%S", 1},
                                                     {"%Y%m%d_%H%M%S", 1},
                                                     {"%Y%m%d-%H%M%S", 1},
                                                     {"%a %b %d %H:%M:%S %Y", 1},
                                                     {"%a, %d %b %Y %H:%M:%S", 1},
                                                     {"%Y-%m-%dT%H:%M", 60},
                                                     {"%Y-%m-%d %H:%M", 60},
                                                     {"%Y-%m-%d", 24 * k_hour},
                                                     {"%Y/%m/%d", 24 * k_hour}}};
  const std::string terminated(text);
  for (const Layout& layout : k_layouts) {
    std::tm fields{};
    const char* rest = strptime(terminated.c_str(), layout.format, &fields);
    if (rest == nullptr || fields.tm_year < 70) continue;
    // A day that is written into a field for a time stamp gets midnight.
    const std::int64_t span = fields.tm_hour + fields.tm_min + fields.tm_sec == 0 ? 24 * k_hour : layout.span;
    return timegm(&fields) + span - 1 + (span > 60 ? k_last_zone : zone_correction(rest));
  }
  return std::nullopt;
}

std::string utc_text(std::int64_t seconds) {
  const std::time_t moment = seconds;
  std::tm fields{};
  std::array<char, 40> text{};
  if (gmtime_r(&moment, &fields) != nullptr)
    std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &fields);
  return text.data();
}

std::vector<RunDate> run_dates(const Receipt& receipt) {
  const auto is_other = [](const Name& key) {
    return key.has(k_other_date_words) || key.has(k_foreign_words);
  };
  std::vector<RunDate> dates;
  for (const Value value :
       receipt.members([&](const Name& key) { return key.has(k_run_date_words) && !is_other(key); })) {
    // Under `time` or `created`, a large number is more often a duration or a count.
    const bool may_be_number = receipt.name(value).has(k_numeric_date_words);
    if ((value.is_number() && !may_be_number) || is_other(receipt.name(value.parent()))) continue;
    if (const auto latest = latest_moment(value.text())) dates.push_back({value, *latest});
  }
  return dates;
}

std::vector<TimeStamp> time_stamps(const Document& document) {
  std::vector<TimeStamp> stamps;
  const auto consider = [&](std::string_view text, Value place) {
    if (latest_moment(text) && !parse_number(text)) stamps.push_back({text, place});
  };
  for (NodeId id = 0; id < document.node_count(); ++id) {
    if (const Value value = document.value(id); value.is_string()) consider(value.text(), value);
  }
  for (std::string_view rest = document.text(); rest.starts_with('#');) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    for (std::size_t at = 1; at < line.size(); ++at) {
      if (contains(" =", line.substr(at - 1, 1))) consider(line.substr(at, k_longest_date), document.root());
    }
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return stamps;
}

void check_run_dates(Receipt& receipt, const std::vector<RecordedCommit>& commits) {
  const std::vector<RunDate> dates = run_dates(receipt);
  const Nearest<RunDate> nearest_dates(dates);
  for (const RecordedCommit& commit : commits) {
    if (commit.found == nullptr) continue;
    const bool is_baseline = is_under(receipt, commit.claim, k_baseline_words);
    const RunDate* last = nullptr;
    for (const RunDate* date : nearest_dates.to(commit.claim)) {
      if (!is_baseline && is_under(receipt, date->claim, k_baseline_words)) continue;
      // An export states the commit that it was made at, and the dates of the runs that it gathers.
      if (enclosing_item(date->claim) && !enclosing_item(commit.claim)) continue;
      if (last == nullptr || date->latest > last->latest) last = date;
    }
    const std::int64_t made = std::min(commit.found->authored, commit.found->committed);
    if (last == nullptr || is_fixed_epoch(*last) ||
        static_cast<double>(made) - static_cast<double>(last->latest) <= receipt.settings[k_clock_skew])
      continue;
    receipt.ledger.report(
        k_before_commit, last->claim,
        {.message = fmt::format("the run is dated {}, before its commit {} was made on {}",
                                last->claim.text(), commit.found->id.brief(), utc_text(made)),
         .stated = scalar_of(last->claim),
         .computed = utc_text(made),
         .related = {commit.claim},
         .cause = commit.hex});
  }
}

}  // namespace benchaudit::provenance
