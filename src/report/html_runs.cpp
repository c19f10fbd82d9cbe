#include "report/html_runs.h"

#include <algorithm>
#include <map>
#include <set>

#include "report/escape.h"
#include "report/plot.h"
#include "report/summary.h"
#include "util/text.h"

namespace benchaudit::report {
namespace {

/// In a report of no more runs, each starts open. Among more, the worst does while the rest stay in view.
constexpr std::size_t k_most_open_runs = 3;
constexpr std::size_t k_most_runs_in_view = 8;
constexpr std::size_t k_commit_digits_shown = 8;
constexpr std::size_t k_longest_reason_shown = 200;
/// Folders below this depth are part of their run's name.
constexpr int k_deepest_folder = 12;

void write_html_finding(const Finding& finding, std::uint64_t anchor, std::string_view remedy, Output& out) {
  out.print(
      R"(<li class="finding {0}" id="f{5:x}" data-rule="{0} {1}"><div><p class="where"><b>{0}</b> )"
      R"(<code class="rule">{1}</code> <a href="#f{5:x}" title="Link to this finding">line {2}, column {3}</a></p>)"
      R"(<p class="message">{4}</p>)",
      to_string(finding.severity), markup_text(finding.rule), finding.line, finding.column,
      html_prose(message_phrase(finding)), anchor);
  if (const Excerpt excerpt = split_excerpt(finding); trim(finding.excerpt).size() > 1) {
    out.print("<pre><span>{}</span>{}<mark>{}</mark>{}</pre>", finding.line, markup_text(excerpt.before),
              markup_text(excerpt.marked), markup_text(excerpt.after));
  }
  const std::string values = values_phrase(finding);
  const std::string evidence = evidence_phrase(finding);
  if (!values.empty() || !evidence.empty()) {
    out.print(R"(<p class="facts"><b>{}</b> {}</p>)", markup_text(values), markup_text(evidence));
  }
  if (!remedy.empty()) out.print(R"(<p class="help">{}</p>)", html_prose(remedy));
  out << "</div>";
  write_plot(finding, out);
  out << "</li>\n";
}

void write_html_statements(std::string_view title, const std::vector<std::string>& statements, Output& out) {
  if (statements.empty()) return;
  out.print(R"(<h3>{}</h3><ul class="statements">)", title);
  for (const std::string& statement : statements) out.print("<li>{}</li>", markup_text(statement));
  out << "</ul>";
}

void write_html_checks(const std::vector<Check>& checks, Output& out) {
  out.print(R"(<details><summary>{}</summary><ul class="checks">)", counted(checks.size(), "claim"));
  for (const Check& check : checks) {
    out.print(R"(<li class="{0}"><b>{0}</b> <code>{1}</code> {2}{3}</li>)", to_string(check.status),
              markup_text(check.pointer), markup_text(check.rule),
              check.reason.empty() ? "" : ": " + markup_text(check.reason));
  }
  out << "</ul></details>";
}

void write_html_details(const Report& report, const ReceiptReport& receipt, Output& out) {
  out << R"(<ol class="findings">)";
  std::set<std::string_view> remedied;
  std::map<std::string_view, std::size_t> occurrences;
  for (const Finding& finding : receipt.findings) {
    // The link holds in the next report too, as long as the finding does.
    const std::uint64_t anchor =
        stable_hash(finding.fingerprint, stable_hash(receipt.path)) + occurrences[finding.fingerprint]++;
    write_html_finding(finding, anchor,
                       remedied.insert(finding.rule).second ? rule_of(report, finding).remedy : "", out);
  }
  out << "</ol>";
  write_html_statements("Failures it states", receipt.failures, out);
  write_html_statements("Limitations it states", receipt.limitations, out);
  if (report.has_checks && !receipt.checks.empty()) write_html_checks(receipt.checks, out);
  out.print(R"(<p class="about">Read as {}{}. Claims: {}.</p>)", markup_text(receipt.format),
            receipt.packs.empty() ? "" : ", with " + markup_text(join(receipt.packs, ", ")),
            claims_phrase(receipt.claims));
}

/// The start of a row: its name, verdict and share of claims verified.
void write_html_row(std::string_view name, Verdict verdict, const ClaimCounts& claims, Output& out) {
  out.print(R"(<summary><span class="name">{}</span><span class="verdict {}">{}</span>)", markup_text(name),
            is_partial(verdict, claims) ? "partial" : to_string(verdict), verdict_label(verdict, claims));
  write_claims_bar(claims, out);
  out.print(R"(<span class="counts">{}</span>)", share_phrase(claims));
}

std::string_view below(std::string_view folder, std::string_view path) {
  return path.starts_with(folder) && path.size() > folder.size() ? path.substr(folder.size()) : path;
}

class RunTree {
 public:
  RunTree(const Report& report, const std::vector<RunReport>& runs, Output& out)
      : report_(report), runs_(runs), out_(out) {}

