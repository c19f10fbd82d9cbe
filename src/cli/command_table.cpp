#include "cli/command_table.h"

#include <unistd.h>

#include <algorithm>

#include "benchaudit/status.h"
#include "util/file.h"

namespace benchaudit::cli {
namespace {

std::vector<Command (*)()>& registered_commands() {
  static std::vector<Command (*)()> describers;
  return describers;
}

}  // namespace

Registration::Registration(Command (*describe)()) noexcept {
  registered_commands().push_back(describe);
}

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.reserve(registered_commands().size());
  for (const auto describe : registered_commands()) {
    commands.push_back(describe());
    commands.back().parameters.push_back(
        {"--verbose", Parameter::Form::flag, "Log each step to standard error"});
  }
  std::sort(commands.begin(), commands.end(), [](const Command& a, const Command& b) {
    return std::pair(a.name != "check", a.name) < std::pair(b.name != "check", b.name);
  });
  return commands;
}

bool is_operand(const Parameter& parameter) {
  return !parameter.name.starts_with('-');
}

void print(std::string_view text) {
  if (const auto written = write_all(STDOUT_FILENO, text); !written) {
    throw Error("cannot write to standard output: " + written.error().message);
  }
}

}  // namespace benchaudit::cli
