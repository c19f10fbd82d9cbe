// A row-major array of float64.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace benchaudit::kernels {

/// Empty for a single number.
using Shape = std::vector<std::size_t>;

/// As a double, because a shape from a receipt may overflow any integer.
double element_count(const Shape& shape);
/// "[2, 3]"
std::string show_shape(const Shape& shape);
/// The position of a flat index, as "[1, 2]".
std::string show_position(const Shape& shape, std::size_t index);

class Tensor {
 public:
  Tensor() = default;
  /// The elements are left unset.
  explicit Tensor(Shape shape);
  static Tensor zeros(Shape shape);

  const Shape& shape() const { return shape_; }
  std::size_t size() const { return size_; }
  double* data() { return data_; }
  const double* data() const { return data_; }
  double& operator[](std::size_t index) { return data()[index]; }
  double operator[](std::size_t index) const { return data()[index]; }
  double* begin() { return data(); }
  double* end() { return data() + size_; }
  const double* begin() const { return data(); }
  const double* end() const { return data() + size_; }
  std::span<double> span() { return {data(), size_}; }
  std::span<const double> span() const { return {data(), size_}; }
  void zero();
  /// `shape` has as many elements.
  Tensor copy_as(Shape shape) const;
  void reshape(Shape shape) { shape_ = std::move(shape); }

 private:
  Shape shape_;
  std::size_t size_ = 0;
  std::unique_ptr<double[]> memory_;
  double* data_ = nullptr;  ///< The first cache line that starts in `memory_`.
};

/// Whether every element is a whole number.
bool is_whole(const Tensor& tensor);

/// The ways in which a tensor is reduced to the one number that a receipt records.
enum class Reduction { sum, norm, max_abs, first };

std::optional<Reduction> parse_reduction(std::string_view word);
std::string_view to_string(Reduction reduction);

struct Totals {
  double sum = 0;
  double norm = 0;  ///< Euclidean.
  double max_abs = 0;
  double first = 0;
  double rms = 0;

  double operator[](Reduction reduction) const;
};

/// If any element is not finite, neither is `norm`.
Totals totals_of(const Tensor& tensor);

}  // namespace benchaudit::kernels
