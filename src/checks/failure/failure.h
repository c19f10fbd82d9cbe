// The `failure` rules: failure counts, lists, statuses and completeness flags.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::failure {

/// Also fills the failed rows and failures of `Receipt::facts`.
void check(Receipt& receipt);

}  // namespace benchaudit::failure
