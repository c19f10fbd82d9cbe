#include "adoption/policy.h"

#include "adoption/waivers.h"

namespace benchaudit::adoption {

void set_aside(Policy& policy, ReceiptReport& receipt, std::vector<Finding>& findings) {
  // The baseline was made from what the waivers left, so they go first here too.
  receipt.waived += apply_waivers(policy.waivers, receipt.root_path, findings);
  if (policy.baseline) receipt.baselined += apply_baseline(*policy.baseline, receipt, findings);
}

}  // namespace benchaudit::adoption
