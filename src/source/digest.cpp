#include "source/digest.h"

// The EVP interface first loads its providers and configuration, which costs more than a small audit. These
// older functions run the same assembly code without that cost.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>
#include <openssl/sha.h>
#undef OPENSSL_SUPPRESS_DEPRECATED

#include "source/source_cache.h"
#include "util/text.h"

namespace benchaudit {
namespace {

struct AlgorithmFacts {
  std::string_view name;
  std::size_t bytes;
};

AlgorithmFacts facts_of(Algorithm algorithm) {
  constexpr std::array<AlgorithmFacts, k_algorithms.size()> k_facts = {
      {{"md5", 16}, {"sha1", 20}, {"sha224", 28}, {"sha256", 32}, {"sha384", 48}, {"sha512", 64}}};
  return k_facts[static_cast<std::size_t>(algorithm)];
}

}  // namespace

std::string_view algorithm_name(Algorithm algorithm) {
  return facts_of(algorithm).name;
}

std::optional<Algorithm> algorithm_named(std::string_view name) {
  std::string plain = to_lower(name);
  std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
  for (const Algorithm algorithm : k_algorithms)
    if (algorithm_name(algorithm) == plain) return algorithm;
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
