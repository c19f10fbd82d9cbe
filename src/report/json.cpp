// Writes the JSON report. parse_report.cpp reads it back, and must keep every field.
#include "adoption/policy.h"
#include "report/baseline_file.h"
#include "report/changes.h"
#include "report/formats.h"
#include "report/json_writer.h"
#include "report/summary.h"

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
  if (!finding.others.empty()) {
    json.key("others").objects(finding.others, [&](const GroupMember& member) {
      json.key("pointer").string(member.pointer);
      json.key("line").integer(member.line);
      json.key("fingerprint").string(member.fingerprint);
    });
  }
  if (finding.samples.empty()) return;
  json.key("samples").array([&] {
    for (const double sample : finding.samples) json.number(sample);
  });
}

void write_json_claims(JsonWriter& json, const ClaimCounts& claims) {
  json.key("claims").object([&] {
    json.key("verified").integer(claims.verified);
    json.key("refuted").integer(claims.refuted);
    json.key("unverifiable").integer(claims.unverifiable);
  });
}

void write_json_context(JsonWriter& json, const auto& receipt_or_run) {
  if (!receipt_or_run.date.empty()) json.key("date").string(receipt_or_run.date);
  if (!receipt_or_run.commit.empty()) json.key("commit").string(receipt_or_run.commit);
  if (!receipt_or_run.machine.empty()) json.key("machine").string(receipt_or_run.machine);
}

void write_json_run(JsonWriter& json, const RunReport& run) {
  json.path_member("path", run.path);
  write_json_context(json, run);
  json.key("verdict").string(to_string(run.verdict));
  write_json_claims(json, run.claims);
  json.key("receipts").array([&] {
    for (const ReceiptReport* receipt : run.receipts) json.string(receipt->path);
  });
  if (run.reason == nullptr) return;
  json.key("reason").object([&] {
    json.key("rule").string(run.reason->rule);
    json.key("severity").string(to_string(run.reason->severity));
    json.key("message").string(run.reason->message);
  });
}

void write_json_receipt(JsonWriter& json, const ReceiptReport& receipt, bool with_checks) {
  json.path_member("path", receipt.path);
  json.path_member("root_path", receipt.root_path);
  json.path_member("run", receipt.run);
  write_json_context(json, receipt);
  json.key("format").string(receipt.format);
  json.key("verdict").string(to_string(receipt.verdict));
  write_json_claims(json, receipt.claims);
  json.key("packs").strings(receipt.packs);
  json.key("limitations").strings(receipt.limitations);
  json.key("failures").strings(receipt.failures);
  json.key("baselined").integer(receipt.baselined);
  json.key("waived").integer(receipt.waived);
  json.key("findings").objects(receipt.findings, [&](const Finding& finding) {
    write_json_finding(json, finding);
  });
  if (receipt.change) json.key("change").object([&] { write_json_change(json, *receipt.change); });
  if (!with_checks) return;
  json.key("checks").objects(receipt.checks, [&](const Check& check) {
    json.key("rule").string(check.rule);
    json.key("pointer").string(check.pointer);
    json.key("status").string(to_string(check.status));
    if (!check.reason.empty()) json.key("reason").string(check.reason);
  });
}

void write_json_signatures(JsonWriter& json, const ReceiptReport& receipt) {
  json.key("signatures").objects(receipt.signatures, [&](const SeriesSignature& signature) {
    json.key("values").string(fmt::format("{:x}", signature.values));
    json.key("identity").string(fmt::format("{:x}", signature.identity));
    json.key("pointer").string(signature.pointer);
    json.key("line").integer(signature.line);
    json.key("column").integer(signature.column);
  });
}

void write_json_waivers(JsonWriter& json, const std::vector<WaiverUse>& waivers) {
  json.key("waivers").objects(waivers, [&](const WaiverUse& waiver) {
    json.key("rule").string(waiver.rule);
    json.key("path").string(waiver.path);
    json.key("pointer").string(waiver.pointer);
    json.key("reason").string(waiver.reason);
    json.key("expires").string(waiver.expires);
    json.key("status").string(waiver_status(waiver));
    json.key("findings").integer(waiver.findings);
  });
}

void write_json_handover(JsonWriter& json, const Handover& handover) {
  json.key("audit").string(handover.audit_id);
  json.key("changed_only").boolean(handover.changed_only);
  json.key("policies").objects(handover.policies, [&](const adoption::Policy& policy) {
    json.key("select").strings(policy.settings.select);
    json.key("ignore").strings(policy.settings.ignore);
    json.key("severities").objects(policy.settings.severities, [&](const auto& setting) {
      json.key("rule").string(setting.first);
      json.key("severity").string(to_string(setting.second));
    });
    write_json_waivers(json, policy.waivers);
    if (policy.baseline) write_known_findings(json, *policy.baseline);
  });
}

void write_json_summary(JsonWriter& json, const Summary& summary) {
  json.key("receipts").integer(summary.receipts);
  json.key("errors").integer(summary.of(Severity::error));
  json.key("warnings").integer(summary.of(Severity::warning));
  json.key("notes").integer(summary.of(Severity::note));
  write_json_claims(json, summary.claims);
}

}  // namespace

void write_json(const Report& report, Output& out) {
  JsonWriter json(out);
  json.object([&] {
    json.key("schema").integer(k_schema_version);
    json.key("tool").string("benchaudit");
    json.key("version").string(version());
    json.key("skipped").integer(report.skipped);
    if (!report.replay_hardware.empty()) json.key("replay_hardware").string(report.replay_hardware);
    json.new_line().key("summary").object([&] { write_json_summary(json, summarise(report)); });
    std::size_t index = 0;
    json.new_line().key("receipts").objects(report.receipts, [&](const ReceiptReport& receipt) {
      write_json_receipt(json, receipt, report.has_checks);
      if (!report.handover) return;
      json.key("policy").integer(report.handover->owners.at(index++));
      write_json_signatures(json, receipt);
    });
    json.new_line().key("runs").objects(runs_of(report),
                                        [&](const RunReport& run) { write_json_run(json, run); });
    json.new_line().key("rules").objects(report.rules, [&](const RuleInfo& rule) {
      json.key("id").string(rule.id);
      json.key("severity").string(to_string(rule.severity));
      json.key("summary").string(rule.summary);
      json.key("explanation").string(rule.explanation);
      json.key("remedy").string(rule.remedy);
    });
    write_json_waivers(json.new_line(), report.waivers);
    if (!report.shard) return;
    json.new_line().key("shard").object([&] {
      json.key("index").integer(report.shard->index);
      json.key("count").integer(report.shard->count);
      if (report.handover) write_json_handover(json, *report.handover);
    });
  });
  out << "\n";
}

}  // namespace benchaudit::report
