#include "checks/count/count.h"

#include "checks/count/parts.h"

namespace benchaudit::count {

void check(Receipt& receipt) {
  if (receipt.covered("count")) return;
  check_samples(receipt);
  check_lengths(receipt);
  check_labels(receipt);
  check_totals(receipt);
  check_grids(receipt);
}

}  // namespace benchaudit::count
