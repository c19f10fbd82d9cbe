#include "replay/reference.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/hardware.h"
#include "kernels/inputs/split_mix.h"
#include "replay/program.h"
#include "replay/rules.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

constexpr int k_nudged_runs = 3;
/// Sums in another order differ by about this much.
constexpr double k_roundings_per_nudge = 8;
/// A program that computes in float32 still sees a nudge of this size.
constexpr double k_smallest_visible_nudge = 0x1p-20;
/// A number on its way to a program is held as text, too.
constexpr double k_bytes_per_sent_element = 64;

/// Runs `step`, and places an `Error` that it throws at `at`.
template <typename Step>
auto located(Value at, const Step& step) {
  try {
    return step();
  } catch (const BlockMistake&) {
    throw;
  } catch (const Error& cause) {
    throw BlockMistake(at, cause.what());
  }
}

kernels::Problem read_problem(const Block& block) {
  located(block.kernel, [&] { return &kernels::kernel_named(block.kernel.text()); });
  kernels::Arguments arguments = read_arguments(block.parameters);
  const auto make = [&] { return kernels::Problem(block.kernel.text(), arguments, block.precision); };
  const kernels::Problem bare = located(block.parameters ? block.parameters : block.at, make);
  for (const BlockInput& input : block.inputs) {
    located(input.entry, [&] {
      const kernels::InputPlan& plan = bare.input(input.entry.key());
      if (input.shape && input.shape != plan.shape)
        throw Error("the parameters give this input the shape " + kernels::show_shape(plan.shape));
      return kernels::Recipe(plan, input.recipe);
    });
    for (const auto& [name, value] : input.recipe)
      arguments[fmt::format("{}.{}", input.entry.key(), name)] = value;
  }
  for (const BlockClaim& claim : block.claims)
    located(claim.entry["output"], [&] { return &bare.output(claim.output); });
  return located(block.at, make);
}

void require_finite(const kernels::Tensor& tensor, const BlockInput& input, bool allow_masks) {
  const double* odd = std::find_if(tensor.begin(), tensor.end(), [&](double value) {
    return allow_masks ? std::isnan(value) : !std::isfinite(value);
  });
  if (odd == tensor.end()) return;
  throw Obstacle(
      k_unconfirmed, input.file->path,
      fmt::format("the input {}{} is not finite, so the reference is undefined", clip(input.entry.key(), 40),
                  kernels::show_position(tensor.shape(), odd - tensor.begin())));
}

/// Names all that the inputs come from.
std::string key_of_inputs(const Block& block) {
  std::string key;
  for (const BlockInput& input : block.inputs) {
    key += fmt::format(" {}:{}=", input.entry.key().size(), input.entry.key());
    if (!input.file) {
      key += tensor::Formula{.parameters = input.recipe}.key();
      continue;
    }
    key += fmt::format("{} {} {}:{}", input.file->sha256,
                       input.file->type != nullptr ? input.file->type->name : "", input.file->member.size(),
                       input.file->member);
  }
  return key;
}

}  // namespace

Reference::Reference(Receipt& receipt, const Block& block, Budget& budget)
    : receipt_(receipt), block_(block), budget_(budget), files_(receipt, budget) {
  if (block.kernel) problem_ = read_problem(block);
}

void Reference::compute() {
  outputs_ = block_.program ? run_declared_program(0) : run(0);
  for (const auto& [name, output] : *outputs_) workload_.shapes.push_back(output.shape());
  for (const auto& [name, input] : formula_.inputs) workload_.shapes.push_back(input.shape);
  for (const Value member : block_.parameters) {
    if (member.is_number()) workload_.parameters[to_lower(member.key())] = member.number();
  }
  for (std::size_t i = 0; problem_ && i < problem_->kernel().parameters.size(); ++i) {
    if (const kernels::Parameter& parameter = problem_->kernel().parameters[i];
        parameter.type == kernels::Parameter::Type::size)
      workload_.parameters[std::string(parameter.name)] = problem_->parameters().real(parameter.name);
  }
  workload_.has_backward = block_.parameters["backward"].is_true() || (program_ && program_->takes_weights());
  workload_.claims_gradient = std::ranges::any_of(block_.claims, [&](const BlockClaim& claim) {
    return (claim.output.starts_with('d') && formula_.inputs.contains(claim.output.substr(1))) ||
           contains(claim.output, "grad");
  });
}

