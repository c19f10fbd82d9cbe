#include "kernels/problem.h"

#include <fmt/core.h>

#include "benchaudit/status.h"
#include "util/text.h"

namespace benchaudit::kernels {
namespace {

template <typename Part>
const Part& part_named(const std::vector<Part>& parts, std::string_view name, std::string_view kernel,
                       std::string_view role) {
  std::vector<std::string> names;
  for (const Part& part : parts) {
    if (part.name == name) return part;
    names.emplace_back(part.name);
  }
  throw Error(fmt::format("{} has no {} `{}` with these parameters; it has {}", kernel, role, clip(name, 40),
                          names.empty() ? "none" : join(names, ", ")));
}

}  // namespace

Recipe::Recipe(const InputPlan& plan, Arguments given) : shape_(plan.shape), indices_(plan.indices) {
  std::string name(plan.generator);
  if (const auto chosen = given.extract("generator")) {
    require(std::holds_alternative<std::string>(chosen.mapped()), "`generator` must be a name");
    name = std::get<std::string>(chosen.mapped());
  }
  generator_ = &generator_named(name);
  if (name == plan.generator) given.insert(plan.settings.begin(), plan.settings.end());
  parameters_ = Parameters(generator_->parameters, given, "the generator " + name);
}

Tensor Recipe::make(Precision precision) const {
  Tensor tensor(shape_);
  generator_->fill(parameters_, tensor);
  if (indices_) return tensor;
  // Programs make 16-bit data by converting float32.
  if (precision == Precision::fp16 || precision == Precision::bf16) round_all(tensor.span(), Precision::fp32);
  round_all(tensor.span(), precision);
  return tensor;
}

double Recipe::work() const {
  return element_count(shape_) * generator_->work_per_element +
         (generator_->setup_work != nullptr ? generator_->setup_work(parameters_) : 0);
}

std::string Recipe::json() const {
  return fmt::format(R"({{"generator": "{}", {}}})", generator_->name, parameters_.json());
}

Problem::Problem(std::string_view kernel, const Arguments& arguments, Precision precision)
    : kernel_(&kernel_named(kernel)), precision_(precision) {
  Arguments own;
  std::map<std::string, Arguments, std::less<>> by_input;
  for (const auto& [name, value] : arguments) {
    const std::size_t dot = name.find('.');
    if (dot == std::string::npos) {
      own.emplace(name, value);
    } else {
      by_input[name.substr(0, dot)].emplace(name.substr(dot + 1), value);
    }
  }
  parameters_ = Parameters(kernel_->parameters, own, kernel_->name);
  plan_ = kernel_->plan(parameters_, precision);
  for (const auto& [name, settings] : by_input) input(name);
  recipes_.reserve(plan_.inputs.size());
  for (const InputPlan& planned : plan_.inputs)
    recipes_.emplace_back(planned, std::move(by_input[std::string(planned.name)]));
}

const InputPlan& Problem::input(std::string_view name) const {
  return part_named(plan_.inputs, name, kernel_->name, "input");
}

const OutputPlan& Problem::output(std::string_view name) const {
  return part_named(plan_.outputs, name, kernel_->name, "output");
}

Cost Problem::cost() const {
  double elements = 0;
  for (const InputPlan& planned : plan_.inputs) elements += element_count(planned.shape);
  for (const OutputPlan& planned : plan_.outputs) elements += element_count(planned.shape);
  double work = plan_.work + elements * k_element_work;
  for (const Recipe& recipe : recipes_) work += recipe.work();
  return {work, (elements + plan_.scratch) * sizeof(double)};
}

std::string Problem::key() const {
  std::string key = fmt::format("{} {} {}", kernel_->name, to_string(precision_), parameters_.json());
  for (const Recipe& recipe : recipes_) key += recipe.json();
  return key;
}

Inputs Problem::inputs(Inputs given) const {
  for (std::size_t i = 0; i < recipes_.size(); ++i) {
    const InputPlan& planned = plan_.inputs[i];
    const auto found = given.find(planned.name);
    if (found == given.end()) {
      given.emplace(planned.name, recipes_[i].make(precision_));
    } else {
      require(static_cast<double>(found->second.size()) == element_count(planned.shape),
              "an input has the wrong number of elements");
    }
  }
  return given;
}

Outputs Problem::run(const Inputs& inputs, Version version) const {
  Outputs outputs;
  for (const OutputPlan& planned : plan_.outputs)
    outputs.emplace(planned.name, Output(Tensor(planned.shape)));
  const auto compute =
      version == Version::tuned && kernel_->tuned != nullptr ? kernel_->tuned : kernel_->plain;
  compute(Call(parameters_, precision_, inputs, outputs));
  return outputs;
}

Outputs Problem::solve(const Inputs& inputs, Version version) const {
  Outputs outputs = run(inputs, version);
  for (auto& [name, output] : outputs) output.totals = totals_of(output);
  if (kernel_->gauge != nullptr) kernel_->gauge(Call(parameters_, precision_, inputs, outputs));
  return outputs;
}

}  // namespace benchaudit::kernels
