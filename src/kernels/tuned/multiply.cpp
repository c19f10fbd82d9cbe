// Matrix products, cut into tiles by their sizes alone, so that any number of threads gives the same bits.
#include <algorithm>
#include <array>

#include "kernels/parallel.h"
#include "kernels/simd/simd.h"
#include "kernels/tuned/blas.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels::tuned {
namespace {

/// Every tile packs its own copy of the operands, so tiles are as large as leaves a few threads busy.
constexpr double k_largest_tile = 512 * 512;
constexpr std::size_t k_wanted_tiles = 4;
constexpr double k_smallest_task = 2e6;

/// Below this many multiplications, loading OpenBLAS would take longer than all of them.
constexpr double k_smallest_blas_product = 1e5;

/// Halves the longer side, in multiples of 8.
std::pair<std::size_t, std::size_t> tile_shape(const Product& product) {
  std::size_t height = product.a.rows;
  std::size_t width = product.b.columns;
  for (std::size_t tiles = 1; std::max(height, width) > 16; tiles *= 2) {
    const double area = static_cast<double>(height) * width;
    if (area <= k_largest_tile && (tiles >= k_wanted_tiles || area * product.a.columns < k_smallest_task))
      break;
    std::size_t& longer = height >= width ? height : width;
    longer = pieces_of(longer, 16) * 8;
  }
  return {height, width};
}

}  // namespace

void multiply_without_blas(const Product& product, std::size_t c_step) {
  // A panel of b that stays in the first-level cache.
  constexpr std::size_t k_depth = 128;
  constexpr std::size_t k_width = 24;
  alignas(64) std::array<double, k_depth * k_width> panel;
  std::array<std::ptrdiff_t, k_depth> offsets;
  for (std::size_t k = 0; k < k_depth; ++k) offsets[k] = static_cast<std::ptrdiff_t>(k * k_width);
  const Matrix& b = product.b;
  for (std::size_t row = 0; row < b.rows; row += k_depth) {
    for (std::size_t column = 0; column < b.columns; column += k_width) {
      const Matrix part =
          b.part(row, column, std::min(k_depth, b.rows - row), std::min(k_width, b.columns - column));
      for (std::size_t k = 0; k < part.rows; ++k) {
        for (std::size_t j = 0; j < part.columns; ++j) panel[k * k_width + j] = product.alpha * part(k, j);
      }
      simd::combine({product.a.part(0, row, product.a.rows, part.rows), panel.data(), offsets.data(),
                     part.columns, product.c + column, c_step, product.accumulate || row > 0});
    }
  }
}

void multiply_tile(const Product& product, std::size_t c_step) {
  const bool large =
      static_cast<double>(product.a.rows) * product.a.columns * product.b.columns >= k_smallest_blas_product;
  if (!large || !multiply_with_blas(product, c_step)) multiply_without_blas(product, c_step);
}

void multiply(const Product& product) {
  const Matrix& a = product.a;
  const Matrix& b = product.b;
  const auto tile = tile_shape(product);
  const std::size_t across = pieces_of(b.columns, tile.second);
  in_parallel(pieces_of(a.rows, tile.first) * across, 1, [&](std::size_t index, std::size_t) {
    const std::size_t row = index / across * tile.first;
    const std::size_t column = index % across * tile.second;
    multiply_tile({a.part(row, 0, std::min(tile.first, a.rows - row), a.columns),
                   b.part(0, column, b.rows, std::min(tile.second, b.columns - column)),
                   product.c + row * b.columns + column, product.alpha, product.accumulate},
                  b.columns);
  });
}

}  // namespace benchaudit::kernels::tuned
