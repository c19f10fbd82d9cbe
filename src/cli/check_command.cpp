#include <fmt/core.h>

#include <charconv>

#include "benchaudit/audit.h"
#include "benchaudit/render.h"
#include "cli/command.h"
#include "util/file.h"
#include "util/text.h"

namespace benchaudit::cli {
namespace {

std::optional<int> whole_number(std::string_view word) {
  int value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size() || value < 0) return std::nullopt;
  return value;
}

Shard parse_shard(std::string_view word) {
  const auto parts = split(word, '/');
  const int index = whole_number(parts.front()).value_or(0);
  const int count = parts.size() == 2 ? whole_number(parts.back()).value_or(0) : 0;
  if (index < 1 || index > count)
    throw Error(fmt::format("--shard: `{}` is not I/N with I from 1 to N", word));
  return {index, count};
}

std::vector<std::string> comma_separated(const std::vector<std::string>& words) {
  std::vector<std::string> items;
  for (const std::string& word : words) {
    for (const std::string_view item : split(word, ',')) items.emplace_back(trim(item));
  }
  return items;
}

Options check_options(const Arguments& arguments) {
  const std::optional<int> jobs = whole_number(arguments.one("--jobs", "0"));
  if (!jobs) throw Error(fmt::format("--jobs: `{}` is not a number of threads", arguments.one("--jobs")));
  Options options{.root = arguments.one("--root"),
                  .select = comma_separated(arguments.all("--select")),
                  .ignore = comma_separated(arguments.all("--ignore")),
                  .rule_packs = arguments.all("--rules"),
                  .builtin_packs = !arguments.has("--no-packs"),
                  .replay = !arguments.has("--no-replay"),
                  .allow_exec = arguments.has("--allow-exec"),
                  .keep_claims = arguments.has("--claims"),
                  .jobs = *jobs,
                  .changed_since = arguments.one("--changed"),
                  .revision = arguments.one("--rev"),
                  .baseline = arguments.one("--baseline"),
                  .public_key = arguments.one("--key")};
  if (arguments.has("--shard")) options.shard = parse_shard(arguments.one("--shard"));
  return options;
}

int run_check(const Arguments& arguments) {
  const Options options = check_options(arguments);
  const std::vector<std::string> paths =
      arguments.has("PATH") ? arguments.all("PATH") : std::vector<std::string>{"."};
  const Report report = audit(paths, options);
  if (report.receipts.empty() && options.changed_since.empty() && !options.shard) {
    throw Error(fmt::format("no receipt found ({} skipped)", counted(report.skipped, "file")));
  }
  const RenderOptions style{.format = parse_format(arguments.one("--format")).value_or(Format::text)};
  if (!arguments.has("--output")) {
    render(report, style, print);
  } else if (const auto written = write_atomically(arguments.one("--output"), render(report, style));
             !written) {
    throw Error(fmt::format("cannot write {}: {}", arguments.one("--output"), written.error().message));
  }
  return fails(report, parse_severity(arguments.one("--fail-on")).value_or(Severity::error)) ? k_exit_findings
                                                                                             : k_exit_clean;
}

Command describe_check() {
  using Form = Parameter::Form;
  return {"check",
          "Audit receipts",
          {{"PATH", Form::operands, "Files, folders or archives, or - for standard input (default: .)"},
           {"--format", Form::option, "The report's format (default: text)", "FORMAT", {"text", "json"}},
           {"--output", Form::option, "Write the report to a file", "FILE"},
           {"--fail-on",
            Form::option,
            "The least severity that gives exit status 1 (default: error)",
            "SEVERITY",
            {"error", "warning"}},
           {"--claims", Form::flag, "List every claim with its status"},
           {"--select", Form::repeated_option, "Report only these rules or families", "RULE"},
           {"--ignore", Form::repeated_option, "Do not report these rules or families", "RULE"},
           {"--rules", Form::repeated_option, "Load a rule pack, or a folder of them", "PATH"},
           {"--no-packs", Form::flag, "Do not use the built-in rule packs"},
           {"--no-replay", Form::flag, "Do not recompute results with kernels"},
           {"--jobs", Form::option, "How many threads to use (default: every core)", "N"},
           {"--root", Form::option, "The audit root; nothing outside it is read", "DIR"},
           {"--changed", Form::option, "Audit only what the changes since this revision affect", "BASE"},
           {"--rev", Form::option, "Audit the files of a git revision", "REV"},
           {"--baseline", Form::option, "Set aside the findings that this baseline lists", "FILE"},
           {"--key", Form::option, "Require seals to be signed by this public key (PEM)", "FILE"},
           {"--shard", Form::option, "Audit part I of N, for `merge` to join", "I/N"},
           {"--allow-exec", Form::flag, "Let the settings' external kernels run"}},
          run_check};
}

const Registration k_check_command(describe_check);

}  // namespace
}  // namespace benchaudit::cli
