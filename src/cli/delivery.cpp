#include "cli/delivery.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "benchaudit/audit.h"
#include "benchaudit/render.h"
#include "cli/progress.h"
#include "report/baseline_file.h"
#include "report/summary.h"
#include "util/file.h"
#include "util/text.h"

namespace benchaudit::cli {
namespace {

bool stdout_takes_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return (no_colour == nullptr || *no_colour == '\0') && is_capable_terminal(STDOUT_FILENO);
}

bool is_standard_output(std::string_view path) {
  return path == "-" || path == "/dev/stdout";
}

void write_output_file(const std::string& path, FunctionRef<void(const Sink&)> produce) {
  const auto written = write_pieces_atomically(path, [&](PieceWriter write) { produce(write); });
  if (!written) throw Error(fmt::format("cannot write {}: {}", path, written.error().message));
}

/// Afterwards the report is what the next audit with this baseline gives.
void record_baseline(Report& report, const std::string& path) {
  const adoption::Baseline baseline = adoption::make_baseline(report);
  write_output_file(path, [&](const Sink& sink) { report::write_baseline(baseline, sink); });
  for (ReceiptReport& receipt : report.receipts) {
    receipt.baselined += adoption::apply_baseline(baseline, receipt, receipt.findings);
  }
}

}  // namespace

std::vector<Parameter> with_delivery_parameters(std::vector<Parameter> own) {
  using Form = Parameter::Form;
  const std::vector<Parameter> shared{
      {"--format",
       Form::option,
       "The report's format (default: text)",
       "FORMAT",
       {k_format_names.begin(), k_format_names.end()}},
      {"--full", Form::flag, "List every finding and every receipt in the text report"},
      {"--output", Form::option, "Write the report to a file", "FILE"},
      {"--fail-on",
       Form::option,
       "The least severity that gives exit status 1 (default: error)",
       "SEVERITY",
       {"error", "warning"}},
      {"--write-baseline", Form::option, "Record every finding as known, for --baseline", "FILE"}};
  own.insert(own.begin() + 1, shared.begin(), shared.end());
  return own;
}

void protect_inputs(const Arguments& arguments, const std::vector<std::string>& inputs, OutputKind output) {
  std::error_code absent;
  for (const auto& [flag, kind] :
       {std::pair("--output", output), std::pair("--write-baseline", OutputKind::baseline)}) {
    const std::string path = arguments.one(flag, "-");
    if (kind == output && is_standard_output(path)) continue;
    if (!arguments.has(flag) || !std::filesystem::is_regular_file(path, absent)) continue;
    for (const std::string& input : inputs) {
      if (std::filesystem::equivalent(input, path, absent))
        throw Error(fmt::format("{} would replace the input {}", flag, input));
    }
    require_replaceable(path, kind);
  }
  const auto place = [&](std::string_view flag) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(arguments.one(flag), absent), absent);
  };
  if (arguments.has("--output") && arguments.has("--write-baseline") &&
      !std::filesystem::is_other(place("--output"), absent) && place("--output") == place("--write-baseline"))
    throw Error("--output and --write-baseline name the same file");
}

void require_receipts(const Report& report) {
  if (!report.receipts.empty()) return;
  if (report.skipped == 0) throw Error("no receipt found");
  throw Error(fmt::format("no receipt found; skipped {} (name a file to audit it anyway)",
                          counted(report.skipped, "data file")));
}

int deliver(Report report, const Arguments& arguments) {
  if (arguments.has("--write-baseline")) record_baseline(report, arguments.one("--write-baseline"));
  RenderOptions options{.format = parse_format(arguments.one("--format")).value_or(Format::text),
                        .fail_on = parse_severity(arguments.one("--fail-on")).value_or(Severity::error),
                        .full = arguments.has("--full")};
  if (const std::string output = arguments.one("--output", "-"); is_standard_output(output)) {
    options.colour = stdout_takes_colour();
    render(report, options, print);
  } else {
    write_output_file(output, [&](const Sink& sink) { render(report, options, sink); });
    // Otherwise a failing job's log would not say why.
    if (isatty(STDERR_FILENO) != 0 || fails(report, options.fail_on)) {
      write_all(STDERR_FILENO, report::headline(report::summarise(report)) + "\n");
    }
  }
  return fails(report, options.fail_on) ? k_exit_findings : k_exit_clean;
}

}  // namespace benchaudit::cli
