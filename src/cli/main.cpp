// Parses the command line with CLI11, as the command table describes it, and runs the command.
#include <unistd.h>

#include <CLI/CLI.hpp>

#include "benchaudit/status.h"
#include "cli/command_table.h"
#include "cli/signals.h"
#include "report/escape.h"
#include "util/file.h"
#include "util/log.h"
#include "util/suggest.h"
#include "util/text.h"

namespace benchaudit::cli {
namespace {

void declare_parameter(CLI::App& app, const Parameter& parameter) {
  using Form = Parameter::Form;
  const std::string name(parameter.name);
  const std::string help(parameter.help);
  if (parameter.form == Form::flag) {
    app.add_flag(name, help)->disable_flag_override();
    return;
  }
  CLI::Option* option = app.add_option(name)->description(help)->type_name(std::string(parameter.value_name));
  option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (parameter.form == Form::required_operand) option->required();
  if (parameter.form == Form::operands) option->expected(0, -1)->allow_extra_args();
  if (!is_operand(parameter)) {
    // An unset variable, as in `--changed "$BASE"`, must not quietly make this another audit.
    option->check(
        [](const std::string& word) { return std::string(word.empty() ? "the value is empty" : ""); });
  }
  if (!parameter.choices.empty()) {
    option->check(
        CLI::IsMember(std::vector<std::string>(parameter.choices.begin(), parameter.choices.end())));
  }
}

/// Nothing if the user asked for help, which has then been printed.
std::optional<Arguments> parse_arguments(const Command& command, int argc, char** argv) {
  CLI::App app(std::string(command.summary), "benchaudit " + std::string(command.name));
  for (const Parameter& parameter : command.parameters) declare_parameter(app, parameter);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Error(std::string(error.what()) + "; see `" + app.get_name() + " --help`");
  }
  Arguments arguments;
  for (const Parameter& parameter : command.parameters) {
    const CLI::Option* option = app.get_option(std::string(parameter.name));
    if (option->count() > 0) arguments.words.emplace(parameter.name, option->results());
  }
  return arguments;
}

std::string program_help(const std::vector<Command>& commands) {
  std::string help = std::string(k_program_summary) + "\nUsage: benchaudit COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : commands) {
    std::string name(command.name);
    name.resize(std::max<std::size_t>(name.size(), 12), ' ');
    help += "  " + name + std::string(command.summary) + "\n";
  }
  return help +
         "\nOptions:\n  -h, --help  Print this help, or after a command its own\n"
         "  --version   Print the version\n";
}

int dispatch(int argc, char** argv) {
  const std::vector<Command> commands = all_commands();
  if (argc < 2) {
    write_all(STDERR_FILENO, program_help(commands));
    return k_exit_failure;
  }
  const std::string_view word = argv[1];
  if (word == "--help" || word == "-h" || word == "help") {
    print(program_help(commands));
    return k_exit_clean;
  }
  if (word == "--version") {
    print("benchaudit " + std::string(version()) + "\n");
    return k_exit_clean;
  }
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    names.push_back(command.name);
    if (command.name != word) continue;
    const std::optional<Arguments> arguments = parse_arguments(command, argc - 1, argv + 1);
    if (!arguments) return k_exit_clean;
    if (arguments->has("--verbose")) enable_debug_log();
    return command.run(*arguments);
  }
  const std::string hint = did_you_mean(word, names);
  throw Error("unknown command `" + std::string(word) + "`" +
              (hint.empty() ? "; see `benchaudit --help`" : hint));
}

int report_failure(std::string_view message) {
  std::string text = "benchaudit: error: ";
  // A message may quote a receipt or a pack.
  for (const std::string_view line : split(message, '\n'))
    text += report::printable_at_line_start(line) + "\n";
  write_all(STDERR_FILENO, text);
  return k_exit_failure;
}

}  // namespace
}  // namespace benchaudit::cli

int main(int argc, char** argv) {
  benchaudit::cli::handle_signals();
  try {
    return benchaudit::cli::dispatch(argc, argv);
  } catch (const std::bad_alloc&) {
    return benchaudit::cli::report_failure("out of memory");
  } catch (const std::exception& error) {
    return benchaudit::cli::report_failure(error.what());
  }
}