std::string Reference::name() const {
  if (block_.formula) return "the formula";
  return fmt::format("the {} {}", problem_ ? "kernel" : "program", block_.reference().text());
}

double Reference::doubt() const {
  return problem_ ? problem_->kernel().doubt : program_ ? doubt_of(*program_) : 0;
}

const kernels::Output& Reference::output(const BlockClaim& claim) const {
  const auto found = outputs_->find(claim.output);
  if (found != outputs_->end()) return found->second;
  throw Obstacle(k_program, claim.entry["output"],
                 fmt::format("{} printed no output `{}`", name(), clip(claim.output, 40)));
}

double Reference::nudge_size() const {
  if (is_iterative())
    return k_roundings_per_nudge * kernels::unit_roundoff(kernels::accumulator_of(block_.precision));
  return std::max(k_smallest_visible_nudge, 2 * kernels::unit_roundoff(block_.precision));
}

std::vector<const kernels::Output*> Reference::nudged(const BlockClaim& claim) {
  std::vector<const kernels::Output*> outputs;
  for (int nudge = 1; nudge <= k_nudged_runs; ++nudge) {
    if (nudged_.size() == outputs.size())
      nudged_.push_back(block_.program ? run_declared_program(nudge) : run(nudge));
    const auto found = nudged_[nudge - 1]->find(claim.output);
    if (found == nudged_[nudge - 1]->end() || found->second.shape() != output(claim).shape())
      throw Obstacle(k_program, claim.entry["output"],
                     name() + " gave other outputs for slightly different inputs");
    outputs.push_back(&found->second);
  }
  charge(claim.entry.pointer(), {k_nudged_runs * kernels::k_element_work * outputs[0]->size(), 0});
  return outputs;
}

void Reference::charge(const std::string& key, const kernels::Cost& cost) {
  if (const auto allowed = budget_.charge(key, cost); !allowed)
    throw Obstacle(k_over_budget, block_.at, allowed.error().message);
}

kernels::Tensor Reference::generate(const BlockInput& input) {
  const kernels::InputPlan plan{.name = input.entry.key(), .shape = *input.shape, .indices = input.whole};
  const auto recipe = located(input.entry, [&] { return kernels::Recipe(plan, input.recipe); });
  charge("", {recipe.work(), kernels::element_count(plan.shape) * sizeof(double)});
  kernels::Tensor tensor = located(input.entry, [&] { return recipe.make(block_.precision); });
  if (input.whole && !kernels::is_whole(tensor))
    throw BlockMistake(input.entry, "this generator gives no whole numbers");
  return tensor;
}

kernels::Inputs Reference::load_inputs() {
  kernels::Inputs inputs;
  double count = 0;
  for (const BlockInput& input : block_.inputs) {
    if (problem_ && !input.file) continue;
    const std::string name(input.entry.key());
    tensor::FormulaInput& described = formula_.inputs[name] = {.whole = input.whole};
    if (input.file) {
      StoredTensor stored =
          files_.load(*input.file, name, problem_ ? problem_->input(name).shape : input.shape);
      require_finite(stored.tensor, input, static_cast<bool>(block_.formula));
      described = describe_input(stored, block_.precision);
      workload_.types.push_back(stored.type);
      inputs[name] = std::move(stored.tensor);
    } else {
      inputs[name] = generate(input);
    }
    described.shape = inputs[name].shape();
    count += static_cast<double>(inputs[name].size());
    charge("", {0, count * (block_.program ? k_bytes_per_sent_element : sizeof(double))});
  }
  return inputs;
}

