// How a rule pack binds a field of a receipt to a reference kernel.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "claims/receipt.h"
#include "kernels/arguments.h"

namespace benchaudit::replay {

/// States that `claim` = `scale` * `statistic`(`output` of `kernel`).
struct BoundClaim {
  Value claim;
  std::vector<Value> related;  ///< The fields that the parameters were read from.

  std::string kernel;  ///< Empty if `formula` or `unverifiable` is set.
  std::string formula;
  kernels::Arguments parameters;             ///< A nested table is flattened with dots: "x.seed".
  std::set<std::string, std::less<>> flags;  ///< The parameters that are true or false.
  std::string precision;                     ///< "fp64" (also if empty), "fp32", "fp16" or "bf16".
  std::string output;
  std::string statistic;  ///< "sum", "norm", "max_abs" or "first"; empty for an output that is one number.
  double scale = 1;

  /// If either is set, they replace the tolerance that the kernel gives for `precision`.
  std::optional<double> absolute;
  std::optional<double> relative;
  /// The tolerance is a wide band: a value outside it warns, and one inside it is not verified.
  bool plausibility_only = false;
  /// `claim` / `scale` was held in `precision`, so it must be a number of that format.
  bool stored = false;

  std::string unverifiable;  ///< Why no kernel can confirm the value.
  /// Names the constants that the pack assumes. A mismatch is an error only if another claim of the group is
  /// verified. Empty if the receipt states every parameter.
  std::string group;
  /// Claims with the same workload were made by different back ends, and are compared with each other.
  std::string workload;
};

/// Judges all the claims of one pack and enters them in the ledger.
void confirm(Receipt& receipt, const std::vector<BoundClaim>& claims);

}  // namespace benchaudit::replay
