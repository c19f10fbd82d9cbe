// Filters. Whatever lies outside an array reads as zero.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/plain/families.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels {
namespace {

using std::numbers::pi;

Plan plan_fir(const Parameters& p, Precision) {
  return {{uniform_input("x", {p.size("n")}, 1), uniform_input("h", {p.size("taps")}, 2)},
          {{"y", {p.size("n")}}},
          4 * p.real("n") * p.real("taps"),
          4 * p.real("taps")};
}

void fir(const Call& call) {
  const Tensor& x = call.in("x");
  const Tensor& h = call.in("h");
  Tensor& y = call.out("y");
  for (std::size_t i = 0; i < y.size(); ++i) {
    y[i] = 0;
    for (std::size_t j = 0; j < h.size() && j <= i; ++j) y[i] += h[j] * x[i - j];
  }
}

struct LowPass {
  explicit LowPass(const Parameters& p) {
    const double omega = 2 * pi * p.real("cutoff") / p.real("sample_rate");
    const double alpha = std::sin(omega) / (2 * p.real("q"));
    b0 = (1 - std::cos(omega)) / (2 * (1 + alpha));
    a1 = -2 * std::cos(omega) / (1 + alpha);
    a2 = (1 - alpha) / (1 + alpha);
  }
  double b0, a1, a2;  // b1 = 2 b0 and b2 = b0
};

Plan plan_biquad(const Parameters& p, Precision) {
  require(p.real("cutoff") < p.real("sample_rate") / 2, "`cutoff` must be below half the `sample_rate`");
  return {{uniform_input("x", {p.size("n")}, 1)}, {{"y", {p.size("n")}}}, 9 * k_scalar_work * p.real("n")};
}

void biquad(const Call& call) {
  const LowPass filter(call);
  const Tensor& x = call.in("x");
  Tensor& y = call.out("y");
  double x1 = 0, x2 = 0, y1 = 0, y2 = 0;
  for (std::size_t i = 0; i < y.size(); ++i) {
    y[i] = filter.b0 * (x[i] + 2 * x1 + x2) - filter.a2 * y2 - filter.a1 * y1;
    x2 = std::exchange(x1, x[i]);
    y2 = std::exchange(y1, y[i]);
  }
}

/// Poles near the unit circle make the response sensitive to the last bits of the coefficients.
void gauge_biquad(const Call& call) {
  const LowPass filter(call);
  call.out("y").gain = std::max(1.0, 0.01 / std::min(1 - std::abs(filter.a1) + filter.a2, 1 - filter.a2));
}

Plan plan_resample(const Parameters& p, Precision) {
  const std::size_t outputs = p.size("n") * p.size("up") / p.size("down");
  require(outputs > 0, "n up / down must be at least 1");
  return {{uniform_input("x", {p.size("n")}, 1)},
          {{"y", {outputs}}},
          outputs * (k_libm_work + 2 * k_scalar_work * p.real("half_width")),
          16 * p.real("half_width")};
}

void resample(const Call& call) {
  const Tensor& x = call.in("x");
  Tensor& y = call.out("y");
  const std::size_t half = call.size("half_width");
  const double step = static_cast<double>(x.size()) / y.size();
  for (std::size_t i = 0; i < y.size(); ++i) {
    const double position = i * step;
    const auto centre = static_cast<std::size_t>(position);
    y[i] = 0;
    for (std::size_t j = centre - std::min(centre, half); j <= centre + half && j < x.size(); ++j) {
      const double angle = pi * (position - j);
      const double sinc = angle == 0 ? 1 : std::sin(angle) / angle;
      y[i] += x[j] * sinc * (1 + std::cos(angle / half)) / 2;
    }
  }
}

Plan plan_gaussian(const Parameters& p, Precision) {
  require(p.size("size") % 2 == 1, "`size` must be odd");
  const Shape shape{p.size("height"), p.size("width")};
  return {{uniform_input("x", shape, 1)},
          {{"y", shape}},
          (8 * element_count(shape) + k_libm_work) * p.real("size"),
          2 * p.real("width") + 8 * p.real("size")};
}

void gaussian2d(const Call& call) {
  const auto height = static_cast<std::ptrdiff_t>(call.size("height"));
  const auto width = static_cast<std::ptrdiff_t>(call.size("width"));
  const auto radius = static_cast<std::ptrdiff_t>(call.size("size") / 2);
  const double sigma = call.real("sigma");
  const Tensor& x = call.in("x");
  Tensor& y = call.out("y");
  y.zero();
  double total = 0;
  for (std::ptrdiff_t a = -radius; a <= radius; ++a) {
    for (std::ptrdiff_t b = -radius; b <= radius; ++b) {
      const double weight = std::exp(-static_cast<double>(a * a + b * b) / (2 * sigma * sigma));
      total += weight;
      for (auto r = std::max<std::ptrdiff_t>(0, -a); r < std::min(height, height - a); ++r) {
        for (auto c = std::max<std::ptrdiff_t>(0, -b); c < std::min(width, width - b); ++c) {
          y[r * width + c] += weight * x[(r + a) * width + c + b];
        }
      }
    }
  }
  for (double& value : y) value /= total;
}

}  // namespace

void add_filters(std::vector<Kernel>& table) {
  const Parameter samples = size_parameter("n", 4096, "samples");
  table.push_back({.name = "fir",
                   .summary = "y[i] = sum_j h[j] x[i-j], for i < n",
                   .parameters = {samples, size_parameter("taps", 127, "the length of h")},
                   .plan = plan_fir,
                   .plain = fir,
                   .tuned = tuned::fir,
                   .trials = {"n=20011 taps=13", "n=5 taps=9"}});
  table.push_back({.name = "biquad",
                   .summary = "second-order low-pass filter (bilinear transform), starting at rest",
                   .parameters = {samples, positive_parameter("cutoff", 1000, "in Hz"),
                                  positive_parameter("sample_rate", 48000, "in Hz"),
                                  positive_parameter("q", 0.7071, "the quality factor")},
                   .plan = plan_biquad,
                   .plain = biquad,
                   .gauge = gauge_biquad});
  table.push_back({.name = "resample",
                   .summary = "Hann-windowed sinc interpolation at M = floor(n up / down) positions i n / M",
                   .parameters = {samples, size_parameter("up", 160, "the ratio's numerator"),
                                  size_parameter("down", 147, "its denominator"),
                                  size_parameter("half_width", 16, "taps on each side of floor(position)")},
                   .plan = plan_resample,
                   .plain = resample,
                   .tuned = tuned::resample,
                   .trials = {"n=2501", "n=7 up=3 down=1 half_width=1", "n=900 up=1 down=70 half_width=5"}});
  table.push_back(
      {.name = "gaussian2d",
       .summary = "2-D Gaussian blur with weights that sum to 1, and zero padding",
       .parameters = {size_parameter("height", 64, "rows"), size_parameter("width", 64, "columns"),
                      size_parameter("size", 5, "the side of the window; odd"),
                      positive_parameter("sigma", 1, "in pixels")},
       .plan = plan_gaussian,
       .plain = gaussian2d,
       .tuned = tuned::gaussian2d,
       .trials = {"height=301 width=67", "height=2 width=1 size=7"}});
}

}  // namespace benchaudit::kernels
