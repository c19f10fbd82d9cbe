// Everything here is brought to one form: several short transforms, side by side in the lanes of a vector.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/parallel.h"
#include "kernels/simd/simd.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels::tuned {
namespace {

using simd::Complex;
using simd::k_fft_lanes;

Complex times(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

Complex conjugate(Complex z) {
  return {z.re, -z.im};
}

/// e^(-2 pi i k / n), for k < count.
std::vector<Complex> first_roots(std::size_t count, std::size_t n) {
  std::vector<Complex> roots(count);
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t quarter = n / 4;
    const double angle = -2 * std::numbers::pi * k / n;
    roots[k] = quarter > 0 && k >= quarter ? times(roots[k - quarter], {0, -1})
                                           : Complex{std::cos(angle), std::sin(angle)};
  }
  return roots;
}

struct TransformTables {
  explicit TransformTables(std::size_t n) : n(n), roots(first_roots(n, n)), reversed(n) {
    for (std::size_t k = 1; k < n; ++k) reversed[k] = reversed[k / 2] / 2 + (k % 2) * (n / 2);
  }
  std::size_t n;
  std::vector<Complex> roots;
  std::vector<std::size_t> reversed;
};

class LaneTransform {
 public:
  explicit LaneTransform(const TransformTables& tables)
      : tables_(tables), rows_({tables.n, 2, k_fft_lanes}) {}

  /// Transforms `element(lane, j)` in the first `lanes` lanes.
  template <typename Element>
  void run(std::size_t lanes, const Element& element) {
    if (lanes < k_fft_lanes) rows_.zero();
    double* row = rows_.data();
    for (std::size_t j = 0; j < tables_.n; ++j, row += 2 * k_fft_lanes) {
#pragma GCC unroll 4
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const Complex z = element(lane, j);
        row[lane] = z.re;
        row[k_fft_lanes + lane] = z.im;
      }
    }
    simd::transform_lanes(rows_.data(), tables_.n, tables_.roots.data());
  }

  Complex bin(std::size_t lane, std::size_t k) const {
    const double* at = rows_.data() + tables_.reversed[k] * 2 * k_fft_lanes + lane;
    return {at[0], at[k_fft_lanes]};
  }

 private:
  const TransformTables& tables_;
  Tensor rows_;
};

/// Transform t takes `load(t, j)`, and `store(t, k, value)` receives its bins.
template <typename Load, typename Store>
void transform_many(std::size_t n, std::size_t count, const Load& load, const Store& store) {
  const TransformTables tables(n);
  in_parallel(count, k_fft_lanes * grain_for(n), [&](std::size_t begin, std::size_t end) {
    LaneTransform transform(tables);
    for (std::size_t first = begin; first < end; first += k_fft_lanes) {
      const std::size_t lanes = std::min(k_fft_lanes, end - first);
      transform.run(lanes, [&](std::size_t lane, std::size_t j) { return load(first + lane, j); });
      for (std::size_t k = 0; k < n; ++k) {
        for (std::size_t lane = 0; lane < lanes; ++lane) store(first + lane, k, transform.bin(lane, k));
      }
    }
  });
}

/// Conjugating before and after turns a transform into its inverse.
struct Direction {
  Complex read(const double* x, std::size_t i) const { return {x[2 * i], sign * x[2 * i + 1]}; }
  void write(Complex z, double* y, std::size_t i) const {
    y[2 * i] = factor * z.re;
    y[2 * i + 1] = factor * sign * z.im;
  }
  double sign = 1;
  double factor = 1;
};

/// A long transform as a matrix: transform its columns, turn each element, transpose, and transform the
/// columns again.
void transform_long(const double* x, std::size_t n, const Direction& direction, double* y) {
  const int shift = std::countr_zero(n) / 2;
  const std::size_t width = std::size_t{1} << shift;
  const std::size_t height = n / width;
  const std::vector<Complex> fine = first_roots(width, n);
  const std::vector<Complex> coarse = first_roots(height, height);
  const Direction as_it_is;
  transform_many(
      height, width, [&](std::size_t column, std::size_t j) { return direction.read(x, j * width + column); },
      [&](std::size_t column, std::size_t k, Complex z) {
        const std::size_t turn = column * k;
        as_it_is.write(times(z, times(coarse[turn >> shift], fine[turn & (width - 1)])), y,
                       column * height + k);
      });
  transform_many(
      width, height, [&](std::size_t column, std::size_t j) { return as_it_is.read(y, j * height + column); },
      [&](std::size_t column, std::size_t k, Complex z) { direction.write(z, y, k * height + column); });
}

}  // namespace

