// The command table. It drives argument parsing, help, shell completion and the man page.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace benchaudit::cli {

inline constexpr int k_exit_clean = 0;
inline constexpr int k_exit_findings = 1;
inline constexpr int k_exit_failure = 2;

struct Parameter {
  enum class Form { flag, option, repeated_option, operand, required_operand, operands };
  std::string_view name;  ///< "--format", or "PATH" for an operand.
  Form form = Form::flag;
  std::string_view help;
  std::string_view value_name;  ///< "FILE" in "--output FILE".
  std::vector<std::string_view> choices;
};

/// The words given for each parameter, by its name.
struct Arguments {
  std::map<std::string, std::vector<std::string>, std::less<>> words;

  bool has(std::string_view name) const { return words.contains(name); }
  std::vector<std::string> all(std::string_view name) const {
    const auto found = words.find(name);
    return found != words.end() ? found->second : std::vector<std::string>();
  }
  std::string one(std::string_view name, std::string_view fallback = {}) const {
    const auto given = all(name);
    return given.empty() ? std::string(fallback) : given.back();
  }
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::vector<Parameter> parameters;
  /// Returns the exit status. An `Error` that it throws is printed, and the status is 2.
  int (*run)(const Arguments&) = nullptr;
};

/// Defining one at namespace scope adds the command that `describe` returns.
struct Registration {
  explicit Registration(Command (*describe)()) noexcept;
};

/// Writes to standard output; throws `Error` if that fails.
void print(std::string_view text);

}  // namespace benchaudit::cli
