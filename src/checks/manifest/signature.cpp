#include "checks/manifest/signature.h"

#include <fmt/core.h>
#include <openssl/ecdsa.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <array>

#include "source/digest.h"

namespace benchaudit::manifest {
namespace {

using SigningContext = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

const unsigned char* raw(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

bool is_ed25519(const EVP_PKEY* key) {
  return EVP_PKEY_is_a(key, "ED25519") == 1;
}

bool is_p256(const EVP_PKEY* key) {
  std::array<char, 64> group{};
  return EVP_PKEY_is_a(key, "EC") == 1 &&
         EVP_PKEY_get_group_name(key, group.data(), group.size(), nullptr) == 1 &&
         std::string_view(group.data()) == "prime256v1";
}

/// Ed25519 hashes the message itself.
const EVP_MD* digest_for(const EVP_PKEY* key) {
  return is_ed25519(key) ? nullptr : EVP_sha256();
}

/// DSSE leaves open how an ECDSA signature is written. Some tools join r and s, and OpenSSL takes DER.
std::string der_of_joined(std::string_view signature) {
  constexpr int k_half = 32;
  const std::unique_ptr<ECDSA_SIG, decltype(&ECDSA_SIG_free)> parts(ECDSA_SIG_new(), &ECDSA_SIG_free);
  if (signature.size() != std::size_t{2} * k_half || !parts ||
      ECDSA_SIG_set0(parts.get(), BN_bin2bn(raw(signature), k_half, nullptr),
                     BN_bin2bn(raw(signature) + k_half, k_half, nullptr)) != 1)
    return {};
  std::string der(static_cast<std::size_t>(std::max(i2d_ECDSA_SIG(parts.get(), nullptr), 0)), '\0');
  auto* end = reinterpret_cast<unsigned char*>(der.data());
  i2d_ECDSA_SIG(parts.get(), &end);
  return der;
}

int no_passphrase(char*, int, int, void*) {
  return -1;
}

}  // namespace

std::string signed_bytes(std::string_view payload_type, std::string_view payload) {
  return fmt::format("DSSEv1 {} {} {} {}", payload_type.size(), payload_type, payload.size(), payload);
}

Result<Key> Key::from_pem(std::string_view pem, bool is_private) {
  constexpr std::size_t k_longest_pem = std::size_t{1} << 20U;
  pem = pem.substr(0, k_longest_pem);
  const std::unique_ptr<BIO, decltype(&BIO_free)> input(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), &BIO_free);
  const auto read_key = is_private ? &PEM_read_bio_PrivateKey : &PEM_read_bio_PUBKEY;
  Key key;
  key.key_.reset(input ? read_key(input.get(), nullptr, &no_passphrase, nullptr) : nullptr, &EVP_PKEY_free);
  ERR_clear_error();
  if (!key.key_) {
    return fail(
        is_private
            ? "it is not an unencrypted private key in PEM form"
            : "it is not a public key in PEM form; `openssl pkey -pubout` gives that of a private key");
  }
  if (!is_ed25519(key.key_.get()) && !is_p256(key.key_.get()))
    return fail("it is neither an Ed25519 nor an ECDSA P-256 key");
  return key;
}

Result<Key> Key::from_public_pem(std::string_view pem) {
  return from_pem(pem, false);
}

Result<Key> Key::from_private_pem(std::string_view pem) {
  return from_pem(pem, true);
}

Result<std::string> Key::sign(std::string_view message) const {
  const SigningContext context(EVP_MD_CTX_new(), &EVP_MD_CTX_free);
  auto length = static_cast<std::size_t>(EVP_PKEY_get_size(key_.get()));
  std::string signature(length, '\0');
  if (!context ||
      EVP_DigestSignInit(context.get(), nullptr, digest_for(key_.get()), nullptr, key_.get()) != 1 ||
      EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &length, raw(message),
                     message.size()) != 1) {
    return fail("OpenSSL could not sign with it");
  }
  signature.resize(length);
  return signature;
}

bool Key::verifies(std::string_view message, std::string_view signature) const {
  const auto is_valid = [&](std::string_view form) {
    const SigningContext context(EVP_MD_CTX_new(), &EVP_MD_CTX_free);
    return context &&
           EVP_DigestVerifyInit(context.get(), nullptr, digest_for(key_.get()), nullptr, key_.get()) == 1 &&
           EVP_DigestVerify(context.get(), raw(form), form.size(), raw(message), message.size()) == 1;
  };
  const bool valid = is_valid(signature) || (is_p256(key_.get()) && is_valid(der_of_joined(signature)));
  ERR_clear_error();
  return valid;
}

std::string Key::id() const {
  std::string der(static_cast<std::size_t>(std::max(i2d_PUBKEY(key_.get(), nullptr), 0)), '\0');
  auto* end = reinterpret_cast<unsigned char*>(der.data());
  i2d_PUBKEY(key_.get(), &end);
  return digest_of(der, Algorithm::sha256);
}

}  // namespace benchaudit::manifest
