#include "checks/manifest/envelope.h"

#include "checks/manifest/digest_text.h"
#include "checks/manifest/signature.h"
#include "claims/limits.h"

namespace benchaudit::manifest {
namespace {

bool is_statement(Value value) {
  return value["_type"].text().starts_with("https://in-toto.io/Statement/");
}

Value envelope_in(Value value) {
  if (const Value nested = value["dsseEnvelope"]) value = nested;
  const std::string_view type = value["payloadType"].text();
  return type.starts_with("application/vnd.in-toto") && type.ends_with("+json") ? value : Value();
}

}  // namespace

bool is_attestation(Value value) {
  return value.is_object() && (is_statement(value) || envelope_in(value));
}

Result<Attestation> Attestation::open(Value value, const Settings& settings) {
  Attestation attestation;
  attestation.envelope_ = envelope_in(value);
  attestation.statement_ = value;
  if (attestation.envelope_) {
    auto decoded = from_base64(attestation.payload().text());
    if (!decoded) return fail("its payload is not base64");
    attestation.decoded_ = std::move(*decoded);
    attestation.document_ =
        read::read_document(attestation.decoded_, "statement.json", reading_limits(settings)).document;
    attestation.statement_ = attestation.document_->root();
  }
  if (!is_statement(attestation.statement_)) return fail("it holds no in-toto statement");
  return attestation;
}

bool Attestation::is_signed_by(const std::string& public_key_pem) const {
  // Each try hashes the whole payload.
  constexpr std::size_t k_most_signatures = 64;
  const auto key = Key::from_public_pem(public_key_pem);
  if (!key) throw Error("--key: " + key.error().message);
  const std::string message = signed_bytes(envelope_["payloadType"].text(), decoded_);
  for (std::size_t i = 0; i < signatures().size() && i < k_most_signatures; ++i) {
    const auto signature = from_base64(signatures().at(i)["sig"].text());
    if (signature && key->verifies(message, *signature)) return true;
  }
  return false;
}

}  // namespace benchaudit::manifest
