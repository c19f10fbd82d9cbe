// What waivers and baselines share: both excuse a grouped finding member by member.
#pragma once

#include <string>
#include <vector>

#include "benchaudit/report.h"
#include "util/function_ref.h"

namespace benchaudit::adoption {

/// False for the finding that says the audit did not finish: nothing may turn that into a pass.
bool can_be_set_aside(const Finding& finding);

/// Whether `others` names the whole group. If not, its members are among `related`, mixed with evidence.
bool lists_its_members(const Finding& finding);

/// Whether `is_excused` holds for the finding's own place and each of its `others`. If it holds for only
/// some, the message gains `heading` and the rest, since the finding may well point at an excused one.
bool excuse_members(Finding& finding, std::string_view heading,
                    FunctionRef<bool(const GroupMember&)> is_excused);

/// Returns how many were removed.
std::size_t remove_excused(std::vector<Finding>& findings, FunctionRef<bool(Finding&)> is_excused);

}  // namespace benchaudit::adoption
