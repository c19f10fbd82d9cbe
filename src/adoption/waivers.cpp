#include "adoption/waivers.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "adoption/baseline.h"
#include "claims/rule.h"
#include "util/path.h"

namespace benchaudit::adoption {
namespace {

bool waiver_covers(const WaiverUse& waiver, std::string_view root_path, const Finding& finding) {
  if (waiver.expired || !selects(waiver.rule, finding.rule)) return false;
  if (!waiver.path.empty() && !matches_glob(waiver.path, root_path)) return false;
  const auto covered = [&](const std::string& pointer) { return is_within(pointer, waiver.pointer); };
  // A group may hold faults that the waiver was not written for.
  return covered(finding.pointer) &&
         (finding.count == 1 || std::all_of(finding.related.begin(), finding.related.end(), covered));
}

}  // namespace

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  gmtime_r(&now, &utc);
  return fmt::format("{:04}-{:02}-{:02}", utc.tm_year + 1900, utc.tm_mon + 1, utc.tm_mday);
}

std::vector<WaiverUse> open_waivers(const std::vector<Waiver>& waivers, std::string_view day) {
  std::vector<WaiverUse> uses;
  uses.reserve(waivers.size());
  for (const Waiver& waiver : waivers) {
    const bool expired = !waiver.expires.empty() && waiver.expires < day;
    uses.push_back({waiver.rule, waiver.path, waiver.pointer, waiver.reason, waiver.expires, expired});
  }
  return uses;
}

std::size_t apply_waivers(std::vector<WaiverUse>& waivers, std::string_view root_path,
                          std::vector<Finding>& findings) {
  return std::erase_if(findings, [&](const Finding& finding) {
    if (!can_be_set_aside(finding)) return false;
    for (WaiverUse& waiver : waivers) {
      if (!waiver_covers(waiver, root_path, finding)) continue;
      ++waiver.findings;
      return true;
    }
    return false;
  });
}

}  // namespace benchaudit::adoption
