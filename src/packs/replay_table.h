// The `[[replay]]` table, which binds a field to a reference kernel.
#pragma once

#include <vector>

#include "packs/pack_table.h"
#include "replay/bound_claim.h"

namespace benchaudit::packs {

class Session;

ReplayDeclaration read_replay(const PackTable& table);
/// Evaluates the pack's tables. A field belongs to the first table that takes it.
std::vector<replay::BoundClaim> bind_replays(Session& session);

}  // namespace benchaudit::packs