  /// `runs` are ranked, and their paths start with `folder`, which ends with a slash unless it is empty.
  void write(const std::vector<const RunReport*>& runs, std::string_view folder, int depth) {
    std::map<std::string_view, std::vector<const RunReport*>> by_subfolder;
    const auto subfolder = [&](const RunReport* run) {
      const std::size_t slash =
          depth < k_deepest_folder ? run->path.find('/', folder.size()) : std::string::npos;
      return std::string_view(run->path).substr(0, slash == std::string::npos ? slash : slash + 1);
    };
    for (const RunReport* run : runs) by_subfolder[subfolder(run)].push_back(run);
    for (const RunReport* run : runs) {
      const std::vector<const RunReport*>& inside = by_subfolder[subfolder(run)];
      if (inside.front() != run) continue;
      if (inside.size() == 1 || !subfolder(run).ends_with('/')) {
        for (const RunReport* leaf : inside) write_run(*leaf, folder);
      } else {
        write_folder(inside, folder, depth);
      }
    }
  }

 private:
  /// Folders that hold only one folder share a row.
  void write_folder(const std::vector<const RunReport*>& runs, std::string_view parent, int depth) {
    std::string_view folder = runs.front()->path;
    std::size_t flagged = 0;
    for (const RunReport* run : runs) {
      while (!run->path.starts_with(folder)) folder.remove_suffix(1);
      flagged += run->reason != nullptr ? 1 : 0;
    }
    folder = folder.substr(0, folder.rfind('/') + 1);
    out_.print(
        R"(<details class="folder"{}><summary><span class="name">{}</span> <span class="counts">{}{}</span></summary>)",
        flagged > 0 || runs.size() == runs_.size() ? " open" : "", markup_text(below(parent, folder)),
        counted(runs.size(), "run"),
        flagged > 0 ? fmt::format(", {} a look", counted(flagged, "needs", "need")) : "");
    write(runs, folder, depth + 1);
    out_ << "</details>\n";
  }

  void write_run(const RunReport& run, std::string_view folder) {
    const bool open = runs_.size() <= (&run == runs_.data() ? k_most_runs_in_view : k_most_open_runs);
    out_.print(R"(<details class="run" data-verdict="{}"{}>)", to_string(run.verdict), open ? " open" : "");
    write_html_row(below(folder, run.path), run.verdict, run.claims, out_);
    std::vector<std::string> context{run.date, run.commit.substr(0, k_commit_digits_shown), run.machine,
                                     run.receipts.size() > 1 ? counted(run.receipts.size(), "receipt") : ""};
    std::erase(context, "");
    if (!context.empty())
      out_.print(R"(<span class="context">{}</span>)", markup_text(join(context, " \u00b7 ")));
    if (run.reason != nullptr) {
      out_.print(R"(<span class="reason {}">{}</span>)", to_string(run.reason->severity),
                 html_prose(clip(valid_utf8(message_phrase(*run.reason)), k_longest_reason_shown)));
    }
    out_ << "</summary>";
    for (const ReceiptReport* receipt : run.receipts) write_receipt(run, *receipt);
    out_ << "</details>\n";
  }

  void write_receipt(const RunReport& run, const ReceiptReport& receipt) {
    if (receipt.path == run.path) return write_html_details(report_, receipt, out_);
    const bool loud = !receipt.findings.empty() && receipt.findings.front().severity != Severity::note;
    out_.print(R"(<details class="receipt"{}>)", loud || run.receipts.size() == 1 ? " open" : "");
    const std::string_view folder = std::string_view(run.path).substr(0, run.path.rfind('/') + 1);
    const bool inside = receipt.path.starts_with(run.path + '/');
    write_html_row(below(inside ? run.path + '/' : std::string(folder), receipt.path), receipt.verdict,
                   receipt.claims, out_);
    out_ << "</summary>";
    write_html_details(report_, receipt, out_);
    out_ << "</details>";
  }

  const Report& report_;
  const std::vector<RunReport>& runs_;
  Output& out_;
};

}  // namespace

std::string html_prose(std::string_view text) {
  return with_code_spans(text, markup_text,
                         [](std::string_view code) { return "<code>" + markup_text(code) + "</code>"; });
}

void write_claims_bar(const ClaimCounts& claims, Output& out) {
  out.print(R"(<span class="bar" role="img" aria-label="{}">)", claims_phrase(claims));
  for (const auto& [status, count] :
       {std::pair("verified", claims.verified), std::pair("refuted", claims.refuted),
        std::pair("unverifiable", claims.unverifiable)}) {
    if (count > 0) out.print(R"(<i class="{}" style="flex-grow:{}"></i>)", status, count);
  }
  out << "</span>";
}

void write_html_runs(const Report& report, const std::vector<RunReport>& runs, Output& out) {
  std::vector<const RunReport*> all(runs.size());
  std::ranges::transform(runs, all.begin(), [](const RunReport& run) { return &run; });
  out << R"(<section id="tree" aria-label="Runs">)";
  RunTree(report, runs, out).write(all, "", 0);
  out << "</section>\n";
}

}  // namespace benchaudit::report
