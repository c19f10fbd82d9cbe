// One self-contained page. All of it is written here; page.js only shows and hides parts.
#include <algorithm>
#include <map>

#include "report/changes.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/html_runs.h"
#include "report/summary.h"
#include "util/text.h"

namespace benchaudit::report {
namespace {

#include "page_assets.inc"

std::string_view verdict_meaning(Verdict verdict) {
  switch (verdict) {
    case Verdict::unreadable:
      return "could not be audited";
    case Verdict::refuted:
      return "a claim is proven wrong";
    case Verdict::incomplete:
      return "something is missing";
    case Verdict::suspicious:
      return "adds up, but in doubt";
    case Verdict::unchecked:
      return "nothing could be verified";
    case Verdict::consistent:
      break;
  }
  return "agrees with its evidence";
}

void write_html_overview(const Summary& summary, const std::vector<RunReport>& runs, Output& out) {
  out.print("<header><p class=\"brand\">benchaudit</p><h1>{}</h1><p class=\"lead\">{}</p></header>\n",
            counted(runs.size(), "run") + " audited",
            counted(summary.receipts, "receipt") + ": " + findings_phrase(summary));
  out << R"(<section class="tiles" aria-label="Filter by verdict">)";
  for (const Verdict verdict : k_verdicts) {
    const auto count = std::ranges::count(runs, verdict, &RunReport::verdict);
    out.print(
        R"(<button class="tile {0}" value="{0}" aria-pressed="false"{1}><b>{2}</b><span>{0}</span><small>{3}</small></button>)",
        to_string(verdict), count == 0 ? " disabled" : "", count, verdict_meaning(verdict));
  }
  out << "</section>\n<section class=\"claims\" aria-label=\"Claims\">";
  write_claims_bar(summary.claims, out);
  out.print(
      R"(<p><span class="verified"><b>{}</b> claims verified</span> <span class="refuted"><b>{}</b> refuted</span> )"
      R"(<span class="unverifiable"><b>{}</b> unverifiable</span></p></section>)",
      summary.claims.verified, summary.claims.refuted, summary.claims.unverifiable);
}

void write_html_filters(const Report& report, Output& out) {
  out << R"(<div class="filters" role="search"><input id="search" type="search" aria-label="Filter runs" )"
         R"x(placeholder="Filter by path, commit, machine or message (press /)"><select id="rule" aria-label="Filter by rule">)x"
         R"(<option value="">Every rule</option>)";
  std::map<Severity, std::map<std::string_view, std::size_t>, std::greater<>> counts;
  for (const ReceiptReport& receipt : report.receipts) {
    for (const Finding& finding : receipt.findings) ++counts[finding.severity][finding.rule];
  }
  for (const auto& [severity, rules] : counts) {
    out.print(R"(<optgroup label="{}s">)", to_string(severity));
    for (const auto& [rule, count] : rules)
      out.print(R"x(<option value="{0} {1}">{1} ({2})</option>)x", to_string(severity), markup_text(rule),
                count);
    out << "</optgroup>";
  }
  out << "</select><output id=\"matches\"></output></div>\n";
}

void write_html_appendix(const Report& report, Output& out) {
  if (!report.waivers.empty()) {
    out << R"(<h2>Waivers</h2><ul class="statements">)";
    for (const WaiverUse& waiver : report.waivers)
      out.print("<li>{}</li>", markup_text(waiver_phrase(waiver)));
    out << "</ul>\n";
  }
  if (!report.rules.empty()) out << "<h2>Rules with findings</h2>\n";
  for (const RuleInfo& rule : report.rules) {
    out.print(R"(<details class="explained"><summary><code>{}</code> {}</summary><p>)", markup_text(rule.id),
              html_prose(rule.summary));
    for (const std::string_view line : split(trim(rule.explanation), '\n')) out << html_prose(line) << "<br>";
    out.print("</p><p class=\"help\">{}</p></details>\n", html_prose(rule.remedy));
  }
  out << "</main><footer>";
  for (const std::string& note : footnotes(report)) out << markup_text(note) << " ";
  out.print(
      "A consistent receipt agrees with its own evidence; it can still be invented. Made by benchaudit "
      "{}.</footer>\n",
      version());
}

}  // namespace

void write_html(const Report& report, Output& out) {
  const Summary summary = summarise(report);
  out << "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
         "'unsafe-inline'; "
         "script-src 'unsafe-inline'\">\n"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n";
  out << "<title>benchaudit: " << headline(summary) << "</title>\n<style>\n" << k_page_style << "</style>\n";
  out << "<noscript><style>.filters{display:none}</style></noscript></head>\n<body><main>";
  const std::vector<RunReport> runs = runs_of(report);
  write_html_overview(summary, runs, out);
  write_html_changes(report, out);
  write_html_filters(report, out);
  write_html_runs(report, runs, out);
  write_html_appendix(report, out);
  out << "<script>\n" << k_page_script << "</script></body></html>\n";
}

}  // namespace benchaudit::report
