// Kernels whose rows are independent: threads share the rows, and each row is vectorised.
#include <algorithm>

#include "kernels/adam.h"
#include "kernels/parallel.h"
#include "kernels/simd/simd.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels::tuned {
namespace {

void for_each_row(std::size_t rows, std::size_t length, FunctionRef<void(std::size_t)> body) {
  in_parallel(rows, grain_for(length), [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) body(row);
  });
}

/// `body(row, x, y)` receives one row of the input x and of the output y.
void map_rows(const Call& call, FunctionRef<void(std::size_t, const double*, double*)> body) {
  const std::size_t columns = call.size("columns");
  const double* x = call.in("x").data();
  double* y = call.out("y").data();
  for_each_row(call.size("rows"), columns,
               [&](std::size_t row) { body(row, x + row * columns, y + row * columns); });
}

void normalise_rows(const Call& call, const double* bias) {
  const Tensor& weight = call.in("weight");
  const double epsilon = call.real("epsilon");
  map_rows(call, [&](std::size_t, const double* x, double* y) {
    simd::normalise(x, weight.data(), bias, epsilon, weight.size(), y);
  });
}

void map_pairs(const Call& call, const Tensor& other,
               void (*apply)(const double*, const double*, std::size_t, double*)) {
  const double* x = call.in("x").data();
  double* y = call.out("y").data();
  in_parallel(other.size(), grain_for(0), [&](std::size_t begin, std::size_t end) {
    apply(x + begin, other.data() + begin, end - begin, y + begin);
  });
}

/// A window is the end of one block of `window` elements and the start of the next. Unlike a difference of
/// running sums, this never subtracts, so a large value cannot spoil the windows after it.
void rolling_row(const double* x, std::size_t outputs, std::size_t window, double* y) {
  for (std::size_t start = 0; start < outputs; start += window) {
    double sum = 0;
    for (std::size_t t = start + window; t-- > start;) {
      sum += x[t] * x[t];
      if (t < outputs) y[t] = sum;
    }
    sum = 0;
    for (std::size_t t = start + 1; t < std::min(outputs, start + window); ++t) {
      sum += x[t + window - 1] * x[t + window - 1];
      y[t] += sum;
    }
  }
}

}  // namespace

void rmsnorm(const Call& call) {
  normalise_rows(call, nullptr);
}

void layernorm(const Call& call) {
  normalise_rows(call, call.in("bias").data());
}

void masked_softmax(const Call& call) {
  const std::size_t columns = call.size("columns");
  map_rows(call, [&](std::size_t row, const double* x, double* y) {
    simd::softmax(x, row % columns + 1, columns, y);
  });
}

void swiglu(const Call& call) {
  map_pairs(call, call.in("up"), simd::swiglu);
}

void gelu_residual(const Call& call) {
  map_pairs(call, call.in("residual"), simd::gelu_residual);
}

void rope(const Call& call) {
  const std::size_t half = call.size("columns") / 2;
  const double* cosines = call.in("cos").data();
  const double* sines = call.in("sin").data();
  map_rows(call, [&](std::size_t row, const double* x, double* y) {
    simd::rope(x, cosines + row * half, sines + row * half, half, y);
  });
}

void adam(const AdamStep& step) {
  in_parallel(step.count, grain_for(0), [&](std::size_t begin, std::size_t end) {
    AdamStep part = step;
    part.count = end - begin;
    part.g += begin;
    part.m += begin;
    part.v += begin;
    part.w += begin;
    simd::adam(part);
  });
}

void garch(const Call& call) {
  const std::size_t n = call.size("n");
  const std::size_t models = call.size("models");
  const double* returns = call.in("returns").data();
  const double* theta = call.in("theta").data();
  double* gradient = call.out("gradient").data();
  Tensor& nll = call.out("nll");
  for_each_row(nll.size(), n, [&](std::size_t i) {
    nll[i] = simd::garch(returns + i / models * n, n, theta + i % models * 3, gradient + 3 * i);
  });
}

void rolling_sum_squares(const Call& call) {
  const std::size_t n = call.size("n");
  const std::size_t window = call.size("window");
  const std::size_t outputs = n - window + 1;
  const double* x = call.in("x").data();
  double* y = call.out("y").data();
  for_each_row(call.size("series"), n,
               [&](std::size_t row) { rolling_row(x + row * n, outputs, window, y + row * outputs); });
}

}  // namespace benchaudit::kernels::tuned
