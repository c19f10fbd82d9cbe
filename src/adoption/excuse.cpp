#include "adoption/excuse.h"

#include <fmt/core.h>

#include "util/text.h"

namespace benchaudit::adoption {
namespace {

constexpr std::size_t k_most_members_named = 3;

}  // namespace

bool can_be_set_aside(const Finding& finding) {
  return finding.rule != "input/audit-failed";
}

bool lists_its_members(const Finding& finding) {
  return finding.count == finding.others.size() + 1;
}

bool excuse_members(Finding& finding, std::string_view heading,
                    FunctionRef<bool(const GroupMember&)> is_excused) {
  std::vector<std::string> named;
  std::size_t left = 0;
  const auto judge = [&](const GroupMember& member) {
    if (is_excused(member) || ++left > k_most_members_named) return;
    named.push_back(fmt::format("{} (line {})", member.pointer, member.line));
  };
  judge({finding.pointer, finding.line, finding.fingerprint});
  for (const GroupMember& member : finding.others) judge(member);
  if (left > 0 && left <= finding.others.size()) {
    finding.message += fmt::format("; {}: {}", heading, join(named, ", "));
    if (left > named.size()) finding.message += fmt::format(" and {} more", left - named.size());
  }
  return left == 0;
}

std::size_t remove_excused(std::vector<Finding>& findings, FunctionRef<bool(Finding&)> is_excused) {
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    if (!can_be_set_aside(finding) || !is_excused(finding)) kept.push_back(std::move(finding));
  }
  findings.swap(kept);
  return kept.size() - findings.size();
}

}  // namespace benchaudit::adoption
