// Says what happened to a pinned file that no longer has its digest.
#pragma once

#include "checks/provenance/inquiry.h"

namespace benchaudit::provenance {

/// Looks for the digest at the commits named, at the commit that added the receipt, then in the file's
/// history. Settles the pin if it is found there.
void explain_by_history(const Inquiry& inquiry, Pin& pin);

}  // namespace benchaudit::provenance
