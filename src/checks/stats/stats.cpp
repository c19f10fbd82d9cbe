#include "checks/stats/stats.h"

#include "checks/stats/judge.h"
#include "checks/stats/order.h"
#include "checks/stats/record.h"
#include "checks/stats/times.h"

namespace benchaudit::stats {

void check(Receipt& receipt) {
  if (receipt.covered("stats")) return;
  std::vector<Block> blocks = find_blocks(receipt);
  const Declarations declarations(receipt);
  Bindings bindings(receipt, blocks, declarations);
  judge(receipt, blocks, bindings, declarations);
  for (const Block& block : blocks) check_order(receipt, block);
  record_facts(receipt, blocks, bindings, check_intervals(receipt, blocks), declarations);
  check_times(receipt);
}

}  // namespace benchaudit::stats
