// Explicit Runge-Kutta steps on dx/dt = r x, and the exact derivative of that discrete scheme by r.
#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/plain/families.h"

namespace benchaudit::kernels {
namespace {

constexpr std::size_t k_most_stages = 6;

template <typename Real>
using Stages = std::array<Real, k_most_stages>;

template <typename Real>
struct Tableau {
  std::size_t stages;
  std::array<Stages<Real>, k_most_stages> a;
  Stages<Real> b;
};

/// Dormand-Prince advances with its fifth-order weights; its seventh stage only serves error control.
template <typename Real>
Tableau<Real> tableau_of(const Parameters& p) {
  const auto f = [](Real numerator, Real denominator) { return numerator / denominator; };
  if (p.choice("method") == "rk4")
    return {4, {{{}, {f(1, 2)}, {0, f(1, 2)}, {0, 0, 1}}}, {f(1, 6), f(1, 3), f(1, 3), f(1, 6)}};
  return {6,
          {{{},
            {f(1, 5)},
            {f(3, 40), f(9, 40)},
            {f(44, 45), f(-56, 15), f(32, 9)},
            {f(19372, 6561), f(-25360, 2187), f(64448, 6561), f(-212, 729)},
            {f(9017, 3168), f(-355, 33), f(46732, 5247), f(49, 176), f(-5103, 18656)}}},
          {f(35, 384), 0, f(500, 1113), f(125, 192), f(-2187, 6784), f(11, 84)}};
}

template <typename Real>
class Integrator {
 public:
  struct Lane {
    Real state;
    Real gradient;
  };

  explicit Integrator(const Parameters& p)
      : tableau_(tableau_of<Real>(p)), steps_(p.size("steps")), h_(Real{p.real("duration")} / steps_) {}

  /// Carries p = dx/dr along with x.
  Lane forward(Real r, Real x) const {
    Real p = 0;
    for (std::size_t step = 0; step < steps_; ++step) {
      const Stages<Real> y = advance(r, x);
      Stages<Real> q{};
      for (std::size_t j = 0; j < tableau_.stages; ++j)
        q[j] = r * (p + h_ * weighted(tableau_.a[j], q)) + y[j];
      p += h_ * weighted(tableau_.b, q);
    }
    return {x, p};
  }

  /// Keeps every stage value, then sweeps the adjoint back through them.
  Lane reverse(Real r, Real x) const {
    std::vector<Stages<Real>> tape(steps_);
    for (Stages<Real>& y : tape) y = advance(r, x);
    Real adjoint = 1;
    Real gradient = 0;
    for (auto y = tape.rbegin(); y != tape.rend(); ++y) {
      Stages<Real> slope_adjoint{};
      for (std::size_t j = 0; j < tableau_.stages; ++j) slope_adjoint[j] = h_ * tableau_.b[j] * adjoint;
      for (std::size_t j = tableau_.stages; j-- > 0;) {
        gradient += slope_adjoint[j] * (*y)[j];
        adjoint += slope_adjoint[j] * r;
        for (std::size_t l = 0; l < j; ++l) slope_adjoint[l] += h_ * tableau_.a[j][l] * slope_adjoint[j] * r;
      }
    }
    return {x, gradient};
  }

 private:
  static Real weighted(const Stages<Real>& weights, const Stages<Real>& terms) {
    Real sum = 0;
    for (std::size_t j = 0; j < k_most_stages; ++j) sum += weights[j] * terms[j];
    return sum;
  }

  /// Takes one step, and returns its stage values.
  Stages<Real> advance(Real r, Real& x) const {
    Stages<Real> y{};
    Stages<Real> k{};
    for (std::size_t j = 0; j < tableau_.stages; ++j) {
      y[j] = x + h_ * weighted(tableau_.a[j], k);
      k[j] = r * y[j];
    }
    x += h_ * weighted(tableau_.b, k);
    return y;
  }

  Tableau<Real> tableau_;
  std::size_t steps_;
  Real h_;
};

void ode_decay(const Call& call) {
  const Tensor& rates = call.in("rates");
  const Tensor& starts = call.in("x0");
  Tensor& states = call.out("state");
  Tensor& gradients = call.out("gradient");
  const bool reverse = call.choice("mode") == "reverse";
  const long double duration = call.real("duration");
  const Integrator<double> integrator(call);
  // The error is often a few hundred roundings of the gradient, so it is measured with more digits.
  const Integrator<long double> precise(call);
  long double worst = 0;
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const auto lane =
        reverse ? integrator.reverse(rates[i], starts[i]) : integrator.forward(rates[i], starts[i]);
    states[i] = lane.state;
    gradients[i] = lane.gradient;
    const long double exact = duration * starts[i] * std::exp(rates[i] * duration);
    worst = std::max(worst, std::abs(precise.forward(rates[i], starts[i]).gradient - exact));
  }
  call.out("loss")[0] = totals_of(states).sum;
  call.out("max_gradient_error")[0] = static_cast<double>(worst);
}

/// A reverse sweep adds steps x stages nearly equal terms, so its rounding errors grow linearly. The factor
/// 1/2 is calibrated on slow decays, and is raised for faster ones.
void gauge_ode_decay(const Call& call) {
  const double additions = call.real("steps") * tableau_of<double>(call).stages;
  const double stiffness = std::max(1.0, 10 * totals_of(call.in("rates")).max_abs * call.real("duration"));
  call.out("max_gradient_error").bound =
      (8 + additions / 2) * stiffness * unit_roundoff(call.precision) * call.out("gradient").totals.max_abs;
  for (const char* name : {"loss", "state", "gradient"})
    call.out(name).gain = std::max(1.0, additions / 2000);
}

Plan plan_ode_decay(const Parameters& p, Precision) {
  const Shape lanes{p.size("lanes")};
  return {{{"rates", lanes, "linspace", {{"first", -0.08}, {"last", -0.02}}},
           {"x0", lanes, "linspace", {{"first", 1.0}, {"last", 1.5}}}},
          {{"loss", {}}, {"state", lanes}, {"gradient", lanes}, {"max_gradient_error", {}}},
          600 * k_scalar_work * p.real("lanes") * p.real("steps"),
          k_most_stages * p.real("steps")};
}

}  // namespace

void add_ode(std::vector<Kernel>& table) {
  table.push_back(
      {.name = "ode_decay",
       .summary =
           "fixed steps on dx/dt = rate x; loss sums the final states, and max_gradient_error compares its "
           "gradient by the rates with the true solution's",
       .parameters = {choice_parameter("method", {"rk4", "dopri5"}, "the tableau"),
                      size_parameter("steps", 8, "equal steps"),
                      size_parameter("lanes", 16, "independent equations"),
                      positive_parameter("duration", 1, "the final time"),
                      choice_parameter("mode", {"forward", "reverse"}, "how the gradient is taken")},
       .plan = plan_ode_decay,
       .plain = ode_decay,
       .gauge = gauge_ode_decay,
       .trials = {"method=dopri5 mode=reverse steps=3 lanes=4 rates.first=-2"},
       .derivatives = {{"loss", "rates", "gradient"}}});
}

}  // namespace benchaudit::kernels
