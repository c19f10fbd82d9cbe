// in-toto statements, bare or in a DSSE envelope.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "claims/settings.h"
#include "document/document.h"
#include "util/result.h"

namespace benchaudit::manifest {

inline constexpr std::string_view k_seal_name = "benchaudit.seal.json";
inline constexpr std::string_view k_statement_type = "https://in-toto.io/Statement/v1";
inline constexpr std::string_view k_payload_type = "application/vnd.in-toto+json";
inline constexpr std::string_view k_seal_predicate_type = "urn:benchaudit:seal:v1";

/// Whether the value is a statement, an envelope of one, or a Sigstore bundle of such an envelope.
bool is_attestation(Value value);

class Attestation {
 public:
  static Result<Attestation> open(Value value, const Settings& settings);

  Value statement() const { return statement_; }
  /// The encoded statement in the envelope; missing for a bare statement.
  Value payload() const { return envelope_["payload"]; }
  Value signatures() const { return envelope_["signatures"]; }
  /// Throws `Error` if `public_key_pem` is no usable key.
  bool is_signed_by(const std::string& public_key_pem) const;

 private:
  Value envelope_;
  Value statement_;
  std::string decoded_;
  std::unique_ptr<Document> document_;
};

}  // namespace benchaudit::manifest
