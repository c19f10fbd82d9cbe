#include "seal/statement.h"

#include <algorithm>

#include "checks/manifest/digest_text.h"
#include "checks/manifest/envelope.h"
#include "report/json_writer.h"

namespace benchaudit::seal {
namespace {

std::string json_object(FunctionRef<void(report::JsonWriter&)> write_members) {
  std::string text;
  const Sink sink = [&](std::string_view piece) { text += piece; };
  report::Output out(sink);
  report::JsonWriter json(out);
  json.object([&] { write_members(json); });
  out.flush();
  return text + '\n';
}

void write_predicate(report::JsonWriter& json, const std::optional<git::State>& state, const Report& audit) {
  ClaimCounts claims;
  for (const ReceiptReport& receipt : audit.receipts) {
    claims.verified += receipt.claims.verified;
    claims.refuted += receipt.claims.refuted;
    claims.unverifiable += receipt.claims.unverifiable;
  }
  json.new_line().key("auditor").object([&] {
    json.key("name").string("benchaudit");
    json.key("version").string(version());
  });
  if (state) {
    json.new_line().key("git").object([&] {
      json.key("commit").string(state->commit);
      json.key("dirty").boolean(state->dirty);
    });
  }
  json.new_line().key("verdict").string(to_string(overall_verdict(audit)));
  json.new_line().key("receipts").integer(audit.receipts.size());
  json.new_line().key("claims").object([&] {
    json.key("verified").integer(claims.verified);
    json.key("refuted").integer(claims.refuted);
    json.key("unverifiable").integer(claims.unverifiable);
  });
}

}  // namespace

Verdict overall_verdict(const Report& audit) {
  const auto worst =
      std::min_element(audit.receipts.begin(), audit.receipts.end(),
                       [](const ReceiptReport& a, const ReceiptReport& b) { return a.verdict < b.verdict; });
  return worst != audit.receipts.end() ? worst->verdict : Verdict::unchecked;
}

std::string statement_text(const std::vector<Subject>& subjects, const std::optional<git::State>& state,
                           const Report& audit) {
  return json_object([&](report::JsonWriter& json) {
    json.new_line().key("_type").string(manifest::k_statement_type);
    json.new_line().key("subject").objects(subjects, [&](const Subject& subject) {
      json.key("name").string(subject.name);
      json.key("digest").object([&] { json.key("sha256").string(subject.sha256); });
    });
    json.new_line().key("predicateType").string(manifest::k_seal_predicate_type);
    json.new_line().key("predicate").object([&] { write_predicate(json, state, audit); });
  });
}

Result<std::string> envelope_text(const std::string& statement, const manifest::Key& key) {
  const auto signature = key.sign(manifest::signed_bytes(manifest::k_payload_type, statement));
  if (!signature) return tl::unexpected(signature.error());
  return json_object([&](report::JsonWriter& json) {
    json.new_line().key("payloadType").string(manifest::k_payload_type);
    json.new_line().key("payload").string(manifest::to_base64(statement));
    json.new_line().key("signatures").array([&] {
      json.new_line().object([&] {
        json.key("keyid").string(key.id());
        json.key("sig").string(manifest::to_base64(*signature));
      });
    });
  });
}

}  // namespace benchaudit::seal
