// Filters and convolutions. Each task copies its part of the input with a border of zeros, so that the inner
// loops need no bounds.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "kernels/parallel.h"
#include "kernels/simd/simd.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels::tuned {
namespace {

/// x[start - before], ... for `count` elements.
Tensor padded_window(const Tensor& x, std::size_t start, std::size_t before, std::size_t count) {
  Tensor window = Tensor::zeros({count});
  const std::size_t present = std::min(start, before);
  const std::size_t first = start - present;
  std::copy_n(x.data() + first, std::min(count - (before - present), x.size() - first),
              window.data() + (before - present));
  return window;
}

std::vector<std::ptrdiff_t> offsets_by(std::size_t count, std::ptrdiff_t step) {
  std::vector<std::ptrdiff_t> offsets(count);
  for (std::size_t k = 0; k < count; ++k) offsets[k] = static_cast<std::ptrdiff_t>(k) * step;
  return offsets;
}

/// The four tables of `SincTaps`, one after the other.
Tensor sinc_tables(std::size_t half, std::size_t count) {
  Tensor tables = Tensor::zeros({4, count});
  for (std::size_t j = 0; j < count; ++j) {
    const double distance = tables[j] = static_cast<double>(half) - j;
    if (j > 2 * half) continue;
    const double constant = tables[count + j] = ((half + j) % 2 == 0 ? 0.5 : -0.5) / std::numbers::pi;
    tables[2 * count + j] = constant * std::cos(std::numbers::pi * distance / half);
    tables[3 * count + j] = constant * std::sin(std::numbers::pi * distance / half);
  }
  return tables;
}

}  // namespace

void fir(const Call& call) {
  const Tensor& x = call.in("x");
  const Tensor& h = call.in("h");
  double* y = call.out("y").data();
  const std::size_t history = h.size() - 1;
  const auto offsets = offsets_by(h.size(), -1);
  in_parallel(x.size(), 8192, [&](std::size_t begin, std::size_t end) {
    const Tensor window = padded_window(x, begin, history, history + end - begin);
    simd::combine(
        {Matrix(h.data(), 1, h.size()), window.data() + history, offsets.data(), end - begin, y + begin});
  });
}

void resample(const Call& call) {
  const Tensor& x = call.in("x");
  Tensor& y = call.out("y");
  const std::size_t half = call.size("half_width");
  const std::size_t count = pieces_of(2 * half + 1, simd::k_widest_vector) * simd::k_widest_vector;
  const Tensor tables = sinc_tables(half, count);
  const double* table = tables.data();
  const simd::SincTaps taps{half, count, table, table + count, table + 2 * count, table + 3 * count};
  const double step = static_cast<double>(x.size()) / y.size();
  const auto centre = [&](std::size_t i) {
    return std::min(static_cast<std::size_t>(i * step), x.size() - 1);
  };
  in_parallel(y.size(), 8 * simd::k_block, [&](std::size_t begin, std::size_t end) {
    const Tensor window = padded_window(x, centre(begin), half, centre(end - 1) - centre(begin) + count);
    std::array<const double*, simd::k_block> starts{};
    std::array<double, simd::k_block> fractions{};
    for (std::size_t first = begin; first < end; first += simd::k_block) {
      const std::size_t outputs = std::min(simd::k_block, end - first);
      for (std::size_t i = 0; i < outputs; ++i) {
        starts[i] = window.data() + (centre(first + i) - centre(begin));
        fractions[i] = (first + i) * step - centre(first + i);
      }
      simd::interpolate(taps, starts.data(), fractions.data(), outputs, y.data() + first);
    }
  });
}

/// A Gaussian is separable: down the columns, and then along the row.
void gaussian2d(const Call& call) {
  const std::size_t height = call.size("height");
  const std::size_t width = call.size("width");
  const std::size_t size = call.size("size");
  const std::size_t radius = size / 2;
  const double sigma = call.real("sigma");
  std::vector<double> weights(size);
  for (std::size_t k = 0; k < size; ++k)
    weights[k] = std::exp(-std::pow((static_cast<double>(k) - radius) / sigma, 2) / 2);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  const auto down = offsets_by(size, static_cast<std::ptrdiff_t>(width));
  const auto along = offsets_by(size, 1);
  const double* x = call.in("x").data();
  double* y = call.out("y").data();
  in_parallel(height, grain_for(width), [&](std::size_t begin, std::size_t end) {
    Tensor line = Tensor::zeros({width + size});
    for (std::size_t row = begin; row < end; ++row) {
      const std::size_t above = std::min(row, radius);
      const std::size_t rows = above + std::min(height - row, radius + 1);
      simd::combine({Matrix(&weights[radius - above], 1, rows), x + (row - above) * width, down.data(), width,
                     line.data() + radius});
      simd::combine({Matrix(weights.data(), 1, size), line.data(), along.data(), width, y + row * width});
    }
  });
}

/// In a padded band of rows, each tap is a fixed offset, so the whole band is one long combination.
void conv3x3(const Tensor& image, const Tensor& weights, Tensor& y) {
  const std::size_t outputs = y.shape()[0];
  const std::size_t height = y.shape()[1];
  const std::size_t width = y.shape()[2];
  const std::size_t channels = image.size() / (height * width);
  const std::size_t pitch = width + 2;
  const std::size_t band = std::min(height, pieces_of(384, pitch));
  // The slack lets a band run on to a whole number of vectors.
  const std::size_t plane = (band + 2) * pitch + simd::k_widest_vector;
  std::vector<std::ptrdiff_t> offsets(channels * 9);
  for (std::size_t tap = 0; tap < offsets.size(); ++tap) {
    offsets[tap] = static_cast<std::ptrdiff_t>(tap / 9 * plane + tap / 3 % 3 * pitch + tap % 3);
  }
  in_parallel(height, band, [&](std::size_t begin, std::size_t end) {
    Tensor padded = Tensor::zeros({channels, plane});
    for (std::size_t channel = 0; channel < channels; ++channel) {
      for (std::size_t row = begin - (begin > 0 ? 1 : 0); row < std::min(height, end + 1); ++row) {
        std::copy_n(image.data() + (channel * height + row) * width, width,
                    &padded[channel * plane + (row + 1 - begin) * pitch + 1]);
      }
    }
    const std::size_t length =
        pieces_of((end - begin) * pitch - 2, simd::k_widest_vector) * simd::k_widest_vector;
    Tensor wide({outputs, length});
    simd::combine({Matrix(weights.data(), outputs, offsets.size()), padded.data(), offsets.data(), length,
                   wide.data(), length});
    for (std::size_t o = 0; o < outputs; ++o) {
      for (std::size_t row = begin; row < end; ++row)
        std::copy_n(&wide[o * length + (row - begin) * pitch], width, &y[(o * height + row) * width]);
    }
  });
}

}  // namespace benchaudit::kernels::tuned
