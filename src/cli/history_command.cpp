#include "cli/command.h"
#include "history/render.h"

namespace benchaudit::cli {
namespace {

int run_history(const Arguments& arguments) {
  const Options options{.rule_packs = arguments.all("--rules"),
                        .builtin_packs = !arguments.has("--no-packs"),
                        .replay = !arguments.has("--no-replay"),
                        .revision = arguments.one("--rev")};
  const auto histories =
      history::trace(arguments.has("PATH") ? arguments.all("PATH") : std::vector<std::string>{"."}, options);
  if (histories.empty()) throw Error("no committed receipt found");
  if (arguments.one("--format") == "json") {
    history::render_json(histories, print);
  } else {
    history::render_text(histories, print);
  }
  return k_exit_clean;
}

Command describe_history() {
  using Form = Parameter::Form;
  return {"history",
          "Show the commits that changed receipts, and when their verdicts turned",
          {{"PATH", Form::operands, "Receipts, or folders of them, in a git repository (default: .)"},
           {"--format", Form::option, "The format (default: text)", "FORMAT", {"text", "json"}},
           {"--rev", Form::option, "The revision whose history is shown (default: HEAD)", "REV"},
           {"--rules", Form::repeated_option, "Load a rule pack, or a folder of them", "PATH"},
           {"--no-packs", Form::flag, "Do not use the built-in rule packs"},
           {"--no-replay", Form::flag, "Do not recompute results with kernels"}},
          run_history};
}

const Registration k_history_command(describe_history);

}  // namespace
}  // namespace benchaudit::cli
