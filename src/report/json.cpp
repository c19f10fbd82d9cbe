#include "report/formats.h"
#include "report/json_writer.h"

namespace benchaudit::report {
namespace {

void write_json_finding(JsonWriter& json, const Finding& finding) {
  json.key("rule").string(finding.rule);
  json.key("severity").string(to_string(finding.severity));
  json.key("message").string(finding.message);
  json.key("pointer").string(finding.pointer);
  json.key("line").integer(finding.line);
  json.key("column").integer(finding.column);
  json.key("end_column").integer(finding.end_column);
  json.key("stated").scalar(finding.stated);
  json.key("computed").scalar(finding.computed);
  json.key("related").strings(finding.related);
  json.key("count").integer(finding.count);
  json.key("excerpt").string(finding.excerpt);
  json.key("excerpt_column").integer(finding.excerpt_column);
  json.key("fingerprint").string(finding.fingerprint);
  if (finding.samples.empty()) return;
  json.key("samples").array([&] {
    for (const double sample : finding.samples) json.number(sample);
  });
}

void write_json_receipt(JsonWriter& json, const ReceiptReport& receipt, const Report& report) {
  json.key("path").string(receipt.path);
  json.key("root_path").string(receipt.root_path);
  json.key("format").string(receipt.format);
  json.key("verdict").string(to_string(receipt.verdict));
  json.key("claims").object([&] {
    json.key("verified").integer(receipt.claims.verified);
    json.key("refuted").integer(receipt.claims.refuted);
    json.key("unverifiable").integer(receipt.claims.unverifiable);
  });
  json.key("packs").strings(receipt.packs);
  json.key("limitations").strings(receipt.limitations);
  json.key("failures").strings(receipt.failures);
  json.key("baselined").integer(receipt.baselined);
  json.key("findings").objects(receipt.findings, [&](const Finding& finding) {
    write_json_finding(json, finding);
  });
  if (!report.has_checks) return;
  json.key("checks").objects(receipt.checks, [&](const Check& check) {
    json.key("rule").string(check.rule);
    json.key("pointer").string(check.pointer);
    json.key("status").string(to_string(check.status));
    if (check.status == ClaimStatus::unverifiable) json.key("reason").string(check.reason);
  });
}

}  // namespace

void write_json(const Report& report, Output& out) {
  JsonWriter json(out);
  json.object([&] {
    json.key("schema").integer(k_schema_version);
    json.key("version").string(version());
    json.key("skipped").integer(report.skipped);
    if (!report.replay_hardware.empty()) json.key("replay_hardware").string(report.replay_hardware);
    json.new_line().key("receipts").objects(report.receipts, [&](const ReceiptReport& receipt) {
      write_json_receipt(json, receipt, report);
    });
  });
  out << "\n";
}

}  // namespace benchaudit::report
