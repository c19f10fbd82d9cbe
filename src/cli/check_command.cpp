#include <fmt/core.h>

#include <charconv>

#include "benchaudit/audit.h"
#include "cli/delivery.h"
#include "cli/progress.h"
#include "util/text.h"

namespace benchaudit::cli {
namespace {

constexpr int k_most_jobs = 4096;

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

Options check_options(const Arguments& arguments) {
  const std::optional<int> jobs = whole_number(arguments.one("--jobs", "0"));
  if (!jobs || *jobs > k_most_jobs)
    throw Error(fmt::format("--jobs: `{}` is not a number of threads from 0 to {}", arguments.one("--jobs"),
                            k_most_jobs));
  Options options{.root = arguments.one("--root"),
                  .select = arguments.all("--select"),
                  .ignore = arguments.all("--ignore"),
                  .rule_packs = arguments.all("--rules"),
                  .builtin_packs = !arguments.has("--no-packs"),
                  .replay = !arguments.has("--no-replay"),
                  .allow_exec = arguments.has("--allow-exec"),
                  .keep_claims = arguments.has("--claims"),
                  .jobs = *jobs,
                  .changed_since = arguments.one("--changed"),
                  .revision = arguments.one("--rev"),
                  .baseline = arguments.one("--baseline"),
                  .use_baseline = !arguments.has("--no-baseline") && !arguments.has("--write-baseline"),
                  .public_key = arguments.one("--key"),
                  .device = arguments.one("--device", "auto")};
  if (arguments.has("--shard")) options.shard = parse_shard(arguments.one("--shard"));
  return options;
}

Report audit_with_progress(const std::vector<std::string>& paths, Options options) {
  ProgressBar bar;
  options.progress = [&](std::size_t done, std::size_t total) { bar.update(done, total); };
  return audit(paths, options);
}

int run_check(const Arguments& arguments) {
  const Options options = check_options(arguments);
  if (arguments.has("--write-baseline") && options.shard) {
    throw Error(
        "a shard cannot write a baseline: run the shards with --no-baseline, then `merge --write-baseline`");
  }
  if (arguments.has("--write-baseline") && !options.changed_since.empty()) {
    throw Error("--write-baseline cannot be combined with --changed, which leaves receipts out");
  }
  const std::vector<std::string> paths = arguments.all("PATH");
  protect_inputs(arguments, paths);
  Report report = audit_with_progress(paths, options);
  if (options.changed_since.empty() && !options.shard) require_receipts(report);
  return deliver(std::move(report), arguments);
}

Command describe_check() {
  using Form = Parameter::Form;
  return {
      "check", "Audit receipts",
      with_delivery_parameters(
          {{"PATH", Form::operands, "Files, folders or archives, or - for standard input (default: .)"},
           {"--baseline", Form::option, "Set aside the findings that this baseline lists", "FILE"},
           {"--no-baseline", Form::flag, "Do not use the baseline that the settings name"},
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
           {"--key", Form::option, "Require seals to be signed by this public key (PEM)", "FILE"},
           {"--shard", Form::option, "Audit part I of N, for `merge` to join", "I/N"},
           {"--allow-exec", Form::flag, "Let the reference programs named in the settings run"},
           {"--device", Form::option, "Where replay formulas run: auto, cpu, or an OpenCL device", "NAME"}}),
      run_check};
}

const Registration k_check_command(describe_check);

}  // namespace
}  // namespace benchaudit::cli
