#include "kernels/precision.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace benchaudit::kernels {
namespace {

struct Format {
  std::string_view name;
  double roundoff;
  double smallest_normal;
  double largest;
  double warranted;
  double per_operation;
  double underflow;
};

// The 16-bit formats accumulate in fp32, so only a few roundings to storage count. The wide ones accumulate
// in their own precision, over sums of any length and through approximate exponentials.
constexpr std::array<Format, 5> k_formats{{
    {"fp64", 0x1p-53, 0x1p-1022, std::numeric_limits<double>::max(), 1e-11, 1e-12, 1e-100},
    {"fp32", 0x1p-24, 0x1p-126, 0x1.fffffep127, 1e-4, 0x1p-17, 0x1p-126},
    {"fp16", 0x1p-11, 0x1p-14, 65504, 5e-3, 3 * 0x1p-11, 0x1p-23},
    {"bf16", 0x1p-8, 0x1p-126, 0x1.fep127, 3e-2, 3 * 0x1p-8, 0x1p-126},
    {"exact"},
}};

const Format& format_of(Precision precision) {
  return k_formats[static_cast<std::size_t>(precision)];
}

/// Adding a number whose last bit is the format's step makes the hardware round to that step.
double round_to(double value, const Format& format) {
  constexpr std::uint64_t k_exponent_bits = 0x7ff0000000000000;
  const double power = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & k_exponent_bits);
  const double shifter = std::clamp(power, format.smallest_normal, 0x1p200) * (format.roundoff * 0x1.8p53);
  const double result = (value + shifter) - shifter;
  return std::abs(result) > format.largest ? result * std::numeric_limits<double>::infinity() : result;
}

}  // namespace

std::string_view to_string(Precision precision) {
  return format_of(precision).name;
}

std::optional<Precision> parse_precision(std::string_view word) {
  for (std::size_t i = 0; i < k_formats.size(); ++i) {
    if (k_formats[i].name == word) return static_cast<Precision>(i);
  }
  return std::nullopt;
}

double unit_roundoff(Precision precision) {
  return format_of(precision).roundoff;
}

double smallest_step(Precision precision) {
  return format_of(precision).smallest_normal * (2 * unit_roundoff(precision));
}

double warranted_error(Precision precision) {
  return format_of(precision).warranted;
}

double error_per_operation(Precision precision) {
  return format_of(precision).per_operation;
}

double underflow_error(Precision precision) {
  return format_of(precision).underflow;
}

Precision accumulator_of(Precision precision) {
  return precision == Precision::fp16 || precision == Precision::bf16 ? Precision::fp32 : precision;
}

double rounded(double value, Precision precision) {
  round_all({&value, 1}, precision);
  return value;
}

void round_all(std::span<double> values, Precision precision) {
  if (precision == Precision::fp64 || precision == Precision::exact) return;
  const Format format = format_of(precision);
  for (double& value : values) value = round_to(value, format);
}

}  // namespace benchaudit::kernels
