#pragma once

#include "checks/provenance/inquiry.h"

namespace benchaudit::provenance {

/// Refutes and settles the pin if its file has another digest at the commit that the receipt declares clean.
void check_against_clean_commit(const Inquiry& inquiry, Pin& pin);

}  // namespace benchaudit::provenance
