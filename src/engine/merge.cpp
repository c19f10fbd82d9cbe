// Joins reports: the shards of one audit, or whole audits of different receipts.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "adoption/policy.h"
#include "benchaudit/audit.h"
#include "engine/finish.h"
#include "util/text.h"

namespace benchaudit {
namespace {

bool same_shape(const Handover& a, const Handover& b) {
  return std::equal(a.policies.begin(), a.policies.end(), b.policies.begin(), b.policies.end(),
                    [](const auto& x, const auto& y) { return x.waivers.size() == y.waivers.size(); });
}

/// Also puts them in order.
void require_every_shard_once(std::vector<Report>& parts) {
  for (const Report& part : parts) {
    if (!part.shard || !part.handover)
      throw Error("a shard cannot be merged with the report of a whole audit");
  }
  std::sort(parts.begin(), parts.end(),
            [](const Report& a, const Report& b) { return a.shard->index < b.shard->index; });
  const Report& first = parts.front();
  const int count = first.shard->count;
  for (const Report& part : parts) {
    if (part.shard->count != count || part.handover->audit_id != first.handover->audit_id ||
        !same_shape(*part.handover, *first.handover)) {
      throw Error(
          fmt::format("shards {}/{} and {}/{} are from different audits: run every shard with the same "
                      "version, paths, flags and settings",
                      first.shard->index, count, part.shard->index, part.shard->count));
    }
  }
  int expected = 1;
  for (const Report& part : parts) {
    if (part.shard->index < expected)
      throw Error(fmt::format("shard {}/{} is repeated", part.shard->index, count));
    if (part.shard->index > expected) break;
    ++expected;
  }
  if (expected <= count) {
    throw Error(
        fmt::format("shard {}/{} is missing ({} given)", expected, count, counted(parts.size(), "report")));
  }
}

adoption::Policy join_policy(const std::vector<Report>& shards, std::size_t index) {
  adoption::Policy policy = shards.front().handover->policies[index];
  for (WaiverUse& waiver : policy.waivers) waiver.findings = 0;
  adoption::Baseline baseline;
  for (const Report& shard : shards) {
    const adoption::Policy& part = shard.handover->policies[index];
    if (part.baseline) baseline.insert(part.baseline->begin(), part.baseline->end());
    for (std::size_t w = 0; w < policy.waivers.size(); ++w) {
      policy.waivers[w].findings += part.waivers[w].findings;
      policy.waivers[w].expired = policy.waivers[w].expired || part.waivers[w].expired;
    }
  }
  policy.baseline = std::make_shared<adoption::Baseline>(std::move(baseline));
  return policy;
}

/// Moves the receipts into `whole`, and returns their owners in the new order.
std::vector<std::size_t> join_receipts(std::vector<Report>& parts, Report& whole) {
  std::vector<std::pair<ReceiptReport*, std::size_t>> order;
  for (Report& part : parts) {
    for (std::size_t i = 0; i < part.receipts.size(); ++i) {
      order.emplace_back(&part.receipts[i], part.handover ? part.handover->owners.at(i) : 0);
    }
  }
  std::sort(order.begin(), order.end(),
            [](const auto& a, const auto& b) { return a.first->path < b.first->path; });
  std::vector<std::size_t> owners;
  owners.reserve(order.size());
  whole.receipts.reserve(order.size());
  for (const auto& [receipt, owner] : order) {
    if (!whole.receipts.empty() && whole.receipts.back().path == receipt->path) {
      throw Error(fmt::format("{} is repeated: it is in more than one report", receipt->path));
    }
    whole.receipts.push_back(std::move(*receipt));
    owners.push_back(owner);
  }
  return owners;
}

}  // namespace

Report merge(std::vector<Report> parts) {
  if (parts.empty()) throw Error("there is no report to merge");
  const bool sharded =
      std::any_of(parts.begin(), parts.end(), [](const Report& part) { return part.shard.has_value(); });
  if (sharded) require_every_shard_once(parts);

  Report whole{.has_checks = true};
  std::set<std::string> hardware;
  for (Report& part : parts) {
    whole.skipped += part.skipped;
    whole.has_checks = whole.has_checks && part.has_checks;
    whole.waivers.insert(whole.waivers.end(), part.waivers.begin(), part.waivers.end());
    if (!part.replay_hardware.empty()) hardware.insert(part.replay_hardware);
    for (RuleInfo& rule : part.rules) engine::add_rule(whole, std::move(rule));
  }
  whole.replay_hardware = join({hardware.begin(), hardware.end()}, "; ");
  Handover handover{.owners = join_receipts(parts, whole)};
  if (sharded) {
    const std::size_t roots = parts.front().handover->policies.size();
    handover.policies.reserve(roots);
    for (std::size_t p = 0; p < roots; ++p) handover.policies.push_back(join_policy(parts, p));
    engine::finish_across_receipts(whole, handover);
  }
  return whole;
}

}  // namespace benchaudit