void Reference::complete(kernels::Inputs& inputs, int nudge) const {
  if (problem_) inputs = problem_->inputs(std::move(inputs));
  kernels::SplitMix random(nudge);
  for (auto& [name, tensor] : inputs) {
    // Whole numbers may be labels or positions.
    if (nudge == 0 || (problem_ ? problem_->input(name).indices : kernels::is_whole(tensor))) continue;
    for (double& value : tensor) value *= 1 + nudge_size() * random.symmetric(1);
  }
}

void Reference::write_formula() {
  formula_.precision = block_.precision;
  for (const BlockClaim& claim : block_.claims) formula_.outputs.insert(claim.output);
  if (problem_) {
    for (const kernels::InputPlan& plan : problem_->plan().inputs)
      formula_.inputs[std::string(plan.name)].shape = plan.shape;
    formula_.text = tensor::formula_of_kernel(*problem_);
    if (formula_.text.empty()) return;
  } else {
    formula_.text = formula_text(block_.formula);
    formula_.parameters = read_arguments(block_.parameters);
    for (const Value member : block_.parameters) {
      if (member.is_boolean()) formula_.flags.emplace(member.key());
    }
  }
  const Result<ProgramPtr> written = write_program(formula_, budget_);
  if (written) {
    program_ = *written;
    workload_.operations = program_->operations();
  } else if (!problem_) {
    refuse(written.error());
  }
}

void Reference::refuse(const Failure& why) const {
  if (why.kind == Failure::Kind::over_limit) throw Obstacle(k_over_budget, block_.at, why.message);
  throw BlockMistake(block_.formula ? block_.formula : block_.at, why.message);
}

Reference::OutputsPtr Reference::run(int nudge) {
  std::string key =
      fmt::format("{}{} nudge {}", problem_ ? problem_->key() : "", key_of_inputs(block_), nudge);
  kernels::Inputs inputs = load_inputs();
  if (nudge == 0) write_formula();
  if (problem_) charge(key, problem_->cost());
  if (program_) {
    tensor::HostInputs shared;
    const auto give_inputs = [&](bool last_use) {
      if (shared.empty()) complete(inputs, nudge);
      for (auto& [name, tensor] : std::exchange(inputs, {}))
        shared[name] = std::make_shared<kernels::Tensor>(std::move(tensor));
      return last_use ? std::move(shared) : shared;
    };
    const Solution solution =
        solve_formula(receipt_, block_.reference(), budget_, *program_, formula_.key() + key, give_inputs);
    if (solution) return *solution;
    // A kernel's own version takes less than its formula, and may still be within the budget.
    if (!problem_ || solution.error().kind != Failure::Kind::over_limit) refuse(solution.error());
    program_.reset();
    if (inputs.empty()) inputs = load_inputs();
  }
  const Solution solution = solve({key, problem_->cost(), [&] {
                                     complete(inputs, nudge);
                                     return problem_->solve(inputs);
                                   }});
  if (!solution) refuse(solution.error());
  note_hardware(receipt_, kernels::describe_hardware());
  return *solution;
}

Reference::OutputsPtr Reference::run_declared_program(int nudge) {
  const Settings& settings = receipt_.settings;
  const std::string_view wanted = block_.program.text();
  const auto program = std::find_if(settings.programs.begin(), settings.programs.end(),
                                    [&](const ReferenceProgram& p) { return p.name == wanted; });
  if (program == settings.programs.end()) {
    throw Obstacle(k_program, block_.program,
                   fmt::format("benchaudit.toml declares no program `{}`", clip(wanted, 40)));
  }
  if (!settings.allow_exec)
    throw Obstacle(k_program, block_.program, name() + " runs only under --allow-exec");
  kernels::Inputs inputs = load_inputs();
  complete(inputs, nudge);
  auto outputs = ask_program(*program, settings.root, block_, inputs);
  if (!outputs)
    throw Obstacle(k_program, block_.program, fmt::format("{} {}", name(), outputs.error().message));
  return std::make_shared<const kernels::Outputs>(std::move(*outputs));
}

}  // namespace benchaudit::replay
