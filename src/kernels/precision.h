// The floating-point formats that results are recorded in.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace benchaudit::kernels {

/// `exact` is for integers, which nothing rounds.
enum class Precision { fp64, fp32, fp16, bf16, exact };

std::string_view to_string(Precision precision);
std::optional<Precision> parse_precision(std::string_view word);

/// Half the gap between 1 and the next number.
double unit_roundoff(Precision precision);
/// The gap between the smallest numbers.
double smallest_step(Precision precision);
/// The relative error that a correct kernel in this precision stays within.
double warranted_error(Precision precision);
/// The relative error allowed to one operation, with a margin for a kernel that takes several in its place.
double error_per_operation(Precision precision);
/// The absolute error of a result that is too small for the format. GPUs flush those of float32 to zero.
double underflow_error(Precision precision);
/// The format that sums are kept in.
Precision accumulator_of(Precision precision);

/// To nearest, ties to even; infinite on overflow.
double rounded(double value, Precision precision);
void round_all(std::span<double> values, Precision precision);

}  // namespace benchaudit::kernels
