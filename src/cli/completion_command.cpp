// Completion scripts, made from the command table. Rule ids are asked of the program when they are needed.
#include <fmt/core.h>

#include "cli/command_table.h"

namespace benchaudit::cli {
namespace {

constexpr std::string_view k_list_rule_ids = "benchaudit rules 2>/dev/null | cut -d\" \" -f1";

bool names_a_rule(const Parameter& parameter) {
  return parameter.value_name == "RULE" || parameter.name == "RULE";
}

std::string choice_words(const Parameter& parameter) {
  std::string words;
  for (const std::string_view choice : parameter.choices)
    words += (words.empty() ? "" : " ") + std::string(choice);
  return words;
}

/// For use between single quotes. `special` are the characters that take a backslash.
std::string quotable(std::string_view text, std::string_view special = {}) {
  std::string quoted;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) quoted += '\\';
    quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  }
  return quoted;
}

/// Empty if the parameter takes a file or free text.
std::string bash_words(const Parameter& parameter) {
  return names_a_rule(parameter) ? fmt::format("$({})", k_list_rule_ids) : choice_words(parameter);
}

std::string bash_case(const Command& command) {
  std::string flags = "--help";
  std::string values;
  std::string operands;
  for (const Parameter& parameter : command.parameters) {
    if (is_operand(parameter)) {
      operands = bash_words(parameter);
      continue;
    }
    flags += fmt::format(" {}", parameter.name);
    if (parameter.form != Parameter::Form::flag) {
      values += fmt::format("        {}) words=\"{}\" ;;\n", parameter.name, bash_words(parameter));
    }
  }
  return fmt::format(
      "    {})\n      case $previous in\n{}"
      "        *) if [[ $current == -* ]]; then words=\"{}\"; else words=\"{}\"; fi ;;\n      esac ;;\n",
      command.name, values, flags, operands);
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += fmt::format("{} ", command.name);
    cases += bash_case(command);
  }
  return fmt::format(R"(_benchaudit() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} words=
  if ((COMP_CWORD == 1)); then
    words="{}--help --version"
  else case ${{COMP_WORDS[1]}} in
{}  esac fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _benchaudit benchaudit
)",
                     names, cases);
}

std::string zsh_specification(const Parameter& parameter) {
  using Form = Parameter::Form;
  std::string action = "_files";
  if (!parameter.choices.empty()) action = fmt::format("({})", choice_words(parameter));
  if (names_a_rule(parameter)) action = fmt::format("{{compadd $({})}}", k_list_rule_ids);
  const std::string help = quotable(parameter.help, "[]:");
  if (is_operand(parameter))
    return fmt::format("'{}:{}:{}'", parameter.form == Form::operands ? "*" : "", help, action);
  if (parameter.form == Form::flag) return fmt::format("'{}[{}]'", parameter.name, help);
  return fmt::format("'{}{}=[{}]:value:{}'", parameter.form == Form::repeated_option ? "*" : "",
                     parameter.name, help, action);
}

std::string zsh_completion(const std::vector<Command>& commands) {
  std::string script = "#compdef benchaudit\nlocal -a subcommands=(\n";
  for (const Command& command : commands)
    script += fmt::format("  '{}:{}'\n", command.name, quotable(command.summary));
  script +=
      ")\nif ((CURRENT == 2)); then\n  _describe command subcommands\n  return\nfi\n"
      "shift words\n((CURRENT--))\ncase $words[1] in\n";
  for (const Command& command : commands) {
    script += fmt::format("  {}) _arguments", command.name);
    for (const Parameter& parameter : command.parameters)
      script += " \\\n    " + zsh_specification(parameter);
    script += " ;;\n";
  }
  return script + "esac\n";
}

std::string fish_completion(const std::vector<Command>& commands) {
  std::string script;
  for (const Command& command : commands) {
    script += fmt::format("complete -c benchaudit -n __fish_use_subcommand -f -a {} -d '{}'\n", command.name,
                          quotable(command.summary));
    for (const Parameter& parameter : command.parameters) {
      const std::string words =
          names_a_rule(parameter) ? fmt::format("({})", k_list_rule_ids) : choice_words(parameter);
      if (is_operand(parameter) && words.empty()) continue;
      script += fmt::format("complete -c benchaudit -n '__fish_seen_subcommand_from {}'", command.name);
      if (!is_operand(parameter)) {
        script += fmt::format(" -l {}{} -d '{}'", parameter.name.substr(2),
                              parameter.form == Parameter::Form::flag ? "" : " -r", quotable(parameter.help));
      }
      script += words.empty() ? "\n" : fmt::format(" -f -a '{}'\n", words);
    }
  }
  return script;
}

int run_completion(const Arguments& arguments) {
  const std::string shell = arguments.one("SHELL");
  const auto write = shell == "zsh" ? zsh_completion : shell == "fish" ? fish_completion : bash_completion;
  print(write(all_commands()));
  return k_exit_clean;
}

Command describe_completion() {
  return {"completion",
          "Print a shell's completion script",
          {{"SHELL", Parameter::Form::required_operand, "The shell", "", {"bash", "zsh", "fish"}}},
          run_completion};
}

const Registration k_completion_command(describe_completion);

}  // namespace
}  // namespace benchaudit::cli
