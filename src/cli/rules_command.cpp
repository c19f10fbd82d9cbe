// `rules` and `explain`.
#include "cli/command.h"
#include "engine/settings_file.h"
#include "engine/workspace.h"
#include "report/rule_reference.h"

namespace benchaudit::cli {
namespace {

/// The auditor that `check` would use in the working directory, so that the project's own packs count.
std::shared_ptr<const engine::Auditor> local_auditor(const Arguments& arguments) {
  const Options options{.rule_packs = arguments.all("--rules"),
                        .builtin_packs = !arguments.has("--no-packs"),
                        .use_baseline = false};
  return engine::open_workspaces({"."}, options).front().auditor;
}

int run_rules(const Arguments& arguments) {
  const auto auditor = local_auditor(arguments);
  const std::string format = arguments.one("--format");
  const auto write = format == "json"       ? report::rules_as_json
                     : format == "markdown" ? report::rules_as_markdown
                                            : report::rules_as_text;
  print(write(auditor->rules()));
  return k_exit_clean;
}

int run_explain(const Arguments& arguments) {
  const auto auditor = local_auditor(arguments);
  const std::vector<const Rule*> rules = auditor->rules();
  const std::string selector = arguments.one("RULE");
  engine::check_mentions({{selector, "explain"}}, rules);
  std::string text;
  for (const Rule* rule : rules) {
    if (selects(selector, rule->id)) text += (text.empty() ? "" : "\n\n") + report::explain_rule(*rule);
  }
  print(text);
  return k_exit_clean;
}

Parameter extra_packs_parameter() {
  return {"--rules", Parameter::Form::repeated_option, "Load a rule pack, or a folder of them", "PATH"};
}

Command describe_rules() {
  return {"rules",
          "List the rules",
          {{"--format",
            Parameter::Form::option,
            "The list's format (default: text)",
            "FORMAT",
            {"text", "json", "markdown"}},
           extra_packs_parameter(),
           {"--no-packs", Parameter::Form::flag, "Leave out the rules of the built-in packs"}},
          run_rules};
}

Command describe_explain() {
  return {"explain",
          "Say what a rule checks, why, and what to do",
          {{"RULE", Parameter::Form::required_operand, "A rule id, or a family"}, extra_packs_parameter()},
          run_explain};
}

const Registration k_rules_command(describe_rules);
const Registration k_explain_command(describe_explain);

}  // namespace
}  // namespace benchaudit::cli
