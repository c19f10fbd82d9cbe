#include "benchaudit/audit.h"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>

#include "engine/finish.h"
#include "engine/new_settings.h"
#include "engine/setup.h"
#include "engine/workspace.h"
#include "util/text.h"

namespace benchaudit {
namespace {

struct Job {
  engine::Target target;
  std::size_t workspace;
};

struct Audited {
  ReceiptReport report;
  std::size_t workspace;
};

bool in_shard(std::string_view path, const std::optional<Shard>& shard) {
  // FNV's low bits follow the last byte too closely to spread like-named files.
  return !shard || static_cast<int>((stable_hash(path) * 0x9E3779B97F4A7C15 >> 32U) %
                                    static_cast<unsigned>(shard->count)) +
                           1 ==
                       shard->index;
}

engine::Outcome audit_target(engine::Target target, const engine::Auditor& auditor) {
  engine::Outcome outcome = auditor.audit(target);
  // A receipt cannot leave the audit by gaining the key of another kind of file, or by becoming unreadable.
  target.named = !outcome.report && target.merge_base && target.merge_base->stat(target.path) &&
                 auditor.audit({target.merge_base, target.path}).report;
  return target.named ? auditor.audit(target) : outcome;
}

void run_jobs(const std::vector<Job>& jobs, const std::vector<engine::Workspace>& workspaces,
              const Options& options, Report& report, std::vector<Audited>& audited) {
  std::mutex collecting;
  std::size_t done = 0;
  const auto run = [&](const Job& job) {
    engine::Outcome outcome = audit_target(job.target, *workspaces[job.workspace].auditor);
    const std::lock_guard lock(collecting);
    if (outcome.report) audited.push_back({std::move(*outcome.report), job.workspace});
    if (outcome.skipped) ++report.skipped;
    if (!outcome.replay_hardware.empty()) report.replay_hardware = std::move(outcome.replay_hardware);
    if (options.progress) options.progress(++done, jobs.size());
  };
  if (jobs.size() == 1) {
    run(jobs.front());  // Starting threads would cost more than most single receipts do.
    return;
  }
  tbb::parallel_for(std::size_t{0}, jobs.size(), [&](std::size_t i) {
    // While a receipt waits for its own parallel work, its thread must not start on another receipt.
    tbb::this_task_arena::isolate([&] { run(jobs[i]); });
  });
}

Report audit_workspaces(const std::vector<engine::Workspace>& workspaces, const Options& options) {
  std::vector<Job> jobs;
  std::vector<Audited> audited;
  for (std::size_t w = 0; w < workspaces.size(); ++w) {
    engine::Discovery found = engine::discover(workspaces[w]);
    for (engine::Target& target : found.targets) {
      if (in_shard(target.path, options.shard)) jobs.push_back({std::move(target), w});
    }
    for (ReceiptReport& refused : found.unreadable) {
      if (in_shard(refused.root_path, options.shard)) audited.push_back({std::move(refused), w});
    }
  }
  Report report{.has_checks = options.keep_claims, .shard = options.shard};
  run_jobs(jobs, workspaces, options, report, audited);

  std::sort(audited.begin(), audited.end(), [](const Audited& a, const Audited& b) {
    return std::tie(a.report.path, a.workspace) < std::tie(b.report.path, b.workspace);
  });
  std::vector<std::size_t> owners;
  report.receipts.reserve(audited.size());
  for (Audited& one : audited) {
    if (!report.receipts.empty() && report.receipts.back().path == one.report.path) continue;
    report.receipts.push_back(std::move(one.report));
    owners.push_back(one.workspace);
  }
  audited = {};
  engine::finish(report, workspaces, owners);
  return report;
}

}  // namespace

Report audit(const std::vector<std::string>& paths, const Options& options) {
  if (options.shard && (options.shard->index < 1 || options.shard->index > options.shard->count)) {
    throw Error("a shard is I/N, with I from 1 to N");
  }
  std::optional<tbb::global_control> thread_cap;
  if (options.jobs > 0)
    thread_cap.emplace(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(options.jobs));
  const std::vector<engine::Workspace> workspaces = engine::open_workspaces(paths, options);
  Report report = audit_workspaces(workspaces, options);
  for (std::size_t w = 0; w < workspaces.size(); ++w) {
    const std::vector<engine::Workspace>& full = workspaces[w].around_new_settings;
    if (full.empty()) continue;
    engine::add_new_findings(report, audit_workspaces({full.front()}, options),
                             audit_workspaces({full.back()}, options), w);
  }
  return report;
}

ReceiptReport audit_text(std::string text, const std::string& name, const Options& options) {
  const SourcePtr source = memory_source({{name, std::move(text)}});
  return *engine::auditor_without_root(options)->audit({source, name, true}).report;
}

bool fails(const Report& report, Severity threshold) {
  return std::any_of(report.receipts.begin(), report.receipts.end(), [&](const ReceiptReport& receipt) {
    return std::any_of(receipt.findings.begin(), receipt.findings.end(),
                       [&](const Finding& finding) { return finding.severity >= threshold; });
  });
}

}  // namespace benchaudit
