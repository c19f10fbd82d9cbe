// Passes on what a pack declares about a receipt to the rules that run after it.
#pragma once

#include "packs/session.h"
#include "util/function_ref.h"

namespace benchaudit::packs {

/// Focuses the session on each field of each item for which `when` holds, and calls `visit` with both.
void each_subject(Session& session, const Scope& scope, FunctionRef<void(Value, Value)> visit);

/// Commits, series and failures.
void declare_facts(Session& session);

}  // namespace benchaudit::packs
