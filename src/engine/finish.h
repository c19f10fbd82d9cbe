// The last step of an audit, which needs every receipt: it runs after a whole audit, or after a merge of
// shards.
#pragma once

#include <vector>

#include "engine/workspace.h"

namespace benchaudit::engine {

/// Adds the findings that compare receipts, applies waivers and the baseline, and fills `Report::rules`.
/// `owners[i]` is the workspace of `report.receipts[i]`. For a shard, what needs the other shards is left to
/// `merge`.
void finish(Report& report, const std::vector<Workspace>& workspaces, const std::vector<std::size_t>& owners);

/// The part of `finish` that a shard leaves out.
void finish_across_receipts(Report& report, Handover& handover);

/// Adds the rule to `Report::rules`, unless it is there.
void add_rule(Report& report, RuleInfo rule);

}  // namespace benchaudit::engine
