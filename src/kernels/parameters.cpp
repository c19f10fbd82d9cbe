#include "kernels/parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "benchaudit/status.h"
#include "util/suggest.h"
#include "util/text.h"

namespace benchaudit::kernels {
namespace {

using Type = Parameter::Type;

// Sizes stay within what BLAS can index; seeds within what a JSON number holds exactly.
constexpr double k_largest_size = 0x1p31 - 1;
constexpr double k_largest_index = 0x1p53;

bool number_fits(double value, Type type) {
  const bool whole = value == std::floor(value);
  switch (type) {
    case Type::size:
    case Type::sizes:
      return whole && value >= 1 && value <= k_largest_size;
    case Type::index:
      return whole && value >= 0 && value <= k_largest_index;
    case Type::positive:
      return std::isfinite(value) && value > 0;
    case Type::flag:
      return value == 0 || value == 1;
    case Type::choice:
      return false;
    default:
      return std::isfinite(value);
  }
}

bool is_list(Type type) {
  return type == Type::sizes || type == Type::reals;
}

bool argument_fits(const Argument& argument, const Parameter& parameter) {
  if (const auto* word = std::get_if<std::string>(&argument)) {
    return std::find(parameter.choices.begin(), parameter.choices.end(), *word) != parameter.choices.end();
  }
  if (const auto* list = std::get_if<std::vector<double>>(&argument)) {
    return is_list(parameter.type) && !list->empty() &&
           std::all_of(list->begin(), list->end(),
                       [&](double value) { return number_fits(value, parameter.type); });
  }
  return number_fits(std::get<double>(argument), parameter.type);
}

std::string expectation(const Parameter& parameter) {
  switch (parameter.type) {
    case Type::size:
      return "a whole number from 1 to 2147483647";
    case Type::index:
      return "a whole number from 0 to 2^53";
    case Type::positive:
      return "a positive number";
    case Type::flag:
      return "true or false";
    case Type::choice:
      return "one of " + join({parameter.choices.begin(), parameter.choices.end()}, ", ");
    case Type::sizes:
      return "a list of whole numbers from 1";
    case Type::reals:
      return "a list of finite numbers";
    default:
      return "a finite number";
  }
}

}  // namespace

Parameter size_parameter(std::string_view name, double fallback, std::string_view meaning) {
  return {name, Type::size, fallback, meaning};
}

Parameter index_parameter(std::string_view name, double fallback, std::string_view meaning) {
  return {name, Type::index, fallback, meaning};
}

Parameter real_parameter(std::string_view name, double fallback, std::string_view meaning) {
  return {name, Type::real, fallback, meaning};
}

Parameter positive_parameter(std::string_view name, double fallback, std::string_view meaning) {
  return {name, Type::positive, fallback, meaning};
}

Parameter flag_parameter(std::string_view name, std::string_view meaning) {
  return {name, Type::flag, 0.0, meaning};
}

Parameter choice_parameter(std::string_view name, std::vector<std::string_view> choices,
                           std::string_view meaning) {
  return {name, Type::choice, std::string(choices.front()), meaning, std::move(choices)};
}

std::string to_json(const Argument& argument, Type type) {
  if (const auto* word = std::get_if<std::string>(&argument)) return '"' + *word + '"';
  if (const auto* list = std::get_if<std::vector<double>>(&argument)) {
    std::string text = "[";
    for (const double value : *list) text += fmt::format("{}{}", text.size() > 1 ? ", " : "", value);
    return text + "]";
  }
  const double value = std::get<double>(argument);
  if (type == Type::flag) return value != 0 ? "true" : "false";
  return fmt::format("{}", value);
}

Parameters::Parameters(const std::vector<Parameter>& declared, const Arguments& given,
                       std::string_view owner) {
  std::vector<std::string_view> names;
  names.reserve(declared.size());
  for (const Parameter& parameter : declared) names.push_back(parameter.name);
  for (const auto& [name, value] : given) {
    if (std::find(names.begin(), names.end(), name) == names.end()) {
      throw Error(
          fmt::format("{} has no parameter `{}`{}", owner, clip(name, 40), did_you_mean(name, names)));
    }
  }
  for (const Parameter& parameter : declared) {
    const auto found = given.find(parameter.name);
    Argument value = found != given.end() ? found->second : parameter.fallback;
    if (!argument_fits(value, parameter)) {
      throw Error(fmt::format("`{}` of {} must be {}, not {}", parameter.name, owner, expectation(parameter),
                              clip(to_json(value, Type::real), 40)));
    }
    if (is_list(parameter.type) && std::holds_alternative<double>(value))
      value = std::vector{std::get<double>(value)};
    json_ += fmt::format("{}\"{}\": {}", json_.empty() ? "" : ", ", parameter.name,
                         to_json(value, parameter.type));
    values_.emplace(parameter.name, std::move(value));
  }
}

const Argument& Parameters::at(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw Error(fmt::format("the parameter `{}` is not declared", name));
  return found->second;
}

double Parameters::real(std::string_view name) const {
  return std::get<double>(at(name));
}

const std::string& Parameters::choice(std::string_view name) const {
  return std::get<std::string>(at(name));
}

const std::vector<double>& Parameters::list(std::string_view name) const {
  return std::get<std::vector<double>>(at(name));
}

}  // namespace benchaudit::kernels
