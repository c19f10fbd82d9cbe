#pragma once

#include "claims/offenders.h"

namespace benchaudit {

/// The cases of one rule. The mild ones are reported, as a note, only if there is no grave one.
class Graded {
 public:
  explicit Graded(const Rule& rule) : grave_(rule), mild_(rule) {}

  void add(bool is_grave, Value at, double badness, FunctionRef<Detail()> describe) {
    (is_grave ? grave_ : mild_).add(at, badness, [&] {
      Detail detail = describe();
      if (!is_grave) detail.severity = Severity::note;
      return detail;
    });
  }
  void report(Ledger& ledger) { (grave_.empty() ? mild_ : grave_).report(ledger); }

 private:
  Offenders grave_;
  Offenders mild_;
};

}  // namespace benchaudit
