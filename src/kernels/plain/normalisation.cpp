// Operations that scale each row by a property of that row.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/plain/rows.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels {
namespace {

/// Writes z = (x - mean) / root, and returns root = sqrt(mean((x - mean)^2) + epsilon). Rmsnorm takes the
/// mean as 0.
double standardise(const double* x, bool centred, double epsilon, std::vector<double>& z) {
  const auto n = static_cast<double>(z.size());
  const double mean = centred ? std::accumulate(x, x + z.size(), 0.0) / n : 0;
  for (std::size_t c = 0; c < z.size(); ++c) z[c] = x[c] - mean;
  const double root = std::sqrt(std::inner_product(z.begin(), z.end(), z.begin(), 0.0) / n + epsilon);
  for (double& value : z) value /= root;
  return root;
}

/// y = weight z (+ bias)
template <bool centred>
void normalise(const Call& call) {
  const Tensor& x = call.in("x");
  const Tensor& weight = call.in("weight");
  const double* bias = centred ? call.in("bias").data() : nullptr;
  Tensor& y = call.out("y");
  std::vector<double> z(weight.size());
  for (std::size_t row = 0; row < x.size(); row += z.size()) {
    standardise(x.data() + row, centred, call.real("epsilon"), z);
    for (std::size_t c = 0; c < z.size(); ++c) y[row + c] = weight[c] * z[c] + (centred ? bias[c] : 0);
  }
}

/// With g = weight dy: dx = (g - z mean(g z) - mean(g)) / root, the last mean only if centred.
template <bool centred>
void normalise_backward(const Call& call) {
  const Tensor& x = call.in("x");
  const Tensor& weight = call.in("weight");
  const Tensor& dy = call.in("dy");
  Tensor& dx = call.out("dx");
  Tensor& dweight = call.out("dweight");
  dweight.zero();
  std::vector<double> dbias(weight.size());
  std::vector<double> z(weight.size());
  for (std::size_t row = 0; row < x.size(); row += z.size()) {
    const double root = standardise(x.data() + row, centred, call.real("epsilon"), z);
    double sum_g = 0;
    double sum_gz = 0;
    for (std::size_t c = 0; c < z.size(); ++c) {
      sum_g += weight[c] * dy[row + c];
      sum_gz += weight[c] * dy[row + c] * z[c];
      dweight[c] += dy[row + c] * z[c];
      dbias[c] += dy[row + c];
    }
    for (std::size_t c = 0; c < z.size(); ++c) {
      dx[row + c] = (weight[c] * dy[row + c] - (z[c] * sum_gz + (centred ? sum_g : 0)) / z.size()) / root;
    }
  }
  if (centred) std::copy(dbias.begin(), dbias.end(), call.out("dbias").begin());
}

Plan plan_rmsnorm(const Parameters& p, Precision) {
  return with_backward(row_plan(p, {near_one_input("weight", {p.size("columns")})}, k_element_work), p,
                       {"dx", "dweight"});
}

Plan plan_layernorm(const Parameters& p, Precision) {
  const Shape row{p.size("columns")};
  return with_backward(
      row_plan(p, {near_one_input("weight", row), slow_wave_input("bias", row, "sine")}, k_element_work), p,
      {"dx", "dweight", "dbias"});
}

void masked_softmax(const Call& call) {
  const std::size_t columns = call.size("columns");
  call.out("y").zero();
  for (std::size_t row = 0; row < call.size("rows"); ++row) {
    const double* x = call.in("x").data() + row * columns;
    double* y = call.out("y").data() + row * columns;
    const std::size_t kept = row % columns + 1;
    const double largest = *std::max_element(x, x + kept);
    double total = 0;
    for (std::size_t c = 0; c < kept; ++c) total += y[c] = std::exp(x[c] - largest);
    for (std::size_t c = 0; c < kept; ++c) y[c] /= total;
  }
}

/// dx = y (dy - sum(y dy))
void masked_softmax_backward(const Call& call) {
  const std::size_t columns = call.size("columns");
  const Tensor& y = call.out("y");
  const Tensor& dy = call.in("dy");
  Tensor& dx = call.out("dx");
  for (std::size_t row = 0; row < y.size(); row += columns) {
    const double mean = std::inner_product(y.data() + row, y.data() + row + columns, dy.data() + row, 0.0);
    for (std::size_t i = row; i < row + columns; ++i) dx[i] = y[i] * (dy[i] - mean);
  }
}

Plan plan_masked_softmax(const Parameters& p, Precision) {
  return with_backward(row_plan(p, {}, 2 * k_element_work), p, {"dx"});
}

}  // namespace

void add_normalisations(std::vector<Kernel>& table) {
  const auto parameters = row_parameters({positive_parameter("epsilon", 1e-5, "added inside the root")});
  table.push_back({.name = "rmsnorm",
                   .summary = "y = weight x / sqrt(mean(x^2) + epsilon), row by row",
                   .parameters = parameters,
                   .plan = plan_rmsnorm,
                   .plain = both_passes<normalise<false>, normalise_backward<false>>,
                   .tuned = both_passes<tuned::rmsnorm, normalise_backward<false>>,
                   .trials = row_trials(),
                   .derivatives = {{"y", "x", "dx"}, {"y", "weight", "dweight"}}});
  table.push_back({.name = "layernorm",
                   .summary = "y = weight (x - mean) / sqrt(variance + epsilon) + bias, row by row",
                   .parameters = parameters,
                   .plan = plan_layernorm,
                   .plain = both_passes<normalise<true>, normalise_backward<true>>,
                   .tuned = both_passes<tuned::layernorm, normalise_backward<true>>,
                   .trials = row_trials(),
                   .derivatives = {{"y", "x", "dx"}, {"y", "weight", "dweight"}, {"y", "bias", "dbias"}}});
  table.push_back({.name = "masked_softmax",
                   .summary = "row r is the softmax of its columns c <= r mod columns, and 0 elsewhere",
                   .parameters = row_parameters(),
                   .plan = plan_masked_softmax,
                   .plain = both_passes<masked_softmax, masked_softmax_backward>,
                   .tuned = both_passes<tuned::masked_softmax, masked_softmax_backward>,
                   .trials = row_trials(),
                   .derivatives = {{"y", "x", "dx"}}});
}

}  // namespace benchaudit::kernels
