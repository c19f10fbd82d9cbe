// Statistics of a batch of series, each a row of [series, n].
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "kernels/plain/families.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels {
namespace {

double sum_of_products(const double* a, const double* b, std::size_t n) {
  return std::inner_product(a, a + n, b, 0.0);
}

InputPlan series_input(std::string_view name, const Parameters& p, double seed, double deviation) {
  return {name, {p.size("series"), p.size("n")}, "normal", {{"seed", seed}, {"deviation", deviation}}};
}

/// A running float32 sum of like-signed terms loses digits in proportion to its length.
double long_sum_gain(const Call& call) {
  return std::max(1.0, call.real("n") / 16384);
}

/// h[0] = mean(r^2), h[t] = omega + alpha r[t-1]^2 + beta h[t-1], nll = sum(ln(2 pi h) + r^2 / h) / 2
double garch_likelihood(const double* r, std::size_t n, const double* theta, double* gradient) {
  const auto [omega, alpha, beta] = std::array{theta[0], theta[1], theta[2]};
  double h = sum_of_products(r, r, n) / n;
  std::array<double, 3> dh{};
  double nll = 0;
  std::fill_n(gradient, 3, 0.0);
  for (std::size_t t = 0; t < n; ++t) {
    const double square = r[t] * r[t];
    nll += (std::log(2 * std::numbers::pi * h) + square / h) / 2;
    for (std::size_t i = 0; i < 3; ++i) gradient[i] += (1 - square / h) / (2 * h) * dh[i];
    dh = {1 + beta * dh[0], square + beta * dh[1], h + beta * dh[2]};
    h = omega + alpha * square + beta * h;
  }
  return nll;
}

void garch(const Call& call) {
  const std::size_t n = call.size("n");
  const std::size_t models = call.size("models");
  Tensor& nll = call.out("nll");
  for (std::size_t i = 0; i < nll.size(); ++i) {
    nll[i] = garch_likelihood(call.in("returns").data() + i / models * n, n,
                              call.in("theta").data() + i % models * 3, call.out("gradient").data() + 3 * i);
  }
}

template <void (*version)(const Call&)>
void checked_garch(const Call& call) {
  const Tensor& theta = call.in("theta");
  for (std::size_t i = 0; i < theta.size(); ++i) {
    require(i % 3 == 0 ? theta[i] > 0 : theta[i] >= 0,
            "each row of `theta` needs omega > 0, alpha >= 0 and beta >= 0");
  }
  version(call);
}

void gauge_garch(const Call& call) {
  call.out("nll").scale = call.out("gradient").scale = call.real("n");
  call.out("nll").gain = call.out("gradient").gain = long_sum_gain(call);
}

Plan plan_garch(const Parameters& p, Precision) {
  const Shape fits{p.size("series"), p.size("models")};
  return {{series_input("returns", p, 1, 1),
           {"theta", {p.size("models"), 3}, "values", {{"values", std::vector{0.05, 0.1, 0.85}}}}},
          {{"nll", fits}, {"gradient", {fits[0], fits[1], 3}}},
          2 * k_element_work * element_count(fits) * (p.real("n") + 16)};
}

void realised_variance(const Call& call) {
  const std::size_t n = call.size("n");
  const double* returns = call.in("returns").data();
  Output& variance = call.out("variance");
  for (std::size_t s = 0; s < variance.size(); ++s)
    variance[s] = sum_of_products(returns + s * n, returns + s * n, n);
  variance.gain = long_sum_gain(call);
}

Plan plan_realised_variance(const Parameters& p, Precision) {
  return {{series_input("returns", p, 1, 0.01)}, {{"variance", {p.size("series")}}}};
}

void least_squares(const Call& call) {
  const std::size_t n = call.size("n");
  for (std::size_t s = 0; s < call.size("series"); ++s) {
    const double* x = call.in("x").data() + s * n;
    const double* y = call.in("y").data() + s * n;
    const std::array sums{std::accumulate(x, x + n, 0.0), std::accumulate(y, y + n, 0.0),
                          sum_of_products(x, x, n), sum_of_products(x, y, n), sum_of_products(y, y, n)};
    std::copy(sums.begin(), sums.end(), call.out("sums").data() + s * sums.size());
    double xx = 0, xy = 0, yy = 0;
    for (std::size_t t = 0; t < n; ++t) {
      const double dx = x[t] - sums[0] / n;
      const double dy = y[t] - sums[1] / n;
      xx += dx * dx;
      xy += dx * dy;
      yy += dy * dy;
    }
    call.out("slope")[s] = xy / xx;
    call.out("intercept")[s] = (sums[1] - xy / xx * sums[0]) / n;
    call.out("r_squared")[s] = xy * xy / (xx * yy);
  }
}

void gauge_least_squares(const Call& call) {
  call.out("intercept").scale = totals_of(call.in("y")).rms;
  call.out("slope").scale = call.out("intercept").scale / totals_of(call.in("x")).rms;
  call.out("r_squared").scale = std::sqrt(call.out("r_squared").totals.rms);
  for (const char* name : {"sums", "slope", "intercept", "r_squared"})
    call.out(name).gain = long_sum_gain(call);
}

Plan plan_least_squares(const Parameters& p, Precision) {
  require(p.size("n") >= 2, "`n` must be at least 2");
  const Shape each{p.size("series")};
  return {{series_input("x", p, 1, 1), series_input("y", p, 2, 1)},
          {{"slope", each}, {"intercept", each}, {"r_squared", each}, {"sums", {each[0], 5}}},
          3 * k_element_work * p.real("series") * (p.real("n") + 32)};
}

void rolling_sum_squares(const Call& call) {
  const std::size_t n = call.size("n");
  const std::size_t window = call.size("window");
  const Tensor& x = call.in("x");
  double* y = call.out("y").data();
  for (const double* row = x.begin(); row != x.end(); row += n) {
    for (std::size_t t = 0; t + window <= n; ++t) *y++ = sum_of_products(row + t, row + t, window);
  }
}

Plan plan_rolling_sum_squares(const Parameters& p, Precision) {
  require(p.size("window") <= p.size("n"), "`window` must be at most `n`");
  return {{series_input("x", p, 1, 1)},
          {{"y", {p.size("series"), p.size("n") - p.size("window") + 1}}},
          k_element_work * p.real("series") * p.real("n")};
}

}  // namespace

