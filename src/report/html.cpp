// One self-contained page. All of it is written here; page.js only shows and hides parts.
#include <set>

#include "report/escape.h"
#include "report/formats.h"
#include "report/plot.h"
#include "report/summary.h"
#include "util/text.h"

namespace benchaudit::report {
namespace {

#include "page_assets.inc"

/// Later rows start hidden, so that the browser lays out no more than these.
constexpr std::size_t k_rows_per_page = 100;
/// In a report of no more receipts, each starts open.
constexpr std::size_t k_most_open_receipts = 3;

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

/// Escaped, with what stands between backticks set as code.
std::string html_prose(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '`');
  if (parts.size() % 2 == 0) return markup_text(text);
  std::string html;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    html += i % 2 == 0 ? markup_text(parts[i]) : "<code>" + markup_text(parts[i]) + "</code>";
  }
  return html;
}

void write_claims_bar(const ClaimCounts& claims, Output& out) {
  out.print(R"(<div class="bar" role="img" aria-label="{}">)", claims_phrase(claims));
  for (const auto& [status, count] :
       {std::pair("verified", claims.verified), std::pair("refuted", claims.refuted),
        std::pair("unverifiable", claims.unverifiable)}) {
    if (count > 0) out.print(R"(<i class="{}" style="flex-grow:{}"></i>)", status, count);
  }
  out << "</div>";
}

void write_html_overview(const Summary& summary, Output& out) {
  out.print("<header><p class=\"brand\">benchaudit</p><h1>{}</h1><p class=\"lead\">{}</p></header>\n",
            counted(summary.receipts, "receipt") + " audited", findings_phrase(summary));
  out << R"(<section class="tiles" aria-label="Filter by verdict">)";
  for (const Verdict verdict : k_verdicts) {
    out.print(
        R"(<button class="tile {0}" value="{0}" aria-pressed="false"{1}><b>{2}</b><span>{0}</span><small>{3}</small></button>)",
        to_string(verdict), summary.of(verdict) == 0 ? " disabled" : "", summary.of(verdict),
        verdict_meaning(verdict));
  }
  out << "</section>\n<section class=\"claims\" aria-label=\"Claims\">";
  write_claims_bar(summary.claims, out);
  out.print(
      R"(<p><span class="verified"><b>{}</b> claims verified</span> <span class="refuted"><b>{}</b> refuted</span> )"
      R"(<span class="unverifiable"><b>{}</b> unverifiable</span></p></section>)",
      summary.claims.verified, summary.claims.refuted, summary.claims.unverifiable);
}

void write_html_filters(const Report& report, Output& out) {
  out << R"(<div class="filters" role="search"><input id="search" type="search" aria-label="Filter receipts" )"
         R"x(placeholder="Filter by path, rule or message (press /)"><select id="rule" aria-label="Filter by rule">)x"
         R"(<option value="">Every rule</option>)";
  for (const RuleInfo& rule : report.rules) out.print("<option>{}</option>", markup_text(rule.id));
  out << "</select><output id=\"matches\"></output></div>\n";
}

void write_html_finding(const Finding& finding, std::string_view remedy, Output& out) {
  out.print(
      R"(<li class="finding {0}"><div><p class="where"><b>{0}</b> <code class="rule">{1}</code> line {2}, column {3}</p>)"
      R"(<p class="message">{4}</p>)",
      to_string(finding.severity), markup_text(finding.rule), finding.line, finding.column,
      html_prose(message_phrase(finding)));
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
              check.status == ClaimStatus::unverifiable ? ": " + markup_text(check.reason) : "");
  }
  out << "</ul></details>";
}

void write_html_details(const Report& report, const ReceiptReport& receipt, Output& out) {
  if (!receipt.findings.empty()) {
    out << R"(<ol class="findings">)";
    std::set<std::string_view> remedied;
    for (const Finding& finding : receipt.findings) {
      write_html_finding(finding, remedied.insert(finding.rule).second ? rule_of(report, finding).remedy : "",
                         out);
    }
    out << "</ol>";
  }
  write_html_statements("Failures it states", receipt.failures, out);
  write_html_statements("Limitations it states", receipt.limitations, out);
  if (report.has_checks && !receipt.checks.empty()) write_html_checks(receipt.checks, out);
  out.print(R"(<p class="about">Read as {}{}. Claims: {}.</p>)", markup_text(receipt.format),
            receipt.packs.empty() ? "" : ", with " + markup_text(join(receipt.packs, ", ")),
            claims_phrase(receipt.claims));
}

void write_html_receipt(const Report& report, const ReceiptReport& receipt, std::size_t row, Output& out) {
  const bool open = row == 0 || report.receipts.size() <= k_most_open_receipts;
  out.print(
      R"(<tbody data-verdict="{0}"{1}><tr class="row"><th scope="row"><button aria-expanded="{2}">{3}</button></th>)"
      R"(<td><span class="verdict {0}">{0}</span></td><td>)",
      to_string(receipt.verdict), row < k_rows_per_page ? "" : " hidden", open, markup_text(receipt.path));
  write_claims_bar(receipt.claims, out);
  out.print(
      R"(</td><td class="counts">{} / {} / {}</td><td>{}</td></tr><tr class="details"{}><td colspan="5">)",
      receipt.claims.verified, receipt.claims.refuted, receipt.claims.unverifiable,
      findings_phrase(summarise(receipt)), open ? "" : " hidden");
  // While scripts run, a browser keeps this as text and builds no elements, until page.js asks for them.
  out << (open ? "" : "<noscript>");
  write_html_details(report, receipt, out);
  out << (open ? "" : "</noscript>") << "</td></tr></tbody>\n";
}

void write_html_table(const Report& report, Output& out) {
  out.print(
      R"(<table id="receipts" data-page="{}"><thead><tr><th scope="col">Receipt</th><th scope="col">Verdict</th>)"
      R"(<th scope="col" colspan="2">Verified / refuted / unverifiable</th><th scope="col">Findings</th></tr></thead>)",
      k_rows_per_page);
  std::size_t row = 0;
  for (const ReceiptReport* receipt : worst_first(report)) write_html_receipt(report, *receipt, row++, out);
  out << "</table><button id=\"more\" hidden>Show more</button>\n";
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
  out << "<noscript><style>tbody[hidden]{display:table-row-group}tr[hidden]{display:table-row}"
         ".filters{display:none}</style></noscript></head>\n<body><main>";
  write_html_overview(summary, out);
  write_html_filters(report, out);
  write_html_table(report, out);
  write_html_appendix(report, out);
  out << "<script>\n" << k_page_script << "</script></body></html>\n";
}

}  // namespace benchaudit::report
