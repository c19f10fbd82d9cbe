// Adds up the cases that a receipt lost, and decides whether that is worth a warning.
#pragma once

#include <string>
#include <vector>

#include "checks/failure/outcomes.h"

namespace benchaudit::failure {

struct Loss {
  Value at;
  Value row;  ///< The case, if the receipt has a record of it.
  Ending ending;
  double count = 1;
  double cases = 0;  ///< Out of how many; 0 if that is not known.
  std::string_view reason;
  /// Results stand beside it that it lacks, or that cover only the other cases. Without that, what failed is
  /// as likely a step of a log, a probe or a test.
  bool leaves_gap = false;
  bool is_case = false;  ///< It is listed among the results, so an accident matters even without a gap.
};

class Disclosure {
 public:
  explicit Disclosure(Receipt& receipt) : receipt_(receipt) {}

  /// `line` describes the loss for the report.
  void add(const Loss& loss, FunctionRef<std::string()> line);
  bool has(Ending ending) const { return (ending == Ending::skipped ? skipped_ : failed_) > 0; }
  /// Enters the finding, and the failures in the receipt's facts.
  void report();

 private:
  bool is_grave() const;

  Receipt& receipt_;
  double failed_ = 0;
  double skipped_ = 0;
  double accidents_ = 0;    ///< Failures whose reason is a crash, or a fault of the harness or the machine.
  double gaps_ = 0;         ///< Cases that leave a gap in the results.
  double lost_ = 0;         ///< Of those, the ones that were neither left out nor rejected.
  double unexplained_ = 0;  ///< Of those, the ones that give no reason.
  double cases_ = 0;
  std::string first_accident_;  ///< Empty if it is also the first loss.
  std::vector<Value> places_;
  std::vector<std::string> lines_;
};

}  // namespace benchaudit::failure
