// Reads what json.cpp writes.
#include "adoption/policy.h"
#include "report/baseline_file.h"
#include "report/changes.h"
#include "report/formats.h"
#include "report/json_reader.h"

namespace benchaudit {
namespace {

using report::JsonObject;

std::string optional_string(const JsonObject& json, std::string_view key) {
  return json.has(key) ? json.string(key) : std::string();
}

std::vector<GroupMember> read_json_others(const JsonObject& finding) {
  std::vector<GroupMember> others;
  if (!finding.has("others")) return others;
  finding.objects("others", [&](const JsonObject& json) {
    others.push_back({json.string("pointer"), json.position("line"), json.string("fingerprint")});
  });
  return others;
}

Finding read_json_finding(const JsonObject& json) {
  return {.rule = json.string("rule"),
          .severity = json.word("severity", parse_severity),
          .message = json.string("message"),
          .pointer = json.string("pointer"),
          .line = json.position("line"),
          .column = json.position("column"),
          .end_column = json.position("end_column"),
          .stated = json.scalar("stated"),
          .computed = json.scalar("computed"),
          .related = json.strings("related"),
          .count = json.count("count"),
          .excerpt = json.string("excerpt"),
          .excerpt_column = json.position("excerpt_column"),
          .samples = json.has("samples") ? json.numbers("samples") : std::vector<double>(),
          .fingerprint = json.string("fingerprint"),
          .others = read_json_others(json)};
}

ReceiptReport read_json_receipt(const JsonObject& json) {
  ReceiptReport receipt{.path = json.path("path"),
                        .root_path = json.path("root_path"),
                        .format = json.string("format"),
                        .verdict = json.word("verdict", parse_verdict),
                        .packs = json.strings("packs"),
                        .limitations = json.strings("limitations"),
                        .failures = json.strings("failures"),
                        .baselined = json.count("baselined"),
                        .waived = json.count("waived"),
                        .run = json.has("run") ? json.path("run") : "",
                        .date = optional_string(json, "date"),
                        .commit = optional_string(json, "commit"),
                        .machine = optional_string(json, "machine")};
  json.object("claims", [&](const JsonObject& claims) {
    receipt.claims = {claims.count("verified"), claims.count("refuted"), claims.count("unverifiable")};
  });
  json.objects("findings",
               [&](const JsonObject& finding) { receipt.findings.push_back(read_json_finding(finding)); });
  if (json.has("change"))
    json.object("change",
                [&](const JsonObject& change) { receipt.change = report::read_json_change(change); });
  if (json.has("checks")) {
    json.objects("checks", [&](const JsonObject& check) {
      receipt.checks.push_back({check.string("rule"), check.string("pointer"),
                                check.word("status", parse_claim_status), optional_string(check, "reason")});
    });
  }
  if (json.has("signatures")) {
    json.objects("signatures", [&](const JsonObject& signature) {
      receipt.signatures.push_back({signature.hash("values"), signature.hash("identity"),
                                    signature.string("pointer"), signature.position("line"),
                                    signature.position("column")});
    });
  }
  return receipt;
}

std::vector<WaiverUse> read_json_waivers(const JsonObject& parent) {
  std::vector<WaiverUse> waivers;
  parent.objects("waivers", [&](const JsonObject& json) {
    waivers.push_back({json.string("rule"), json.string("path"), json.string("pointer"),
                       json.string("reason"), json.string("expires"), json.string("status") == "expired",
                       json.count("findings")});
  });
  return waivers;
}

adoption::Policy read_json_policy(const JsonObject& json) {
  adoption::Policy policy{.settings = {.select = json.strings("select"), .ignore = json.strings("ignore")},
                          .waivers = read_json_waivers(json)};
  json.objects("severities", [&](const JsonObject& setting) {
    policy.settings.severities.emplace_back(setting.string("rule"), setting.word("severity", parse_severity));
  });
  if (json.has("known"))
    policy.baseline = std::make_shared<adoption::Baseline>(report::read_known_findings(json));
  return policy;
}

void read_json_shard(const JsonObject& top, std::vector<std::size_t> owners, Report& report) {
  Handover handover{.owners = std::move(owners)};
  top.object("shard", [&](const JsonObject& shard) {
    report.shard = {shard.position("index"), shard.position("count")};
    if (report.shard->index < 1 || report.shard->index > report.shard->count) JsonObject::reject("index");
    handover.audit_id = shard.string("audit");
    handover.changed_only = shard.boolean("changed_only");
    shard.objects("policies",
                  [&](const JsonObject& policy) { handover.policies.push_back(read_json_policy(policy)); });
  });
  for (const std::size_t owner : handover.owners) {
    if (owner >= handover.policies.size()) JsonObject::reject("policy");
  }
  report.handover = std::make_shared<const Handover>(std::move(handover));
}

}  // namespace

Report parse_report(std::string json) {
  Report report{.has_checks = true};
  JsonObject::parse(std::move(json), "receipts", [&](const JsonObject& top) {
    if (const int schema = top.position("schema"); schema != report::k_schema_version) {
      throw Error(fmt::format("it has schema {}, and this release reads schema {}", schema,
                              report::k_schema_version));
    }
    report.skipped = top.count("skipped");
    report.replay_hardware = optional_string(top, "replay_hardware");
    const bool is_shard = top.has("shard");
    std::vector<std::size_t> owners;
    top.objects("receipts", [&](const JsonObject& receipt) {
      report.receipts.push_back(read_json_receipt(receipt));
      report.has_checks = report.has_checks && receipt.has("checks");
      if (is_shard) owners.push_back(receipt.count("policy"));
    });
    top.objects("rules", [&](const JsonObject& rule) {
      report.rules.push_back({rule.string("id"), rule.word("severity", parse_severity),
                              rule.string("summary"), rule.string("explanation"), rule.string("remedy")});
    });
    report.waivers = read_json_waivers(top);
    if (is_shard) read_json_shard(top, std::move(owners), report);
  });
  return report;
}

}  // namespace benchaudit
