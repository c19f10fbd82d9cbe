#include "adoption/baseline.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "adoption/excuse.h"

namespace benchaudit::adoption {
namespace {

/// What a baseline knows of one rule in one receipt. Groups are judged by their members, since fixing one
/// member or sorting the keys changes which of them the finding points at.
class KnownFaults {
 public:
  KnownFaults(const std::vector<KnownFinding>& known, std::string_view rule, Severity severity) {
    for (const KnownFinding& finding : known) {
      if (finding.rule != rule || finding.severity < severity) continue;
      unclaimed_ += finding.count;
      fingerprints_.insert(finding.fingerprint);
      pointers_.insert(finding.pointer);
      members_.insert(finding.members.begin(), finding.members.end());
    }
  }

  /// A known fault excuses one finding only.
  bool claim(Finding& finding) {
    if (lists_its_members(finding)) {
      return excuse_members(finding, "not in the baseline", [&](const GroupMember& member) {
        return knows(member.pointer, member.fingerprint) && take(1);
      });
    }
    const auto was_listed = [&](const std::string& pointer) {
      return members_.contains(pointer) || pointers_.contains(pointer);
    };
    return knows(finding.pointer, finding.fingerprint) &&
           std::all_of(finding.related.begin(), finding.related.end(), was_listed) && take(finding.count);
  }

 private:
  /// A known pointer with another fingerprint holds a new wrong value.
  bool knows(std::string_view pointer, std::string_view fingerprint) const {
    return pointers_.contains(pointer) ? fingerprints_.contains(fingerprint) : members_.contains(pointer);
  }

  bool take(std::size_t count) {
    if (count > unclaimed_) return false;
    unclaimed_ -= count;
    return true;
  }

  std::size_t unclaimed_ = 0;
  std::set<std::string_view> fingerprints_;
  std::set<std::string_view> pointers_;
  std::set<std::string_view> members_;
};

void record_findings(const std::vector<Finding>& findings, std::vector<KnownFinding>& known) {
  for (const Finding& finding : findings) {
    if (!can_be_set_aside(finding)) continue;
    if (!lists_its_members(finding)) {
      known.push_back({finding.rule, finding.severity, finding.pointer, finding.fingerprint, finding.count,
                       finding.related});
      continue;
    }
    known.push_back({finding.rule, finding.severity, finding.pointer, finding.fingerprint});
    for (const GroupMember& member : finding.others) {
      known.push_back({finding.rule, finding.severity, member.pointer, member.fingerprint});
    }
  }
  std::stable_sort(known.begin(), known.end(), [](const KnownFinding& a, const KnownFinding& b) {
    return std::tie(a.rule, a.pointer) < std::tie(b.rule, b.pointer);
  });
}

}  // namespace

Baseline make_baseline(const Report& report) {
  Baseline baseline;
  for (const ReceiptReport& receipt : report.receipts) {
    if (!receipt.findings.empty()) record_findings(receipt.findings, baseline[receipt.root_path]);
  }
  return baseline;
}

Baseline::const_iterator find_receipt(const Baseline& baseline, const ReceiptReport& receipt) {
  // Outside git the root follows the path given, so `check runs/a.json` must find what `check .` recorded.
  if (receipt.path.ends_with("/" + receipt.root_path)) {
    if (const auto found = baseline.find(receipt.path); found != baseline.end()) return found;
  }
  return baseline.find(receipt.root_path);
}

std::size_t apply_baseline(const Baseline& baseline, const ReceiptReport& receipt,
                           std::vector<Finding>& findings) {
  if (findings.empty() || baseline.empty()) return 0;
  const auto known = find_receipt(baseline, receipt);
  if (known == baseline.end()) return 0;
  std::map<std::pair<std::string, Severity>, KnownFaults> faults;
  return remove_excused(findings, [&](Finding& finding) {
    KnownFaults& of_rule =
        faults.try_emplace({finding.rule, finding.severity}, known->second, finding.rule, finding.severity)
            .first->second;
    return of_rule.claim(finding);
  });
}

}  // namespace benchaudit::adoption
