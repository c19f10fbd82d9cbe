// Each suspect is audited with the change and without it. Watching what an audit reads would not do: the
// receipts of a folder share what the first of them has read, and a deleted file is not read at all.
#include "engine/affected.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "engine/changed_paths.h"
#include "engine/suspects.h"

namespace benchaudit::engine {
namespace {

bool says_the_same(const ReceiptReport& a, const ReceiptReport& b) {
  const auto outline = [](const ReceiptReport& report) {
    return std::tie(report.verdict, report.claims.verified, report.claims.refuted, report.claims.unverifiable,
                    report.limitations, report.failures);
  };
  const auto is_same = [](const Finding& x, const Finding& y) {
    return std::tie(x.rule, x.severity, x.pointer, x.message, x.count) ==
           std::tie(y.rule, y.severity, y.pointer, y.message, y.count);
  };
  return outline(a) == outline(b) &&
         std::equal(a.findings.begin(), a.findings.end(), b.findings.begin(), b.findings.end(), is_same);
}

bool is_affected(const Target& target, const ChangedPaths& changed, const SourcePtr& unchanged,
                 const Auditor& auditor) {
  bool pins_change = false;
  const Outcome now = auditor.audit({target.source, target.path, target.named}, [&](const Receipt& receipt) {
    const auto& pins = receipt.facts.pins;
    pins_change =
        std::any_of(pins.begin(), pins.end(), [&](const Pin& pin) { return changed.includes(pin.path); });
  });
  if (!now.report || pins_change) return pins_change;
  const Outcome before = auditor.audit({unchanged, target.path, target.named});
  return !before.report || !says_the_same(*before.report, *now.report);
}

}  // namespace

std::vector<Target> affected_targets(std::vector<Target> targets, const Workspace& workspace) {
  std::vector<Target> kept;
  if (targets.empty() || workspace.reached.empty()) return kept;
  const ChangedPaths changed(workspace.reached);
  const SourcePtr unchanged = with_paths_from(workspace.source, workspace.merge_base, workspace.reached);
  std::vector<char> affected = suspects_among(targets, workspace);
  tbb::parallel_for(std::size_t{0}, targets.size(), [&](std::size_t i) {
    if (changed.includes(targets[i].path)) {
      affected[i] = 1;
    } else if (affected[i] != 0) {
      // While this audit waits for its own parallel work, its thread must not start on another.
      tbb::this_task_arena::isolate([&] {
        affected[i] = static_cast<char>(is_affected(targets[i], changed, unchanged, *workspace.auditor));
      });
    }
  });
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (affected[i] != 0) kept.push_back(std::move(targets[i]));
  }
  return kept;
}

}  // namespace benchaudit::engine
