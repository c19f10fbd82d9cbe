// Fourier transforms. A complex number is a last axis of 2: real, then imaginary.
#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>

#include "kernels/plain/families.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels {
namespace {

using Signal = std::vector<std::complex<double>>;

/// e^(-2 pi i k / n)
std::complex<double> root_of_unity(std::size_t k, std::size_t n) {
  return std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k % n) / static_cast<double>(n));
}

/// X[k] = sum_j x[j] e^(-2 pi i j k / n): by halves while n is even, then by that sum.
Signal transform(const Signal& x) {
  const std::size_t n = x.size();
  if (n == 1) return x;
  Signal result(n);
  if (n % 2 == 1) {
    for (std::size_t k = 0; k < n; ++k) {
      for (std::size_t j = 0; j < n; ++j) result[k] += x[j] * root_of_unity(j * k, n);
    }
    return result;
  }
  Signal even(n / 2);
  Signal odd(n / 2);
  for (std::size_t j = 0; j < n; ++j) (j % 2 == 0 ? even : odd)[j / 2] = x[j];
  even = transform(even);
  odd = transform(odd);
  for (std::size_t k = 0; k < n / 2; ++k) {
    const std::complex<double> turned = root_of_unity(k, n) * odd[k];
    result[k] = even[k] + turned;
    result[k + n / 2] = even[k] - turned;
  }
  return result;
}

double transform_work(std::size_t n) {
  const auto halvings = static_cast<double>(std::countr_zero(n));
  if (std::has_single_bit(n)) return k_scalar_work * n * (halvings + 1);
  return k_libm_work * n * (halvings + static_cast<double>(n >> std::countr_zero(n)));
}

Plan plan_fft(const Parameters& p, Precision) {
  const Shape shape{p.size("batch"), p.size("n"), 2};
  return {{uniform_input("x", shape, 1)},
          {{"y", shape}},
          p.real("batch") * transform_work(p.size("n")),
          10 * p.real("n")};
}

void fft(const Call& call) {
  const std::size_t n = call.size("n");
  // The inverse is the conjugate of the transform of the conjugate, over n.
  const double sign = call.flag("inverse") ? -1 : 1;
  const double factor = call.flag("inverse") ? 1.0 / n : 1;
  const Tensor& x = call.in("x");
  Tensor& y = call.out("y");
  Signal signal(n);
  for (std::size_t start = 0; start < x.size(); start += 2 * n) {
    for (std::size_t j = 0; j < n; ++j) signal[j] = {x[start + 2 * j], sign * x[start + 2 * j + 1]};
    signal = transform(signal);
    for (std::size_t k = 0; k < n; ++k) {
      y[start + 2 * k] = factor * signal[k].real();
      y[start + 2 * k + 1] = sign * factor * signal[k].imag();
    }
  }
}

Plan plan_fft_convolve(const Parameters& p, Precision) {
  const std::size_t outputs = p.size("n") + p.size("taps") - 1;
  return {{uniform_input("x", {p.size("n")}, 1), uniform_input("h", {p.size("taps")}, 2)},
          {{"y", {outputs}}},
          3 * transform_work(std::bit_ceil(outputs + 8 * p.size("taps"))),
          256 * std::min(p.real("n"), p.real("taps"))};
}

/// The sum that a product of transforms stands for.
void convolve_directly(const Call& call) {
  const Tensor& x = call.in("x");
  const Tensor& h = call.in("h");
  Tensor& y = call.out("y");
  y.zero();
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < h.size(); ++j) y[i + j] += h[j] * x[i];
  }
}

Plan plan_stft(const Parameters& p, Precision) {
  require(p.size("frame") <= p.size("n"), "`frame` must be at most `n`");
  const std::size_t frames = (p.size("n") - p.size("frame")) / p.size("hop") + 1;
  return {{uniform_input("x", {p.size("n")}, 1)},
          {{"y", {frames, p.size("frame") / 2 + 1, 2}}, {"frames", {}}},
          frames * transform_work(p.size("frame")),
          24 * p.real("frame")};
}

void stft(const Call& call) {
  const std::size_t n = call.size("frame");
  const std::size_t hop = call.size("hop");
  const bool hann = call.choice("window") == "hann";
  const Tensor& x = call.in("x");
  double* y = call.out("y").data();
  std::size_t frames = 0;
  Signal signal(n);
  for (std::size_t start = 0; start + n <= x.size(); start += hop, ++frames) {
    for (std::size_t j = 0; j < n; ++j)
      signal[j] = x[start + j] * (hann ? (1 - root_of_unity(j, n).real()) / 2 : 1);
    signal = transform(signal);
    for (std::size_t k = 0; k <= n / 2; ++k) {
      *y++ = signal[k].real();
      *y++ = signal[k].imag();
    }
  }
  call.out("frames")[0] = static_cast<double>(frames);
}

}  // namespace

void add_fourier(std::vector<Kernel>& table) {
  table.push_back(
      {.name = "fft",
       .summary = "y[k] = sum_j x[j] exp(-2 pi i j k / n); the last axis is real, imaginary",
       .parameters = {size_parameter("n", 1024, "the length; a power of two is fastest"),
                      size_parameter("batch", 1, "transforms"),
                      flag_parameter("inverse", "use exp(+...), and divide by n")},
       .plan = plan_fft,
       .plain = fft,
       .tuned = [](const Call& call) { (std::has_single_bit(call.size("n")) ? tuned::fft : fft)(call); },
       .trials = {"n=128 batch=7", "n=16384", "n=32768 inverse=true", "n=4 inverse=true", "n=1"}});
  table.push_back(
      {.name = "fft_convolve",
       .summary = "y[i] = sum_j h[j] x[i-j], for all n + taps - 1 outputs",
       .parameters = {size_parameter("n", 4096, "samples"), size_parameter("taps", 256, "the length of h")},
       .plan = plan_fft_convolve,
       .plain = convolve_directly,
       .tuned = tuned::fft_convolve,
       .trials = {"n=30011 taps=97", "n=3 taps=300", "n=1 taps=1"}});
  table.push_back(
      {.name = "stft",
       .summary = "the transform of each whole frame, bins 0 to frame / 2, without padding or scaling",
       .parameters = {size_parameter("n", 8192, "samples"),
                      size_parameter("frame", 1024, "samples in a frame"),
                      size_parameter("hop", 256, "samples between frames"),
                      choice_parameter("window", {"hann", "rectangular"}, "the Hann window is periodic")},
       .plan = plan_stft,
       .plain = stft,
       .tuned =
           [](const Call& call) { (std::has_single_bit(call.size("frame")) ? tuned::stft : stft)(call); },
       .gauge = [](const Call& call) { call.out("frames").bound = 0; },
       .trials = {"n=3001 frame=64 hop=7", "n=2 frame=2 window=rectangular"}});
}

}  // namespace benchaudit::kernels
