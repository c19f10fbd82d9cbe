#include "kernels/self_test.h"

#include <fmt/core.h>

#include <cmath>

#include "kernels/hardware.h"
#include "kernels/problem.h"

namespace benchaudit::kernels {
namespace {

void test_answer(const KnownAnswer& answer, SelfTest& result) {
  const Problem problem(answer.kernel, parse_assignments(answer.arguments), Precision::fp64);
  const double got = problem.solve(problem.inputs()).at(std::string(answer.output)).totals[answer.reduction];
  ++result.answers;
  if (std::abs(got - answer.expected) <= answer.tolerance) return;
  result.failures.push_back(fmt::format("the {} of {} is {} and should be {}, with {}",
                                        to_string(answer.reduction), answer.output, got, answer.expected,
                                        problem.parameters().json()));
}

double objective_of(const Problem& problem, const Inputs& inputs, std::string_view name) {
  const Outputs outputs = problem.run(inputs, Version::plain);
  const Tensor& objective = outputs.at(std::string(name));
  const auto weights = inputs.find("dy");
  double sum = 0;
  for (std::size_t i = 0; i < objective.size(); ++i)
    sum += objective[i] * (weights != inputs.end() ? weights->second[i] : 1);
  return sum;
}

void test_derivative(const Problem& problem, const Derivative& derivative, SelfTest& result) {
  constexpr double k_step = 1e-6;
  Inputs inputs = problem.inputs();
  const Outputs outputs = problem.solve(inputs, Version::plain);
  const Output& gradient = outputs.at(std::string(derivative.gradient));
  Tensor& input = inputs.at(std::string(derivative.input));
  ++result.derivatives;
  for (std::size_t i = 0; i < input.size(); ++i) {
    const double original = input[i];
    input[i] = original + k_step;
    const double above = objective_of(problem, inputs, derivative.objective);
    input[i] = original - k_step;
    const double slope = (above - objective_of(problem, inputs, derivative.objective)) / (2 * k_step);
    input[i] = original;
    // An input that a batch shares has one gradient for each member.
    double stated = 0;
    for (std::size_t at = i; at < gradient.size(); at += input.size()) stated += gradient[at];
    if (std::abs(stated - slope) <= 1e-6 * gradient.totals.max_abs) continue;
    result.failures.push_back(
        fmt::format("{}[{}] is {}, but finite differences give {}", derivative.gradient, i, stated, slope));
    return;
  }
}

void compare_outputs(const Problem& problem, const Outputs& plain, const Outputs& tuned, SelfTest& result) {
  ++result.comparisons;
  for (const auto& [name, expected] : plain) {
    const Output& got = tuned.at(name);
    const double allowed = 1e-12 * (expected.totals.max_abs + expected.scale) + 1e-15;
    for (std::size_t i = 0; i < got.size(); ++i) {
      if (std::abs(got[i] - expected[i]) <= allowed) continue;
      result.failures.push_back(fmt::format(
          "{}{} is {} with {} and {} in the plain version, with {}", name, show_position(got.shape(), i),
          got[i], to_string(instruction_set()), expected[i], problem.parameters().json()));
      break;
    }
  }
}

void test_tuned(const Problem& problem, SelfTest& result) {
  const Inputs inputs = problem.inputs();
  const Outputs plain = problem.solve(inputs, Version::plain);
  // The widest comes last, and so stays in force.
  for (const InstructionSet set : {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512}) {
    if (set > best_instruction_set()) break;
    limit_instruction_set(set);
    compare_outputs(problem, plain, problem.run(inputs, Version::tuned), result);
  }
}

}  // namespace

SelfTest self_test(const Kernel& kernel) {
  SelfTest result;
  for (const KnownAnswer& answer : known_answers()) {
    if (answer.kernel == kernel.name) test_answer(answer, result);
  }
  for (const Derivative& derivative : kernel.derivatives) {
    test_derivative(Problem(kernel.name, parse_assignments(kernel.trials.front()), Precision::fp64),
                    derivative, result);
  }
  for (const std::string_view trial : kernel.trials) {
    if (kernel.tuned != nullptr)
      test_tuned(Problem(kernel.name, parse_assignments(trial), Precision::fp64), result);
  }
  return result;
}

}  // namespace benchaudit::kernels
