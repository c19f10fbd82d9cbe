// The right-hand side of a three-compartment model on groups x stages, and its derivative by the gain.
#include "kernels/plain/families.h"

namespace benchaudit::kernels {
namespace {

/// What stage s of one group gains from the other stages: sum_p (a_p - a_s) K_ps, with K_ps = (p + s + 1) /
/// (100 S).
double exchange(const double* a, std::size_t s, std::size_t stages) {
  double sum = 0;
  for (std::size_t p = 0; p < stages; ++p) sum += (a[p] - a[s]) * (p + s + 1) / (100.0 * stages);
  return sum;
}

/// With W = contact a (1 + d / N): a' = recovery c - gain W + exchange, b' = gain W - recovery b, c' =
/// recovery (b - c).
void hierarchical_rhs(const Call& call) {
  const std::size_t groups = call.size("groups");
  const std::size_t stages = call.size("stages");
  const std::size_t cells = groups * stages;
  const double* a = call.in("state").data();
  const double* b = a + cells;
  const double* c = b + cells;
  const Tensor& contact = call.in("contact");
  const Tensor& recovery = call.in("recovery");
  const double gain = call.in("gain")[0];
  const bool coupled = call.flag("coupled");
  Tensor& rate = call.out("derivative");

  std::vector<double> group_total(groups);
  std::vector<double> mean_b(stages);
  for (std::size_t i = 0; i < cells; ++i) {
    group_total[i / stages] += a[i] + b[i] + c[i];
    mean_b[i % stages] += b[i] / groups;
  }
  double by_gain = 0;
  for (std::size_t i = 0; i < cells; ++i) {
    const std::size_t g = i / stages;
    const std::size_t s = i % stages;
    const double flow = contact[g] * a[i] * (1 + (coupled ? mean_b[s] : b[i]) / group_total[g]);
    rate[i] = recovery[s] * c[i] - gain * flow + exchange(a + g * stages, s, stages);
    rate[cells + i] = gain * flow - recovery[s] * b[i];
    rate[2 * cells + i] = recovery[s] * (b[i] - c[i]);
    by_gain += 2 * flow * (rate[cells + i] - rate[i]);
  }
  const double norm = totals_of(rate).norm;
  call.out("loss")[0] = norm * norm;
  call.out("gain_derivative")[0] = by_gain;
  call.out("gain_derivative").scale = norm * norm;
}

Plan plan_hierarchy(const Parameters& p, Precision) {
  const Shape state{3, p.size("groups"), p.size("stages")};
  return {{{"state", state, "linspace", {{"first", 1 / 7.0}, {"last", element_count(state) / 7}}},
           {"contact", {p.size("groups")}, "linspace", {{"first", 0.2}, {"last", 0.8}}},
           {"recovery", {p.size("stages")}, "linspace", {{"first", 0.1}, {"last", 0.3}}},
           {"gain", {}, "values", {{"values", 0.4}}}},
          {{"loss", {}}, {"gain_derivative", {}}, {"derivative", state}},
          k_element_work * element_count(state) * (p.real("stages") + 2),
          p.real("groups") + p.real("stages")};
}

}  // namespace

void add_hierarchy(std::vector<Kernel>& table) {
  table.push_back(
      {.name = "hierarchical_rhs",
       .summary = "one evaluation of a three-compartment model; loss is the derivative's sum of squares",
       .parameters = {size_parameter("groups", 4, "populations"),
                      size_parameter("stages", 2, "stages in each"),
                      flag_parameter("coupled", "drive each group by the mean over all groups")},
       .plan = plan_hierarchy,
       .plain = hierarchical_rhs,
       .trials = {"groups=3 stages=5 coupled=true"},
       .derivatives = {{"loss", "gain", "gain_derivative"}}});
}

}  // namespace benchaudit::kernels