void fft(const Call& call) {
  const std::size_t n = call.size("n");
  const Direction direction = call.flag("inverse") ? Direction{-1, 1.0 / n} : Direction{};
  const double* x = call.in("x").data();
  double* y = call.out("y").data();
  if (n <= 8192) {
    transform_many(
        n, call.size("batch"), [&](std::size_t t, std::size_t j) { return direction.read(x, t * n + j); },
        [&](std::size_t t, std::size_t k, Complex z) { direction.write(z, y, t * n + k); });
    return;
  }
  in_parallel(call.size("batch"), 1, [&](std::size_t t, std::size_t) {
    transform_long(x + 2 * t * n, n, direction, y + 2 * t * n);
  });
}

/// Two real frames share a lane, as its real and imaginary parts, and are parted by symmetry.
void stft(const Call& call) {
  const TransformTables tables(call.size("frame"));
  const std::size_t n = tables.n;
  const std::size_t hop = call.size("hop");
  const std::size_t frames = call.out("y").shape()[0];
  const std::size_t bins = n / 2 + 1;
  const bool hann = call.choice("window") == "hann";
  std::vector<double> half_window(n);
  for (std::size_t j = 0; j < n; ++j) half_window[j] = hann ? (1 - tables.roots[j].re) / 4 : 0.5;
  const double* x = call.in("x").data();
  double* y = call.out("y").data();
  in_parallel(frames, 2 * k_fft_lanes * grain_for(n), [&](std::size_t begin, std::size_t end) {
    LaneTransform transform(tables);

    for (std::size_t first = begin; first < end; first += 2 * k_fft_lanes) {
      std::array<const double*, 2 * k_fft_lanes> starts{};
      for (std::size_t i = 0; i < starts.size(); ++i) starts[i] = x + std::min(first + i, end - 1) * hop;
      transform.run(k_fft_lanes, [&](std::size_t lane, std::size_t j) {
        return Complex{half_window[j] * starts[2 * lane][j], half_window[j] * starts[2 * lane + 1][j]};
      });
      for (std::size_t lane = 0, even = first; lane < k_fft_lanes && even < end; ++lane, even += 2) {
        for (std::size_t k = 0; k < bins; ++k) {
          const Complex z = transform.bin(lane, k);
          const Complex mirror = transform.bin(lane, (n - k) & (n - 1));
          Direction().write({z.re + mirror.re, z.im - mirror.im}, y, even * bins + k);
          if (even + 1 < end)
            Direction().write({z.im + mirror.im, mirror.re - z.re}, y, (even + 1) * bins + k);
        }
      }
    }
  });
  call.out("frames")[0] = static_cast<double>(frames);
}

/// Overlap-save, with two real blocks in each lane.
void fft_convolve(const Call& call) {
  const bool swapped = call.size("taps") > call.size("n");
  const Tensor& x = call.in(swapped ? "h" : "x");
  const Tensor& h = call.in(swapped ? "x" : "h");
  Tensor& y = call.out("y");
  const TransformTables tables(std::max<std::size_t>(256, std::bit_ceil(3 * h.size())));
  const std::size_t overlap = h.size() - 1;
  const std::size_t fresh = tables.n - overlap;
  std::vector<Complex> response(tables.n);
  LaneTransform of_taps(tables);
  of_taps.run(1, [&](std::size_t, std::size_t j) { return Complex{j < h.size() ? h[j] / tables.n : 0, 0}; });
  for (std::size_t k = 0; k < tables.n; ++k) response[k] = of_taps.bin(0, k);

  const std::size_t group = 2 * k_fft_lanes * fresh;
  in_parallel(y.size(), group * grain_for(tables.n), [&](std::size_t begin, std::size_t end) {
    LaneTransform forward(tables);
    LaneTransform backward(tables);
    // Before the start, the index wraps round to a huge number.
    const auto sample = [&](std::size_t i) { return i < x.size() ? x[i] : 0; };
    for (std::size_t first = begin; first < end; first += group) {
      forward.run(k_fft_lanes, [&](std::size_t lane, std::size_t j) {
        const std::size_t i = first + 2 * lane * fresh + j - overlap;
        return Complex{sample(i), sample(i + fresh)};
      });
      backward.run(k_fft_lanes, [&](std::size_t lane, std::size_t k) {
        return conjugate(times(forward.bin(lane, k), response[k]));
      });
      for (std::size_t j = 0; j < fresh; ++j) {
        for (std::size_t lane = 0, i = first + j; lane < k_fft_lanes && i < end; ++lane, i += 2 * fresh) {
          const Complex z = backward.bin(lane, overlap + j);
          y[i] = z.re;
          if (i + fresh < end) y[i + fresh] = -z.im;
        }
      }
    }
  });
}

}  // namespace benchaudit::kernels::tuned
