// Operations on single elements, or on pairs of them.
#include <cmath>

#include "kernels/gelu.h"
#include "kernels/plain/rows.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels {
namespace {

double sigmoid(double x) {
  return 1 / (1 + std::exp(-x));
}

void swiglu(const Call& call) {
  const Tensor& x = call.in("x");
  const Tensor& up = call.in("up");
  Tensor& y = call.out("y");
  for (std::size_t i = 0; i < y.size(); ++i) y[i] = up[i] * x[i] * sigmoid(x[i]);
}

void swiglu_backward(const Call& call) {
  const Tensor& x = call.in("x");
  const Tensor& up = call.in("up");
  const Tensor& dy = call.in("dy");
  Tensor& dx = call.out("dx");
  Tensor& dup = call.out("dup");
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double s = sigmoid(x[i]);
    dx[i] = dy[i] * up[i] * s * (1 + x[i] * (1 - s));
    dup[i] = dy[i] * x[i] * s;
  }
}

double gelu_tanh(double x) {
  return std::tanh(k_gelu_slope * (x + k_gelu_cubic * x * x * x));
}

void gelu_residual(const Call& call) {
  const Tensor& x = call.in("x");
  const Tensor& residual = call.in("residual");
  Tensor& y = call.out("y");
  for (std::size_t i = 0; i < y.size(); ++i) y[i] = residual[i] + x[i] * (1 + gelu_tanh(x[i])) / 2;
}

void gelu_residual_backward(const Call& call) {
  const Tensor& x = call.in("x");
  const Tensor& dy = call.in("dy");
  Tensor& dx = call.out("dx");
  Tensor& dresidual = call.out("dresidual");
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double t = gelu_tanh(x[i]);
    dx[i] = dy[i] * (1 + t + x[i] * (1 - t * t) * k_gelu_slope * (1 + 3 * k_gelu_cubic * x[i] * x[i])) / 2;
    dresidual[i] = dy[i];
  }
}

/// Turns each pair (row[c], row[c + half]) by its angle, forwards or backwards.
void rotate_pairs(const Call& call, const Tensor& from, double direction, Tensor& to) {
  const std::size_t half = call.size("columns") / 2;
  const Tensor& cosines = call.in("cos");
  const Tensor& sines = call.in("sin");
  for (std::size_t pair = 0; pair < cosines.size(); ++pair) {
    const std::size_t first = pair + pair / half * half;
    const double sine = direction * sines[pair];
    to[first] = from[first] * cosines[pair] - from[first + half] * sine;
    to[first + half] = from[first] * sine + from[first + half] * cosines[pair];
  }
}

void rope(const Call& call) {
  rotate_pairs(call, call.in("x"), 1, call.out("y"));
}

void rope_backward(const Call& call) {
  rotate_pairs(call, call.in("dy"), -1, call.out("dx"));
}

Plan plan_swiglu(const Parameters& p, Precision) {
  return with_backward(
      row_plan(p, {near_one_input("up", {p.size("rows"), p.size("columns")})}, 2 * k_element_work), p,
      {"dx", "dup"});
}

Plan plan_gelu_residual(const Parameters& p, Precision) {
  return with_backward(
      row_plan(p, {near_one_input("residual", {p.size("rows"), p.size("columns")})}, 2 * k_element_work), p,
      {"dx", "dresidual"});
}

Plan plan_rope(const Parameters& p, Precision) {
  require(p.size("columns") % 2 == 0, "`columns` must be even");
  const Shape pairs{p.size("rows"), p.size("columns") / 2};
  return with_backward(
      row_plan(p, {slow_wave_input("cos", pairs, "cosine"), slow_wave_input("sin", pairs, "sine")},
               k_element_work),
      p, {"dx"});
}

}  // namespace

void add_activations(std::vector<Kernel>& table) {
  table.push_back({.name = "swiglu",
                   .summary = "y = up x / (1 + exp(-x))",
                   .parameters = row_parameters(),
                   .plan = plan_swiglu,
                   .plain = both_passes<swiglu, swiglu_backward>,
                   .tuned = both_passes<tuned::swiglu, swiglu_backward>,
                   .trials = row_trials(),
                   .derivatives = {{"y", "x", "dx"}, {"y", "up", "dup"}}});
  table.push_back({.name = "gelu_residual",
                   .summary = "y = residual + gelu(x), in the tanh form",
                   .parameters = row_parameters(),
                   .plan = plan_gelu_residual,
                   .plain = both_passes<gelu_residual, gelu_residual_backward>,
                   .tuned = both_passes<tuned::gelu_residual, gelu_residual_backward>,
                   .trials = row_trials(),
                   .derivatives = {{"y", "x", "dx"}, {"y", "residual", "dresidual"}}});
  table.push_back(
      {.name = "rope",
       .summary = "rotary embedding: turns each pair (x[c], x[c + columns / 2]) by the tables cos and sin",
       .parameters = row_parameters(),
       .plan = plan_rope,
       .plain = both_passes<rope, rope_backward>,
       .tuned = both_passes<tuned::rope, rope_backward>,
       .trials = row_trials(),
       .derivatives = {{"y", "x", "dx"}}});
}

}  // namespace benchaudit::kernels
