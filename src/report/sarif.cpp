// SARIF 2.1.0, within what GitHub's code scanning accepts.
#include <algorithm>
#include <map>

#include "report/escape.h"
#include "report/formats.h"
#include "report/json_writer.h"
#include "report/summary.h"
#include "util/text.h"

namespace benchaudit::report {
namespace {

/// GitHub rejects a run with more.
constexpr std::size_t k_most_sarif_results = 25000;
constexpr std::size_t k_longest_sarif_description = 1000;

void write_sarif_text(JsonWriter& json, std::string_view key, std::string_view text) {
  json.key(key).object([&] { json.key("text").string(text); });
}

/// In a SARIF message, "[text](address)" is a link and "{0}" is a placeholder.
std::string sarif_message(std::string_view text) {
  std::string plain;
  for (const char c : printable(text)) {
    if (c == '(' && plain.ends_with(']')) plain += ' ';
    plain.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return plain;
}

void write_sarif_rule(JsonWriter& json, const RuleInfo& rule) {
  // None of these may be empty, though a user's pack can leave them so.
  const std::string& summary = rule.summary.empty() ? rule.id : rule.summary;
  const std::string& explanation = rule.explanation.empty() ? summary : rule.explanation;
  json.key("id").string(rule.id);
  write_sarif_text(json, "shortDescription", clip(summary, k_longest_sarif_description));
  write_sarif_text(json, "fullDescription", clip(explanation, k_longest_sarif_description));
  write_sarif_text(json, "help", rule.remedy.empty() ? explanation : explanation + "\n\n" + rule.remedy);
  json.key("defaultConfiguration").object([&] { json.key("level").string(to_string(rule.severity)); });
}

void write_sarif_location(JsonWriter& json, const ReceiptReport& receipt, const Finding& finding) {
  json.key("physicalLocation").object([&] {
    json.key("artifactLocation").object([&] { json.key("uri").string(uri_path(checkout_path(receipt))); });
    json.key("region").object([&] {
      json.key("startLine").integer(finding.line);
      json.key("startColumn").integer(finding.column);
      json.key("endLine").integer(finding.line);
      json.key("endColumn").integer(std::max(finding.end_column, finding.column));
    });
  });
}

void write_sarif_result(JsonWriter& json, const ReceiptReport& receipt, const Finding& finding,
                        std::size_t occurrence) {
  json.key("ruleId").string(finding.rule);
  json.key("level").string(to_string(finding.severity));
  write_sarif_text(json, "message", sarif_message(full_message(finding)));
  json.key("locations").array([&] { json.object([&] { write_sarif_location(json, receipt, finding); }); });
  json.key("partialFingerprints").object([&] {
    // Not `primaryLocationLineHash`: GitHub's upload action computes that, and warns of any other value.
    const std::uint64_t hash = stable_hash(finding.fingerprint, stable_hash(checkout_path(receipt)));
    json.key("benchauditFinding/v1").string(fmt::format("{:016x}:{}", hash, occurrence));
  });
  json.key("properties").object([&] {
    json.key("pointer").string(finding.pointer);
    json.key("verdict").string(to_string(receipt.verdict));
  });
}

/// Writes the worst findings first, and returns how many did not fit.
std::size_t write_sarif_results(JsonWriter& json, const Report& report) {
  std::size_t total = 0;
  for (const Severity severity : k_severities) {
    for (const ReceiptReport& receipt : report.receipts) {
      std::map<std::string_view, std::size_t> occurrences;
      for (const Finding& finding : receipt.findings) {
        const std::size_t occurrence = ++occurrences[finding.fingerprint];
        if (finding.severity != severity || ++total > k_most_sarif_results) continue;
        json.new_line().object([&] { write_sarif_result(json, receipt, finding, occurrence); });
      }
    }
  }
  return total - std::min(total, k_most_sarif_results);
}

void write_sarif_invocation(JsonWriter& json, const Report& report, std::size_t left_out) {
  const Summary summary = summarise(report);
  std::vector<std::string> notes = footnotes(report);
  notes.insert(notes.begin(),
               fmt::format("{}. Claims: {}.", headline(summary), claims_phrase(summary.claims)));
  for (const WaiverUse& waiver : report.waivers) notes.push_back(waiver_phrase(waiver));
  if (left_out > 0)
    notes.push_back(fmt::format("Left out {}; --format json has all.", counted(left_out, "finding")));
  json.key("executionSuccessful").boolean(true);
  json.key("toolExecutionNotifications").objects(notes, [&](const std::string& note) {
    json.key("level").string("note");
    write_sarif_text(json, "message", sarif_message(note));
  });
}

void write_sarif_run(JsonWriter& json, const Report& report) {
  json.key("tool").object([&] {
    json.key("driver").object([&] {
      json.key("name").string("benchaudit");
      json.key("version").string(version());
      json.key("rules").objects(report.rules, [&](const RuleInfo& rule) { write_sarif_rule(json, rule); });
    });
  });
  json.new_line().key("columnKind").string("unicodeCodePoints");
  std::size_t left_out = 0;
  json.new_line().key("results").array([&] { left_out = write_sarif_results(json, report); });
  json.new_line().key("invocations").array([&] {
    json.object([&] { write_sarif_invocation(json, report, left_out); });
  });
}

}  // namespace

void write_sarif(const Report& report, Output& out) {
  JsonWriter json(out);
  json.object([&] {
    json.key("$schema").string("https://json.schemastore.org/sarif-2.1.0.json");
    json.key("version").string("2.1.0");
    json.key("runs").array([&] { json.new_line().object([&] { write_sarif_run(json, report); }); });
  });
  out << "\n";
}

}  // namespace benchaudit::report
