#include <fmt/core.h>

#include "cli/delivery.h"
#include "learn/learn.h"
#include "util/file.h"
#include "util/log.h"

namespace benchaudit::cli {
namespace {

int run_learn(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.all("PATH");
  protect_inputs(arguments, paths, OutputKind::pack);
  const learn::Learnt learnt =
      learn::learn_pack(paths, {.root = arguments.one("--root")}, arguments.one("--name", "learned"));
  for (const std::string& warning : learnt.warnings) log_warning(warning);
  const std::string output = arguments.one("--output", "-");
  if (output == "-" || output == "/dev/stdout") {
    print(learnt.pack);
  } else if (const auto written = write_atomically(output, learnt.pack); !written) {
    throw Error(fmt::format("{}: {}", output, written.error().message));
  }
  return k_exit_clean;
}

Command describe_learn() {
  using Form = Parameter::Form;
  return {"learn",
          "Print a rule pack of what holds in trusted receipts",
          {{"PATH", Form::operands, "Trusted receipts: files, folders or archives (default: .)"},
           {"--output", Form::option, "Write the pack to a file", "FILE"},
           {"--name", Form::option, "The pack's name in reports (default: learned)", "NAME"},
           {"--root", Form::option, "The audit root", "DIR"}},
          run_learn};
}

const Registration k_learn_command(describe_learn);

}  // namespace
}  // namespace benchaudit::cli
