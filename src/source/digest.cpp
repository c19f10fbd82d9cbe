#include "source/digest.h"

// The EVP interface first loads its providers and configuration, which costs more than a small audit. These
// older functions run the same assembly code without that cost; the rarer algorithms have none.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/evp.h>
#include <openssl/md5.h>
#include <openssl/sha.h>
#undef OPENSSL_SUPPRESS_DEPRECATED

#include <algorithm>

#include "benchaudit/status.h"
#include "source/source_cache.h"
#include "util/text.h"

namespace benchaudit {
namespace {

struct AlgorithmFacts {
  std::string_view name;  ///< Also OpenSSL's.
  std::size_t bytes;
};

AlgorithmFacts facts_of(Algorithm algorithm) {
  constexpr std::array<AlgorithmFacts, k_algorithms.size()> k_facts = {{{"md5", 16},
                                                                        {"sha1", 20},
                                                                        {"sha224", 28},
                                                                        {"sha256", 32},
                                                                        {"sha384", 48},
                                                                        {"sha512", 64},
                                                                        {"sha512-224", 28},
                                                                        {"sha512-256", 32},
                                                                        {"sha3-224", 28},
                                                                        {"sha3-256", 32},
                                                                        {"sha3-384", 48},
                                                                        {"sha3-512", 64},
                                                                        {"blake2s-256", 32},
                                                                        {"blake2b-512", 64}}};
  return k_facts[static_cast<std::size_t>(algorithm)];
}

std::string without_separators(std::string name) {
  std::erase_if(name, [](char c) { return c == '-' || c == '_' || c == '/'; });
  return name;
}

}  // namespace

std::string_view algorithm_name(Algorithm algorithm) {
  return facts_of(algorithm).name;
}

std::optional<Algorithm> algorithm_named(std::string_view name) {
  constexpr std::size_t k_longest_name = 16;
  if (name.size() > k_longest_name) return std::nullopt;
  static const auto k_plain_names = [] {
    std::array<std::string, k_algorithms.size()> names;
    for (std::size_t i = 0; i < names.size(); ++i)
      names[i] = without_separators(std::string(algorithm_name(k_algorithms[i])));
    return names;
  }();
  std::string plain = to_lower(name);
  if (plain.starts_with("sha2-")) plain.erase(3, 2);
  const auto* const found = std::ranges::find(k_plain_names, without_separators(plain));
  if (found != k_plain_names.end()) return k_algorithms[found - k_plain_names.begin()];
  return std::nullopt;
}

std::size_t hex_length(Algorithm algorithm) {
  return 2 * facts_of(algorithm).bytes;
}

std::optional<Algorithm> algorithm_of_length(std::size_t hex_digits) {
  for (const Algorithm algorithm : k_algorithms)
    if (hex_length(algorithm) == hex_digits) return algorithm;
  return std::nullopt;
}

struct Hasher::State {
  Algorithm algorithm;
  union {
    MD5_CTX md5;
    SHA_CTX sha1;
    SHA256_CTX sha256;
    SHA512_CTX sha512;
  };
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> other{nullptr, &EVP_MD_CTX_free};
};

Hasher::Hasher(Algorithm algorithm) : state_(std::make_unique<State>()) {
  state_->algorithm = algorithm;
  switch (algorithm) {
    case Algorithm::md5:
      MD5_Init(&state_->md5);
      break;
    case Algorithm::sha1:
      SHA1_Init(&state_->sha1);
      break;
    case Algorithm::sha224:
      SHA224_Init(&state_->sha256);
      break;
    case Algorithm::sha256:
      SHA256_Init(&state_->sha256);
      break;
    case Algorithm::sha384:
      SHA384_Init(&state_->sha512);
      break;
    case Algorithm::sha512:
      SHA512_Init(&state_->sha512);
      break;
    default:
      const std::string name(algorithm_name(algorithm));
      const std::unique_ptr<EVP_MD, void (*)(EVP_MD*)> method(EVP_MD_fetch(nullptr, name.c_str(), nullptr),
                                                              &EVP_MD_free);
      state_->other.reset(EVP_MD_CTX_new());
      if (!method || !state_->other || EVP_DigestInit(state_->other.get(), method.get()) != 1)
        throw Error("this system's OpenSSL does not compute " + name);
  }
}

Hasher::Hasher(Hasher&&) noexcept = default;
Hasher::~Hasher() = default;

void Hasher::add(std::string_view bytes) {
  switch (state_->algorithm) {
    case Algorithm::md5:
      MD5_Update(&state_->md5, bytes.data(), bytes.size());
      break;
    case Algorithm::sha1:
      SHA1_Update(&state_->sha1, bytes.data(), bytes.size());
      break;
    case Algorithm::sha224:
    case Algorithm::sha256:
      SHA256_Update(&state_->sha256, bytes.data(), bytes.size());
      break;
    case Algorithm::sha384:
    case Algorithm::sha512:
      SHA512_Update(&state_->sha512, bytes.data(), bytes.size());
      break;
    default:
      EVP_DigestUpdate(state_->other.get(), bytes.data(), bytes.size());
  }
}

std::string Hasher::finish() {
  std::array<unsigned char, SHA512_DIGEST_LENGTH> digest{};
  switch (state_->algorithm) {
    case Algorithm::md5:
      MD5_Final(digest.data(), &state_->md5);
      break;
    case Algorithm::sha1:
      SHA1_Final(digest.data(), &state_->sha1);
      break;
    case Algorithm::sha224:
    case Algorithm::sha256:
      SHA256_Final(digest.data(), &state_->sha256);
      break;
    case Algorithm::sha384:
    case Algorithm::sha512:
      SHA512_Final(digest.data(), &state_->sha512);
      break;
    default:
      EVP_DigestFinal(state_->other.get(), digest.data(), nullptr);
  }
  return to_hex({reinterpret_cast<const char*>(digest.data()), facts_of(state_->algorithm).bytes});
}

std::string digest_of(std::string_view bytes, Algorithm algorithm) {
  Hasher hasher(algorithm);
  hasher.add(bytes);
  return hasher.finish();
}

Result<FileDigest> digest_of_stream(Algorithm algorithm, FunctionRef<Result<void>(PieceSink)> produce) {
  Hasher hasher(algorithm);
  std::uint64_t size = 0;
  const auto produced = produce([&](std::string_view piece) {
    hasher.add(piece);
    size += piece.size();
    return true;
  });
  if (!produced) return tl::unexpected(produced.error());
  return FileDigest{hasher.finish(), size};
}

Result<FileDigest> digest_of_file(const Source& source, const std::string& path, Algorithm algorithm) {
  return source.cache().digests(algorithm).get(path, [&] { return source.compute_digest(path, algorithm); });
}

}  // namespace benchaudit
