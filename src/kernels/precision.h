// The floating-point formats that results are recorded in.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace benchaudit::kernels {

enum class Precision { fp64, fp32, fp16, bf16 };

std::string_view to_string(Precision precision);
std::optional<Precision> parse_precision(std::string_view word);

/// Half the gap between 1 and the next number.
double unit_roundoff(Precision precision);
/// The gap between the smallest numbers.
double smallest_step(Precision precision);
/// The relative error that a correct kernel in this precision stays within.
double warranted_error(Precision precision);

/// To nearest, ties to even; infinite on overflow.
double rounded(double value, Precision precision);
void round_all(std::span<double> values, Precision precision);

}  // namespace benchaudit::kernels
