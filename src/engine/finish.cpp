#include "engine/finish.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "adoption/policy.h"
#include "adoption/waivers.h"
#include "checks/suspicious/suspicious.h"
#include "engine/verdict.h"
#include "report/baseline_file.h"
#include "source/archive.h"
#include "util/text.h"

namespace benchaudit::engine {
namespace {

RuleInfo rule_info(const Rule& rule) {
  return {std::string(rule.id), rule.severity, std::string(rule.summary), std::string(rule.explanation),
          std::string(rule.remedy)};
}

const Rule* find_rule(std::string_view id, const std::vector<Workspace>& workspaces) {
  if (const Rule* builtin = find_builtin_rule(id)) return builtin;
  for (const Workspace& workspace : workspaces) {
    for (const Rule* rule : workspace.auditor->rules()) {
      if (rule->id == id) return rule;
    }
  }
  return nullptr;
}

void describe_rules(Report& report, const std::vector<Workspace>& workspaces) {
  std::set<std::string_view> ids;
  for (const ReceiptReport& receipt : report.receipts) {
    for (const Finding& finding : receipt.findings) ids.insert(finding.rule);
  }
  for (const std::string_view id : ids) {
    const Rule* rule = find_rule(id, workspaces);
    add_rule(report, rule != nullptr ? rule_info(*rule) : RuleInfo{std::string(id)});
  }
}

/// Puts the archive's own path before that of a member, so that like-named members of two archives differ.
void root_archive_members(Report& report, const Workspace& workspace) {
  for (const std::string& archive : workspace.paths) {
    if (!is_archive_name(archive)) continue;
    const std::string shown = workspace.source->display(archive);
    auto member = std::partition_point(report.receipts.begin(), report.receipts.end(),
                                       [&](const ReceiptReport& receipt) { return receipt.path < shown; });
    for (; member != report.receipts.end() && member->path.starts_with(shown); ++member) {
      member->root_path = archive + member->path.substr(shown.size());
    }
  }
}

std::vector<adoption::Policy> open_policies(const std::vector<Workspace>& workspaces) {
  std::vector<adoption::Policy> policies;
  std::map<std::string_view, std::shared_ptr<const adoption::Baseline>> parsed;
  for (const Workspace& workspace : workspaces) {
    const Settings& settings = workspace.auditor->settings();
    adoption::Policy& policy = policies.emplace_back();
    policy.settings = {
        .select = settings.select, .ignore = settings.ignore, .severities = settings.severities};
    if (!settings.waivers.empty())
      policy.waivers = adoption::open_waivers(settings.waivers, adoption::today());
    if (!workspace.baseline) continue;
    auto& baseline = parsed[*workspace.baseline];
    if (!baseline) {
      baseline = std::make_shared<adoption::Baseline>(
          report::parse_baseline(*workspace.baseline, workspace.baseline_name));
    }
    policy.baseline = baseline;
  }
  return policies;
}

/// A hash of what was asked for. It leaves out where the root is, which differs from machine to machine.
std::string audit_id(const std::vector<Workspace>& workspaces) {
  std::uint64_t hash = stable_hash(version());
  const auto add = [&](std::string_view part) { hash = stable_hash("\n", stable_hash(part, hash)); };
  for (const Workspace& workspace : workspaces) {
    const Settings& settings = workspace.auditor->settings();
    for (const auto* list : {&workspace.paths, &workspace.changed, &settings.select, &settings.ignore,
                             &settings.include, &settings.exclude}) {
      add(join(*list, "\t"));
    }
    add(workspace.source->display(""));
    add(workspace.baseline.value_or(""));
    add(settings.public_key_pem);
    add(fmt::format("{} {} {} {} {}", settings.builtin_packs, settings.replay, settings.allow_exec,
                    settings.keep_claims, settings.require_limitations));
    for (const Rule* rule : workspace.auditor->rules()) add(rule->id);
    for (const auto& [rule, severity] : settings.severities) add(rule + std::string(to_string(severity)));
    for (const auto& [threshold, value] : settings.thresholds)
      add(fmt::format("{}={}", threshold->name, value));
    for (const Waiver& waiver : settings.waivers) {
      add(join({waiver.rule, waiver.path, waiver.pointer, waiver.reason, waiver.expires}, "\t"));
    }
  }
  return fmt::format("{:016x}", hash);
}

/// A shard's report carries only the part of each baseline that is about its own receipts.
void narrow_baselines(const Report& report, Handover& handover) {
  std::vector<adoption::Baseline> narrowed(handover.policies.size());
  for (std::size_t i = 0; i < report.receipts.size(); ++i) {
    const auto& baseline = handover.policies[handover.owners[i]].baseline;
    if (!baseline) continue;
    const auto known = adoption::find_receipt(*baseline, report.receipts[i]);
    if (known != baseline->end()) narrowed[handover.owners[i]].insert(*known);
  }
  for (std::size_t p = 0; p < narrowed.size(); ++p) {
    handover.policies[p].baseline = std::make_shared<adoption::Baseline>(std::move(narrowed[p]));
  }
}

void list_waivers(Report& report, const Handover& handover) {
  report.waivers.clear();
  for (const adoption::Policy& policy : handover.policies) {
    report.waivers.insert(report.waivers.end(), policy.waivers.begin(), policy.waivers.end());
  }
}

constexpr std::string_view k_unchecked_id = "input/unchecked";

void sort_findings(ReceiptReport& receipt) {
  std::stable_sort(receipt.findings.begin(), receipt.findings.end(), [](const Finding& a, const Finding& b) {
    return std::tie(b.severity, a.line, a.column) < std::tie(a.severity, b.line, b.column);
  });
}

/// Returns whether the receipt has the finding.
bool grade_unchecked(ReceiptReport& receipt, const Settings& settings, Severity severity) {
  const auto found = std::ranges::find(receipt.findings, k_unchecked_id, &Finding::rule);
  if (found == receipt.findings.end()) return false;
  found->severity = configured_severity(settings, k_unchecked_id, severity).value_or(severity);
  sort_findings(receipt);
  return true;
}

/// That nothing could be verified matters of a file that the user asked about, or has just changed.
void grade_unchecked(ReceiptReport& receipt, const Workspace& workspace) {
  const Settings& settings = workspace.auditor->settings();
  if (std::ranges::count(workspace.paths, receipt.root_path) > 0) {
    grade_unchecked(receipt, settings, Severity::warning);
  } else if (!workspace.merge_base) {
    grade_unchecked(receipt, settings, Severity::note);
  }
}

/// An audit that verifies nothing must not pass in silence. It is said once.
void flag_empty_audit(Report& report, const Handover& handover) {
  const auto checked = [](const ReceiptReport& receipt) {
    return receipt.claims.verified + receipt.claims.refuted + receipt.baselined > 0;
  };
  if (handover.changed_only || std::ranges::any_of(report.receipts, checked)) return;
  for (std::size_t i = 0; i < report.receipts.size(); ++i) {
    if (grade_unchecked(report.receipts[i], handover.policies[handover.owners[i]].settings,
                        Severity::warning))
      return;
  }
}

void add_late_findings(Report& report, ReceiptReport& receipt, adoption::Policy& policy,
                       std::vector<Finding> found) {
  std::vector<Finding> enabled;
  for (Finding& finding : found) {
    const auto severity = configured_severity(policy.settings, finding.rule, finding.severity);
    if (!severity) continue;
    const Rule* rule = find_builtin_rule(finding.rule);
    receipt.verdict =
        std::min(receipt.verdict, verdict_of(rule != nullptr ? *rule : Rule(), finding.severity));
    finding.severity = *severity;
    enabled.push_back(std::move(finding));
  }
  adoption::set_aside(policy, receipt, enabled);
  for (Finding& finding : enabled) {
    const Rule* rule = find_builtin_rule(finding.rule);
    add_rule(report, rule != nullptr ? rule_info(*rule) : RuleInfo{finding.rule});
    receipt.findings.push_back(std::move(finding));
  }
  sort_findings(receipt);
}

}  // namespace

void finish(Report& report, const std::vector<Workspace>& workspaces,
            const std::vector<std::size_t>& owners) {
  Handover handover{.policies = open_policies(workspaces), .owners = owners};
  handover.changed_only = std::any_of(workspaces.begin(), workspaces.end(), [](const Workspace& workspace) {
    return workspace.merge_base != nullptr;
  });
  for (const Workspace& workspace : workspaces) root_archive_members(report, workspace);
  for (std::size_t i = 0; i < report.receipts.size(); ++i) {
    grade_unchecked(report.receipts[i], workspaces[owners[i]]);
    adoption::set_aside(handover.policies[owners[i]], report.receipts[i], report.receipts[i].findings);
  }
  describe_rules(report, workspaces);
  if (!report.shard) {
    finish_across_receipts(report, handover);
    return;
  }
  list_waivers(report, handover);
  narrow_baselines(report, handover);
  handover.audit_id = audit_id(workspaces);
  report.handover = std::make_shared<const Handover>(std::move(handover));
}

void finish_across_receipts(Report& report, Handover& handover) {
  std::map<std::size_t, std::vector<Finding>> by_receipt;
  for (auto& [index, finding] : suspicious::compare_receipts(report.receipts)) {
    by_receipt[index].push_back(std::move(finding));
  }
  for (auto& [index, found] : by_receipt) {
    add_late_findings(report, report.receipts[index], handover.policies[handover.owners[index]],
                      std::move(found));
  }
  flag_empty_audit(report, handover);
  list_waivers(report, handover);
}

void add_rule(Report& report, RuleInfo rule) {
  const auto place = std::partition_point(report.rules.begin(), report.rules.end(),
                                          [&](const RuleInfo& listed) { return listed.id < rule.id; });
  if (place == report.rules.end() || place->id != rule.id) report.rules.insert(place, std::move(rule));
}

}  // namespace benchaudit::engine