void add_time_series(std::vector<Kernel>& table) {
  const Parameter series = size_parameter("series", 4, "independent series");
  const Parameter length = size_parameter("n", 390, "observations in each");
  table.push_back(
      {.name = "garch",
       .summary =
           "Gaussian GARCH(1,1) negative log-likelihood from h[0] = mean(returns^2), and its gradient by "
           "theta = (omega, alpha, beta)",
       .parameters = {series, length,
                      size_parameter("models", 1, "rows of theta, each tried on every series")},
       .plan = plan_garch,
       .plain = checked_garch<garch>,
       .tuned = checked_garch<tuned::garch>,
       .gauge = gauge_garch,
       .trials = {"series=2 n=37 models=2 theta.values=0.05,0.1,0.85,0.4,0.3,0.2", "series=70 n=1031"},
       .derivatives = {{"nll", "theta", "gradient"}}});
  table.push_back({.name = "realised_variance",
                   .summary = "the sum of squared returns of each series",
                   .parameters = {series, length},
                   .plan = plan_realised_variance,
                   .plain = realised_variance});
  table.push_back(
      {.name = "least_squares",
       .summary = "the line of y on x for each series; sums holds those of x, y, x x, x y and y y",
       .parameters = {series, length},
       .plan = plan_least_squares,
       .plain = least_squares,
       .gauge = gauge_least_squares});
  table.push_back({.name = "rolling_sum_squares",
                   .summary = "y[t] = x[t]^2 + ... + x[t + window - 1]^2, for every whole window",
                   .parameters = {series, length, size_parameter("window", 20, "observations in a window")},
                   .plan = plan_rolling_sum_squares,
                   .plain = rolling_sum_squares,
                   .tuned = tuned::rolling_sum_squares,
                   .trials = {"series=50 n=1013", "n=9 window=9", "n=9 window=1"}});
}

}  // namespace benchaudit::kernels
