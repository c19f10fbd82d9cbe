#include "replay/tensor_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "util/text.h"

namespace benchaudit::replay {
namespace {

using kernels::Precision;
using kernels::Shape;

constexpr std::string_view k_npy_magic = "\x93NUMPY";

double from_half(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31)
    size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  return (bits & 0x8000) != 0 ? -size : size;
}

double from_single(std::uint64_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

struct ElementType {
  std::string_view name;
  std::string_view npy_code;
  std::size_t bytes;
  Precision precision;
  double (*decode)(std::uint64_t);
};

constexpr std::array<ElementType, 6> k_element_types{{
    {"fp64", "f8", 8, Precision::fp64, [](std::uint64_t bits) { return std::bit_cast<double>(bits); }},
    {"fp32", "f4", 4, Precision::fp32, from_single},
    {"fp16", "f2", 2, Precision::fp16, from_half},
    {"bf16", "V2", 2, Precision::bf16, [](std::uint64_t bits) { return from_single(bits << 16); }},
    {"int32", "i4", 4, Precision::fp64,
     [](std::uint64_t bits) -> double { return static_cast<std::int32_t>(bits); }},
    {"int64", "i8", 8, Precision::fp64,
     [](std::uint64_t bits) { return static_cast<double>(static_cast<std::int64_t>(bits)); }},
}};

const ElementType* element_type_where(std::string_view ElementType::* field, std::string_view value) {
  const auto* found = std::find_if(k_element_types.begin(), k_element_types.end(),
                                   [&](const ElementType& type) { return type.*field == value; });
  return found != k_element_types.end() ? found : nullptr;
}

struct Layout {
  const ElementType* type;
  std::string_view data;
  Shape shape;
  bool big_endian = false;
  bool column_major = false;
};

std::uint64_t read_word(std::string_view bytes, bool big_endian) {
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    word = word << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  return word;
}

/// The text between `open` and `close` after the key, in a header such as {'descr': '<f4', 'shape': (2, 3),
/// }.
std::optional<std::string_view> header_field(std::string_view header, std::string_view key, char open,
                                             char close) {
  const std::size_t start = header.find(open, header.find(':', header.find(key)));
  const std::size_t end = start == std::string_view::npos ? start : header.find(close, start + 1);
  if (end == std::string_view::npos) return std::nullopt;
  return header.substr(start + 1, end - start - 1);
}

Result<Layout> npy_layout(std::string_view bytes, std::string_view stated_type) {
  if (bytes.size() < 12 || bytes[6] < 1 || bytes[6] > 3)
    return fail("it is not a .npy file of version 1 to 3");
  const std::size_t start = bytes[6] == 1 ? 10 : 12;
  const std::size_t length = read_word(bytes.substr(8, start - 8), false);
  if (length > bytes.size() - start) return fail("its .npy header is cut off");
  const std::string_view header = bytes.substr(start, length);
  const auto code = header_field(header, "descr", '\'', '\'');
  const auto extents = header_field(header, "shape", '(', ')');
  if (!code || code->empty() || !extents) return fail("its .npy header lacks `descr` or `shape`");
  const bool holds_bf16 = stated_type == "bf16" && (code->substr(1) == "u2" || code->substr(1) == "i2");
  Layout layout{element_type_where(&ElementType::npy_code, holds_bf16 ? "V2" : code->substr(1)),
                bytes.substr(start + length),
                {},
                code->front() == '>',
                contains(header, "True")};
  if (layout.type == nullptr)
    return fail(fmt::format("its element type `{}` is not supported", clip(*code, 20)));
  for (const std::string_view part : split(*extents, ',')) {
    if (trim(part).empty()) continue;
    const double extent = parse_number(trim(part)).value_or(-1);
    if (!(extent >= 0 && extent <= 0x1p53) || layout.shape.size() == 32)
      return fail("its .npy header has an invalid `shape`");
    layout.shape.push_back(static_cast<std::size_t>(extent));
  }
  return layout;
}

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

/// Where element `index` of a row-major array lies in a column-major one.
std::size_t column_major_index(const Shape& shape, std::size_t index) {
  std::size_t position = 0;
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
    position = position * shape[axis] + index % shape[axis];
  return position;
}

}  // namespace

bool is_element_type(std::string_view name) {
  return element_type_where(&ElementType::name, name) != nullptr;
}

Result<StoredTensor> decode_tensor(std::string_view bytes, std::string_view type, const Shape& shape) {
  const auto layout = bytes.starts_with(k_npy_magic)
                          ? npy_layout(bytes, type)
                          : Layout{element_type_where(&ElementType::name, type), bytes, shape};
  if (!layout) return tl::unexpected(layout.error());
  if (layout->type == nullptr) return fail("its element type is unknown");
  const double count = kernels::element_count(shape);
  const Shape stored = without_ones(layout->shape);
  if (kernels::element_count(stored) != count || (stored.size() > 1 && stored != without_ones(shape))) {
    return fail(fmt::format("it has the shape {}, where {} is needed", kernels::show_shape(layout->shape),
                            kernels::show_shape(shape)));
  }
  const std::size_t width = layout->type->bytes;
  if (static_cast<double>(layout->data.size()) != count * width) {
    return fail(fmt::format("it holds {} bytes of data, but {} elements of {} take {}", layout->data.size(),
                            show_number(count), layout->type->name, show_number(count * width)));
  }
  StoredTensor result{kernels::Tensor(shape), layout->type->precision};
  for (std::size_t i = 0; i < result.tensor.size(); ++i) {
    const std::size_t at = layout->column_major ? column_major_index(stored, i) : i;
    result.tensor[i] =
        layout->type->decode(read_word(layout->data.substr(at * width, width), layout->big_endian));
  }
  return result;
}

std::string encode_npy(const kernels::Tensor& tensor) {
  std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (";
  for (const std::size_t extent : tensor.shape()) header += fmt::format("{},", extent);
  header += "), }";
  // The data starts on a multiple of 64 bytes.
  header.append(63 - (10 + header.size()) % 64, ' ');
  header += '\n';
  std::string bytes(k_npy_magic);
  const auto append = [&](std::uint64_t word, int width) {
    for (int i = 0; i < width; ++i) bytes += static_cast<char>(word >> (8 * i));
  };
  append(1, 2);
  append(header.size(), 2);
  bytes += header;
  bytes.reserve(bytes.size() + 8 * tensor.size());
  for (const double value : tensor) append(std::bit_cast<std::uint64_t>(value), 8);
  return bytes;
}

}  // namespace benchaudit::replay
