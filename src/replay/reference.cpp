#include "replay/reference.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/hardware.h"
#include "kernels/inputs/split_mix.h"
#include "replay/program.h"
#include "replay/rules.h"
#include "source/digest.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

constexpr int k_nudged_runs = 3;
constexpr double k_roundings_per_nudge = 8;
constexpr double k_largest_npy_header = 65536;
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
      if (input.entry["shape"] && input.shape != plan.shape)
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

/// Sums in another order differ by about this much; 16-bit kernels add in float32.
void nudge_inputs(const kernels::Problem& problem, int seed, kernels::Inputs& inputs) {
  const auto accumulator =
      problem.precision() == kernels::Precision::fp64 ? kernels::Precision::fp64 : kernels::Precision::fp32;
  const double size = k_roundings_per_nudge * kernels::unit_roundoff(accumulator);
  kernels::SplitMix random(seed);
  for (const kernels::InputPlan& plan : problem.plan().inputs) {
    if (plan.indices) continue;
    for (double& value : inputs.at(std::string(plan.name))) value *= 1 + size * random.symmetric(1);
  }
}

}  // namespace

Reference::Reference(Receipt& receipt, const Block& block, Budget& budget)
    : receipt_(receipt), block_(block), budget_(budget) {
  if (block.kernel) problem_ = read_problem(block);
}

void Reference::compute() {
  outputs_ = problem_ ? run_kernel(0) : run_declared_program();
}

std::string Reference::name() const {
  return problem_ ? fmt::format("the kernel {}", problem_->kernel().name)
                  : fmt::format("the program {}", block_.program.text());
}

const kernels::Output& Reference::output(const BlockClaim& claim) const {
  const auto found = outputs_->find(claim.output);
  if (found != outputs_->end()) return found->second;
  throw Obstacle(k_program, claim.entry["output"],
                 fmt::format("{} printed no output `{}`", name(), clip(claim.output, 40)));
}

std::vector<const kernels::Output*> Reference::nudged(const BlockClaim& claim) {
  std::vector<const kernels::Output*> outputs;
  for (int run = 0; problem_ && problem_->kernel().iterative && run < k_nudged_runs; ++run) {
    if (nudged_.size() == outputs.size()) nudged_.push_back(run_kernel(run + 1));
    outputs.push_back(&nudged_[run]->at(claim.output));
  }
  if (!outputs.empty())
    charge(claim.entry.pointer(), {k_nudged_runs * kernels::k_element_work * outputs[0]->size(), 0});
  return outputs;
}

void Reference::charge(const std::string& key, const kernels::Cost& cost) {
  if (const auto allowed = budget_.charge(key, cost); !allowed)
    throw Obstacle(k_over_budget, block_.at, allowed.error().message);
}

StoredTensor Reference::load(const PinnedFile& file, const kernels::Shape& shape) {
  const auto refuse = [&](std::string_view why, Severity severity) {
    return Obstacle(k_pinned_file, file.path,
                    fmt::format("cannot use {}: {}", clip(file.path.text(), 120), why), severity);
  };
  const double count = kernels::element_count(shape);
  charge(file.path.pointer(), {count * 4 * kernels::k_element_work, count * 2 * sizeof(double)});
  const auto path = resolve_path(parent_path(receipt_.path), file.path.text());
  if (!path) throw refuse("the path leaves the audit root", Severity::error);
  const auto bytes = receipt_.source.read(
      *path, static_cast<std::uint64_t>(std::min(0x1p62, count * sizeof(double) + k_largest_npy_header)));
  if (!bytes) {
    const Failure& why = bytes.error();
    if (why.kind == Failure::Kind::over_limit)
      throw refuse("it is larger than a tensor of the shape " + kernels::show_shape(shape), Severity::error);
    throw refuse(why.message, why.kind == Failure::Kind::outside ? Severity::error : Severity::warning);
  }
  if (const std::string actual = digest_of(*bytes, Algorithm::sha256); actual != file.sha256) {
    throw refuse(fmt::format("its SHA-256 is {}, not the stated one", actual), Severity::error);
  }
  auto stored = decode_tensor(*bytes, file.type, shape);
  if (!stored) throw refuse(stored.error().message, Severity::error);
  return std::move(*stored);
}

kernels::Tensor Reference::load_input(const BlockInput& input, const kernels::Shape& shape) {
  kernels::Tensor tensor = load(*input.file, shape).tensor;
  const double* odd =
      std::find_if(tensor.begin(), tensor.end(), [](double value) { return !std::isfinite(value); });
  if (odd == tensor.end()) return tensor;
  throw Obstacle(
      k_unconfirmed, input.file->path,
      fmt::format("the input {}{} is not finite, so the reference is undefined", clip(input.entry.key(), 40),
                  kernels::show_position(shape, odd - tensor.begin())));
}

std::shared_ptr<const kernels::Outputs> Reference::run_kernel(int nudge) {
  std::string key = problem_->key();
  for (const BlockInput& input : block_.inputs) {
    if (input.file) key += fmt::format(" {}={}:{}", input.entry.key(), input.file->sha256, input.file->type);
  }
  if (nudge != 0) key += fmt::format(" nudge {}", nudge);
  charge(key, problem_->cost());
  kernels::Inputs files;
  for (const BlockInput& input : block_.inputs) {
    if (input.file)
      files.insert_or_assign(std::string(input.entry.key()),
                             load_input(input, problem_->input(input.entry.key()).shape));
  }
  const Solution solution = solve({key, problem_->cost(), [&] {
                                     kernels::Inputs inputs = problem_->inputs(std::move(files));
                                     if (nudge != 0) nudge_inputs(*problem_, nudge, inputs);
                                     return problem_->solve(inputs);
                                   }});
  if (!solution && solution.error().kind == Failure::Kind::over_limit)
    throw Obstacle(k_over_budget, block_.at, solution.error().message);
  if (!solution) throw BlockMistake(block_.at, solution.error().message);
  receipt_.facts.replay_hardware = kernels::describe_hardware();
  return *solution;
}

std::shared_ptr<const kernels::Outputs> Reference::run_declared_program() {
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
  kernels::Inputs inputs;
  double count = 0;
  for (const BlockInput& input : block_.inputs) {
    count += kernels::element_count(input.shape);
    charge(input.entry.pointer(), {0, count * k_bytes_per_sent_element});
    if (input.file) {
      inputs.emplace(input.entry.key(), load_input(input, input.shape));
      continue;
    }
    const auto recipe =
        located(input.entry, [&] { return kernels::Recipe({input.entry.key(), input.shape}, input.recipe); });
    charge(input.entry["generator"].pointer(), {recipe.work(), 0});
    inputs.emplace(input.entry.key(), located(input.entry, [&] { return recipe.make(block_.precision); }));
  }
  auto outputs = ask_program(*program, settings.root, block_, inputs);
  if (!outputs)
    throw Obstacle(k_program, block_.program, fmt::format("{} {}", name(), outputs.error().message));
  return std::make_shared<const kernels::Outputs>(std::move(*outputs));
}

}  // namespace benchaudit::replay
