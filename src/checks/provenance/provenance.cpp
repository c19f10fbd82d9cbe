#include "checks/provenance/provenance.h"

namespace benchaudit::provenance {

void check(Receipt&) {}
void check_edit(Receipt&, const Source&) {}

}  // namespace benchaudit::provenance
