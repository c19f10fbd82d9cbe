#include "kernels/tensor.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <new>

namespace benchaudit::kernels {
namespace {

constexpr std::size_t k_cache_line = 64;
constexpr std::array<std::string_view, 4> k_reduction_names{"sum", "norm", "max_abs", "first"};

/// Faulting in a large array by small pages takes longer than most kernels do.
void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t k_page = 4096;
  if (bytes < (std::size_t{4} << 20)) return;
  const std::size_t to_next_page = k_page - reinterpret_cast<std::uintptr_t>(memory) % k_page;
  madvise(static_cast<char*>(memory) + to_next_page, bytes - to_next_page, MADV_HUGEPAGE);
#endif
}

}  // namespace

double element_count(const Shape& shape) {
  double count = 1;
  for (const std::size_t extent : shape) count *= static_cast<double>(extent);
  return count;
}

std::string show_shape(const Shape& shape) {
  std::string text = "[";
  for (const std::size_t extent : shape) text += (text.size() > 1 ? ", " : "") + std::to_string(extent);
  return text + "]";
}

std::string show_position(const Shape& shape, std::size_t index) {
  Shape position(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
    position[axis] = index % shape[axis];
  return show_shape(position);
}

Tensor::Tensor(Shape shape) : shape_(std::move(shape)) {
  const double count = element_count(shape_);
  if (count > 0x1p40) throw std::bad_alloc();
  size_ = static_cast<std::size_t>(count);
  // Aligned by hand: glibc maps fresh pages for every large aligned request, but reuses plain ones.
  std::size_t room = size_ * sizeof(double) + k_cache_line;
  memory_ = std::make_unique_for_overwrite<double[]>(room / sizeof(double));
  void* start = memory_.get();
  data_ = static_cast<double*>(std::align(k_cache_line, size_ * sizeof(double), start, room));
  prefer_huge_pages(data(), size_ * sizeof(double));
}

Tensor Tensor::zeros(Shape shape) {
  Tensor tensor(std::move(shape));
  tensor.zero();
  return tensor;
}

void Tensor::zero() {
  std::fill(begin(), end(), 0.0);
}

Tensor Tensor::copy_as(Shape shape) const {
  Tensor copy(std::move(shape));
  std::copy(begin(), end(), copy.begin());
  return copy;
}

bool is_whole(const Tensor& tensor) {
  return std::all_of(tensor.begin(), tensor.end(), [](double value) { return value == std::floor(value); });
}

std::optional<Reduction> parse_reduction(std::string_view word) {
  const auto* found = std::find(k_reduction_names.begin(), k_reduction_names.end(), word);
  if (found == k_reduction_names.end()) return std::nullopt;
  return static_cast<Reduction>(found - k_reduction_names.begin());
}

std::string_view to_string(Reduction reduction) {
  return k_reduction_names[static_cast<std::size_t>(reduction)];
}

double Totals::operator[](Reduction reduction) const {
  return std::array{sum, norm, max_abs, first}[static_cast<std::size_t>(reduction)];
}

Totals totals_of(const Tensor& tensor) {
  if (tensor.size() == 0) return {};
  long double sum = 0;
  long double squares = 0;
  double largest = 0;
  for (const double value : tensor) {
    sum += value;
    squares += static_cast<long double>(value) * value;
    largest = std::max(largest, std::abs(value));
  }
  const auto norm = static_cast<double>(std::sqrt(squares));
  return {static_cast<double>(sum), norm, largest, tensor[0], norm / std::sqrt(tensor.size())};
}

}  // namespace benchaudit::kernels
