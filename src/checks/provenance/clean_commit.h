#pragma once

#include "checks/provenance/inquiry.h"

namespace benchaudit::provenance {

/// Refutes and settles each pin whose file has another digest at a commit that the receipt declares clean.
void check_against_clean_commits(const Inquiry& inquiry);

}  // namespace benchaudit::provenance
