// The man page, made from the command table.
#include <fmt/core.h>

#include "benchaudit/status.h"
#include "cli/command_table.h"

namespace benchaudit::cli {
namespace {

constexpr std::string_view k_man_description = R"(.SH DESCRIPTION
A receipt is a file that reports a benchmark run.
.B benchaudit
reads it as a list of claims, such as "this is the median of those samples" or "this file has that digest",
and finds each one verified, refuted or unverifiable.
An error is a proof; what rests on a guess or a threshold is a warning.
A receipt that agrees with itself can still be invented.
.PP
An audit uses no network, changes no input, and reads nothing outside the audit root:
the git work tree, else the folder given, else the file's folder.
.SH COMMANDS
)";

constexpr std::string_view k_man_ending = R"(.SH EXIT STATUS
.TP
.B 0
Nothing is at or above \fB\-\-fail\-on\fR.
.TP
.B 1
Something is.
.TP
.B 2
Wrong usage, bad settings, a failure of the tool, or no receipt found.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If set and not empty, the text report has no colour even on a terminal.
.SH FILES
.TP
.I benchaudit.toml
The settings, in the audit root. Flags win over it.
.SH EXAMPLES
.nf
benchaudit check results/
benchaudit check \-\-changed origin/main \-\-format github
benchaudit check archive.tar.gz \-\-format html \-\-output audit.html
.fi
)";

std::string roff_text(std::string_view text) {
  std::string escaped = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  for (const char c : text) escaped += c == '-' ? "\\-" : c == '\\' ? "\\e" : std::string(1, c);
  return escaped;
}

std::string man_parameter(const Parameter& parameter) {
  std::string value(parameter.choices.empty() ? parameter.value_name : "");
  for (const std::string_view choice : parameter.choices)
    value += (value.empty() ? "" : "|") + std::string(choice);
  return fmt::format(
      ".TP\n\\f{}{}\\fR{}\n{}.{}\n", is_operand(parameter) ? 'I' : 'B', roff_text(parameter.name),
      value.empty() ? "" : fmt::format(" \\fI{}\\fR", roff_text(value)), roff_text(parameter.help),
      parameter.form == Parameter::Form::repeated_option ? " May be repeated." : "");
}

std::string man_section(const Command& command) {
  using Form = Parameter::Form;
  std::string usage = fmt::format("benchaudit {} [OPTIONS]", command.name);
  std::string parameters;
  for (const Parameter& parameter : command.parameters) {
    if (parameter.form == Form::required_operand) usage += fmt::format(" {}", parameter.name);
    if (parameter.form == Form::operand) usage += fmt::format(" [{}]", parameter.name);
    if (parameter.form == Form::operands) usage += fmt::format(" [{}...]", parameter.name);
    parameters += man_parameter(parameter);
  }
  return fmt::format(".SS {}\n{}.\n{}", roff_text(usage), roff_text(command.summary), parameters);
}

int run_man(const Arguments&) {
  std::string page = fmt::format(
      ".TH BENCHAUDIT 1 \"\" \"benchaudit {}\" \"User Commands\"\n.SH NAME\nbenchaudit \\- {}\n"
      ".SH SYNOPSIS\n.B benchaudit\n.I COMMAND\n[\\fIOPTIONS\\fR]\n{}",
      version(), k_program_summary, k_man_description);
  for (const Command& command : all_commands()) page += man_section(command);
  print(page + std::string(k_man_ending));
  return k_exit_clean;
}

Command describe_man() {
  return {"man", "Print the man page, in roff", {}, run_man};
}

const Registration k_man_command(describe_man);

}  // namespace
}  // namespace benchaudit::cli
