#include "adoption/waivers.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "adoption/excuse.h"
#include "claims/rule.h"
#include "util/path.h"

namespace benchaudit::adoption {
namespace {

bool waiver_covers(const WaiverUse& waiver, const Finding& finding, std::string_view pointer) {
  if (!selects(waiver.rule, finding.rule) || !is_within(pointer, waiver.pointer)) return false;
  // Otherwise the group could hold faults that the waiver was not written for.
  return lists_its_members(finding) ||
         std::all_of(finding.related.begin(), finding.related.end(),
                     [&](const std::string& related) { return is_within(related, waiver.pointer); });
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
  if (findings.empty()) return 0;
  std::vector<WaiverUse*> in_force;
  for (WaiverUse& waiver : waivers) {
    if (!waiver.expired && (waiver.path.empty() || matches_glob(waiver.path, root_path)))
      in_force.push_back(&waiver);
  }
  if (in_force.empty()) return 0;
  return remove_excused(findings, [&](Finding& finding) {
    std::set<WaiverUse*> used;
    return excuse_members(finding, "not waived", [&](const GroupMember& member) {
      const auto found = std::find_if(in_force.begin(), in_force.end(), [&](const WaiverUse* waiver) {
        return waiver_covers(*waiver, finding, member.pointer);
      });
      if (found == in_force.end()) return false;
      if (used.insert(*found).second) ++(*found)->findings;
      return true;
    });
  });
}

}  // namespace benchaudit::adoption
