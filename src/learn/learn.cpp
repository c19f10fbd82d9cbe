#include "learn/learn.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "engine/workspace.h"
#include "learn/proposer.h"
#include "learn/trial.h"

namespace benchaudit::learn {
namespace {

/// Other packs would claim values first, and so hide what the conventions find.
Settings for_learning(Settings settings) {
  settings.builtin_packs = false;
  settings.replay = false;
  settings.public_key_pem.clear();
  return settings;
}

class Learner {
 public:
  void read(const engine::Workspace& workspace) {
    const engine::Auditor& auditor =
        auditors_.emplace_back(for_learning(workspace.auditor->settings()), std::vector<packs::PackFile>());
    engine::Discovery found = engine::discover(workspace);
    if (!found.unreadable.empty()) refuse(found.unreadable.front());
    std::ranges::sort(found.targets, [](const auto& a, const auto& b) { return a.path < b.path; });
    for (const engine::Target& target : found.targets) {
      if (!seen_.insert(target.source->display(target.path)).second) continue;
      const engine::Outcome outcome =
          auditor.audit(target, [&](Receipt& receipt) { add(receipt, target, auditor); });
      if (!outcome.report) continue;
      if (outcome.report->verdict == Verdict::unreadable) refuse(*outcome.report);
      if (outcome.report->verdict == Verdict::refuted) {
        warnings_.push_back(fmt::format("{} has an error of its own: {}", outcome.report->path,
                                        outcome.report->findings.front().message));
      }
    }
  }

  Learnt finish(const std::string& name) {
    if (trusted_.empty()) throw Error("no receipt found (name a file to learn from it anyway)");
    choose_checks(shapes_, trusted_);
    if (std::ranges::all_of(shapes_, [](const Shape& shape) { return shape.checks.empty(); }))
      throw Error("nothing to learn: these receipts have no field in common");
    return {pack_text(shapes_, name), std::move(warnings_)};
  }

 private:
  [[noreturn]] static void refuse(const ReceiptReport& report) {
    throw Error(fmt::format("{} cannot be trusted: {}", report.path,
                            report.findings.empty() ? "it is unreadable" : report.findings.front().message));
  }

  void add(const Receipt& receipt, const engine::Target& target, const engine::Auditor& auditor) {
    if (!receipt.root().is_container() || receipt.document.format() == "checksums") return;
    Outline outline(receipt.root());
    auto shape = std::ranges::find_if(shapes_, [&](const Shape& s) { return s.outline.resembles(outline); });
    if (shape != shapes_.end()) {
      shape->outline.narrow_to(outline);
    } else {
      shape = shapes_.insert(shape, {.outline = std::move(outline)});
    }
    const auto index = static_cast<std::size_t>(shape - shapes_.begin());
    shape->members.push_back(trusted_.size());
    shape->paths.push_back(target.path);
    trusted_.push_back({target, &auditor.settings(), index});
    propose_checks(receipt, shape->proposals);
  }

  std::deque<engine::Auditor> auditors_;
  std::set<std::string> seen_;
  std::vector<Trusted> trusted_;
  std::vector<Shape> shapes_;
  std::vector<std::string> warnings_;
};

}  // namespace

Learnt learn_pack(const std::vector<std::string>& paths, const Options& options, const std::string& name) {
  Learner learner;
  for (const engine::Workspace& workspace :
       engine::open_workspaces(paths, {.root = options.root, .use_baseline = false}))
    learner.read(workspace);
  return learner.finish(name);
}

}  // namespace benchaudit::learn
