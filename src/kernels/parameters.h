// What a kernel or a generator accepts, and the checked values that it is given.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/arguments.h"

namespace benchaudit::kernels {

struct Parameter {
  /// A size is a whole number from 1; an index is one from 0.
  enum class Type { size, index, real, positive, flag, choice, sizes, reals };
  std::string_view name;
  Type type = Type::size;
  Argument fallback;
  std::string_view meaning;
  std::vector<std::string_view> choices;
};

Parameter size_parameter(std::string_view name, double fallback, std::string_view meaning);
Parameter index_parameter(std::string_view name, double fallback, std::string_view meaning);
Parameter real_parameter(std::string_view name, double fallback, std::string_view meaning);
Parameter positive_parameter(std::string_view name, double fallback, std::string_view meaning);
Parameter flag_parameter(std::string_view name, std::string_view meaning);
/// The first choice is the default.
Parameter choice_parameter(std::string_view name, std::vector<std::string_view> choices,
                           std::string_view meaning);

/// As JSON, with enough digits to read back the same value.
std::string to_json(const Argument& argument, Parameter::Type type);

class Parameters {
 public:
  Parameters() = default;
  /// Fills in defaults. Throws `Error` for an unknown name or a value of the wrong type, naming `owner`.
  Parameters(const std::vector<Parameter>& declared, const Arguments& given, std::string_view owner);

  std::size_t size(std::string_view name) const { return static_cast<std::size_t>(real(name)); }
  double real(std::string_view name) const;
  bool flag(std::string_view name) const { return real(name) != 0; }
  const std::string& choice(std::string_view name) const;
  const std::vector<double>& list(std::string_view name) const;

  /// The members of a JSON object, without its braces, in the order of declaration.
  const std::string& json() const { return json_; }

 private:
  const Argument& at(std::string_view name) const;

  Arguments values_;
  std::string json_;
};

}  // namespace benchaudit::kernels
