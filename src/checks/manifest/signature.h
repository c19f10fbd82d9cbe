// DSSE signatures with Ed25519 or ECDSA P-256, through OpenSSL.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "util/result.h"

struct evp_pkey_st;

namespace benchaudit::manifest {

/// The bytes that a DSSE signature is over.
std::string signed_bytes(std::string_view payload_type, std::string_view payload);

class Key {
 public:
  static Result<Key> from_public_pem(std::string_view pem);
  /// Never asks for a passphrase: an encrypted key is a failure.
  static Result<Key> from_private_pem(std::string_view pem);

  Result<std::string> sign(std::string_view message) const;
  bool verifies(std::string_view message, std::string_view signature) const;
  /// The SHA-256 of the public key in DER form.
  std::string id() const;

 private:
  static Result<Key> from_pem(std::string_view pem, bool is_private);

  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace benchaudit::manifest
