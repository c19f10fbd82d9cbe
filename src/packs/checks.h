// Runs the `[[check]]` tables of a pack.
#pragma once

#include "packs/session.h"

namespace benchaudit::packs {

void run_checks(Session& session);

}  // namespace benchaudit::packs
