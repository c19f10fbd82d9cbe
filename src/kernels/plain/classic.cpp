// The programs by which languages are traditionally compared.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/plain/families.h"

namespace benchaudit::kernels {
namespace {

/// Benchmarks recurse, but only the answer is confirmed.
void fib(const Call& call) {
  double current = 0;
  double next = 1;
  for (std::size_t i = 0; i < call.size("n"); ++i) current = std::exchange(next, current + next);
  call.out("value")[0] = current;
  call.out("calls")[0] = 2 * next - 1;
  call.out("value").bound = call.out("calls").bound = 0;
}

Plan plan_fib(const Parameters& p, Precision) {
  require(p.size("n") <= 75, "`n` must be at most 75, beyond which float64 cannot hold the count");
  return {{}, {{"value", {}}, {"calls", {}}}};
}

double full_tree_nodes(std::size_t depth) {
  return depth == 0 ? 1 : 1 + 2 * full_tree_nodes(depth - 1);
}

void binary_trees(const Call& call) {
  const std::size_t depth = call.size("depth");
  const std::size_t least = call.size("min_depth");
  call.out("stretch")[0] = full_tree_nodes(depth + 1);
  call.out("long_lived")[0] = full_tree_nodes(depth);
  for (std::size_t d = least; d <= depth; d += 2) {
    call.out("checks")[(d - least) / 2] = std::ldexp(full_tree_nodes(d), static_cast<int>(depth - d + least));
  }
  for (const char* name : {"stretch", "long_lived", "checks"}) call.out(name).bound = 0;
}

Plan plan_binary_trees(const Parameters& p, Precision) {
  require(p.size("min_depth") <= p.size("depth") && p.size("depth") + p.size("min_depth") <= 46,
          "`min_depth` must be at most `depth`, and their sum at most 46");
  return {
      {},
      {{"stretch", {}}, {"long_lived", {}}, {"checks", {(p.size("depth") - p.size("min_depth")) / 2 + 1}}}};
}

using Vector3 = std::array<double, 3>;

struct Body {
  Vector3 position;
  Vector3 velocity;
  double mass;
};

double squared_length(const Vector3& v) {
  return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

Vector3 separation(const Body& a, const Body& b) {
  return {a.position[0] - b.position[0], a.position[1] - b.position[1], a.position[2] - b.position[2]};
}

/// The Sun and the four giant planets, in astronomical units, years and 4 pi^2 solar masses, with no net
/// momentum.
std::array<Body, 5> solar_system() {
  std::array<Body, 5> bodies{{
      {{}, {}, 1},
      {{4.841431442464721, -1.1603200440274284, -0.10362204447112311},
       {1.660076642744037e-3, 7.699011184197404e-3, -6.90460016972063e-5},
       9.547919384243266e-4},
      {{8.34336671824458, 4.124798564124305, -0.4035234171143214},
       {-2.767425107268624e-3, 4.998528012349172e-3, 2.3041729757376393e-5},
       2.858859806661308e-4},
      {{12.894369562139131, -15.111151401698631, -0.22330757889265573},
       {2.964601375647616e-3, 2.3784717395948095e-3, -2.9658956854023756e-5},
       4.366244043351563e-5},
      {{15.379697114850917, -25.919314609987964, 0.17925877295037118},
       {2.6806777249038932e-3, 1.628241700382423e-3, -9.515922545197159e-5},
       5.1513890204661145e-5},
  }};
  Vector3 momentum{};
  for (Body& body : bodies) {
    for (std::size_t k = 0; k < 3; ++k) momentum[k] += (body.velocity[k] *= 365.24) * body.mass;
    body.mass *= 4 * std::numbers::pi * std::numbers::pi;
  }
  bodies[0].velocity = {-momentum[0], -momentum[1], -momentum[2]};
  return bodies;
}

double energy_of(std::span<const Body> bodies) {
  double energy = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    energy += bodies[i].mass * squared_length(bodies[i].velocity) / 2;
    for (std::size_t j = 0; j < i; ++j)
      energy -= bodies[i].mass * bodies[j].mass / std::sqrt(squared_length(separation(bodies[i], bodies[j])));
  }
  return energy;
}

void advance_bodies(std::span<Body> bodies, double dt) {
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    for (std::size_t j = i + 1; j < bodies.size(); ++j) {
      const Vector3 d = separation(bodies[i], bodies[j]);
      const double squared = squared_length(d);
      const double pull = dt / (squared * std::sqrt(squared));
      for (std::size_t k = 0; k < 3; ++k) {
        bodies[i].velocity[k] -= d[k] * bodies[j].mass * pull;
        bodies[j].velocity[k] += d[k] * bodies[i].mass * pull;
      }
    }
  }
  for (Body& body : bodies) {
    for (std::size_t k = 0; k < 3; ++k) body.position[k] += dt * body.velocity[k];
  }
}

void nbody(const Call& call) {
  auto bodies = solar_system();
  const double dt = call.real("dt");
  call.out("initial_energy")[0] = energy_of(bodies);
  for (std::size_t step = call.size("steps"); step > 0; --step) advance_bodies(bodies, dt);
  call.out("energy")[0] = energy_of(bodies);
  call.out("energy").gain = std::max(1.0, call.real("steps") / 4000);
}

Plan plan_nbody(const Parameters& p, Precision) {
  return {{}, {{"initial_energy", {}}, {"energy", {}}}, 150 * k_scalar_work * p.real("steps")};
}

}  // namespace

void add_classics(std::vector<Kernel>& table) {
  table.push_back(
      {.name = "nbody",
       .summary = "the energy of the Sun and the giant planets, before and after symplectic Euler steps",
       .parameters = {index_parameter("steps", 1000, "steps"), positive_parameter("dt", 0.01, "in years")},
       .plan = plan_nbody,
       .plain = nbody});
  table.push_back(
      {.name = "fib",
       .summary = "the Fibonacci number F(n) with F(0) = 0, and the calls that double recursion makes",
       .parameters = {index_parameter("n", 37, "the index")},
       .plan = plan_fib,
       .plain = fib});
  table.push_back(
      {.name = "binary_trees",
       .summary = "node counts: one tree of depth + 1, one of depth, and 2^(depth - d + min_depth) trees for "
                  "every second depth d",
       .parameters = {size_parameter("depth", 18, "of the long-lived tree"),
                      size_parameter("min_depth", 4, "of the smallest trees")},
       .plan = plan_binary_trees,
       .plain = binary_trees});
}

}  // namespace benchaudit::kernels
