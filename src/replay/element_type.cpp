#include "replay/element_type.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "util/text.h"

namespace benchaudit::replay {
namespace {

static_assert(std::endian::native == std::endian::little);

template <typename Stored>
double as_it_is(Stored value) {
  return static_cast<double>(value);
}

template <typename Stored, double (*convert)(Stored) = as_it_is<Stored>>
void decode_all(const char* data, std::span<double> values) {
  for (double& value : values) {
    Stored stored;
    std::memcpy(&stored, data, sizeof stored);
    value = convert(stored);
    data += sizeof stored;
  }
}

/// The number with that sign, exponent and fraction, were the largest exponent an ordinary one.
template <unsigned exponent_bits, unsigned fraction_bits>
double from_fields(unsigned bits) {
  constexpr unsigned k_width = exponent_bits + fraction_bits;
  constexpr double k_step = 1.0 / (1U << ((1U << (exponent_bits - 1)) - 2 + fraction_bits));
  const unsigned exponent = bits >> fraction_bits & ((1U << exponent_bits) - 1);
  const std::uint64_t fraction = bits & ((1U << fraction_bits) - 1);
  const std::uint64_t steps = exponent == 0 ? fraction : (fraction | 1U << fraction_bits) << (exponent - 1);
  return static_cast<double>(steps) * (bits >> k_width != 0 ? -k_step : k_step);
}

double from_half(std::uint16_t bits) {
  const double value = from_fields<5, 10>(bits);
  if (std::abs(value) < 0x1p16) return value;
  return std::abs(value) == 0x1p16 ? value * std::numeric_limits<double>::infinity() : std::nan("");
}

double from_bf16(std::uint16_t bits) {
  return std::bit_cast<float>(std::uint32_t{bits} << 16);
}

/// The kind without infinities, which PyTorch calls float8_e4m3fn.
double from_e4m3(std::uint8_t bits) {
  return (bits & 0x7f) == 0x7f ? std::nan("") : from_fields<4, 3>(bits);
}

double from_e5m2(std::uint8_t bits) {
  return from_half(bits << 8);
}

double from_bool(std::uint8_t byte) {
  return byte != 0 ? 1 : 0;
}

constexpr std::array<ElementType, 15> k_element_types{{
    {"fp64", "f8", "F64", 8, 0x1p-53, 0, decode_all<double>},
    {"fp32", "f4", "F32", 4, 0x1p-24, 0x1p-149, decode_all<float>},
    {"fp16", "f2", "F16", 2, 0x1p-11, 0x1p-24, decode_all<std::uint16_t, from_half>},
    // These two codes are what the package ml_dtypes saves.
    {"bf16", "V2", "BF16", 2, 0x1p-8, 0x1p-133, decode_all<std::uint16_t, from_bf16>},
    {"fp8_e5m2", "f1", "F8_E5M2", 1, 0x1p-3, 0x1p-16, decode_all<std::uint8_t, from_e5m2>},
    {"fp8_e4m3", "", "F8_E4M3", 1, 0x1p-4, 0x1p-9, decode_all<std::uint8_t, from_e4m3>},
    {"bool", "b1", "BOOL", 1, 0, 0, decode_all<std::uint8_t, from_bool>},
    {"int8", "i1", "I8", 1, 0, 0, decode_all<std::int8_t>},
    {"int16", "i2", "I16", 2, 0, 0, decode_all<std::int16_t>},
    {"int32", "i4", "I32", 4, 0, 0, decode_all<std::int32_t>},
    {"int64", "i8", "I64", 8, 0, 0, decode_all<std::int64_t>},
    {"uint8", "u1", "U8", 1, 0, 0, decode_all<std::uint8_t>},
    {"uint16", "u2", "U16", 2, 0, 0, decode_all<std::uint16_t>},
    {"uint32", "u4", "U32", 4, 0, 0, decode_all<std::uint32_t>},
    {"uint64", "u8", "U64", 8, 0, 0, decode_all<std::uint64_t>},
}};

constexpr std::pair<std::string_view, std::string_view> k_other_names[] = {
    {"float64", "fp64"},  {"double", "fp64"},   {"float32", "fp32"},           {"float16", "fp16"},
    {"half", "fp16"},     {"bfloat16", "bf16"}, {"float8_e4m3fn", "fp8_e4m3"}, {"fp8", "fp8_e4m3"},
    {"e4m3", "fp8_e4m3"}, {"e5m2", "fp8_e5m2"}, {"float8_e5m2", "fp8_e5m2"},   {"f64", "fp64"},
    {"f32", "fp32"},      {"f16", "fp16"}};

}  // namespace

const ElementType* element_type_where(std::string_view ElementType::* field, std::string_view value) {
  const auto* found = std::ranges::find(k_element_types, value, field);
  return found != k_element_types.end() && !value.empty() ? found : nullptr;
}

const ElementType* element_type_named(std::string_view name) {
  const std::string word = to_lower(name.substr(name.rfind('.') + 1));
  for (const auto& [other, own] : k_other_names) {
    if (word == other) return element_type_where(&ElementType::name, own);
  }
  return element_type_where(&ElementType::name, word);
}

}  // namespace benchaudit::replay
