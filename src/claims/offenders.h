// Many cases of one weakness, reported as one finding at the worst of them.
#pragma once

#include <vector>

#include "claims/ledger.h"
#include "util/function_ref.h"

namespace benchaudit {

class Offenders {
 public:
  explicit Offenders(const Rule& rule) : rule_(&rule) {}

  /// `describe` runs only for a case that is worse than all before it.
  void add(Value at, double badness, FunctionRef<Detail()> describe);
  bool empty() const { return all_.empty(); }
  /// Enters the finding, if there is any case. It counts all of them and relates the others, worst first.
  void report(Ledger& ledger);

 private:
  struct Case {
    Value at;
    double badness;
  };
  const Rule* rule_;
  std::vector<Case> all_;
  Case worst_{};
  Detail detail_;
};

}  // namespace benchaudit
