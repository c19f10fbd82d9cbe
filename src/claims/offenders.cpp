#include "claims/offenders.h"

#include <algorithm>
#include <cmath>

namespace benchaudit {

void Offenders::add(Value at, double badness, FunctionRef<Detail()> describe) {
  const Case added{at, std::isnan(badness) ? 0 : badness};
  if (all_.empty() || added.badness > worst_.badness) {
    worst_ = added;
    detail_ = describe();
  }
  all_.push_back(added);
}

void Offenders::report(Ledger& ledger) {
  if (all_.empty()) return;
  std::stable_sort(all_.begin(), all_.end(),
                   [](const Case& a, const Case& b) { return a.badness > b.badness; });
  for (std::size_t i = 1; i < all_.size(); ++i) detail_.related.push_back(all_[i].at);
  detail_.members.assign(detail_.related.end() - static_cast<std::ptrdiff_t>(all_.size() - 1),
                         detail_.related.end());
  // Lines are counted fastest in source order.
  std::sort(detail_.members.begin(), detail_.members.end(),
            [](Value a, Value b) { return a.offset() < b.offset(); });
  detail_.count = all_.size();
  ledger.report(*rule_, worst_.at, std::move(detail_));
  all_.clear();
  detail_ = {};
}

}  // namespace benchaudit
