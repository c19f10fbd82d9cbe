// Message digests, through OpenSSL.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "source/source.h"

namespace benchaudit {

enum class Algorithm {
  md5,
  sha1,
  sha224,
  sha256,
  sha384,
  sha512,
  sha512_224,
  sha512_256,
  sha3_224,
  sha3_256,
  sha3_384,
  sha3_512,
  blake2s,
  blake2b
};

/// Of those with one length, the commonest comes first.
inline constexpr std::array k_algorithms = {Algorithm::md5,        Algorithm::sha1,       Algorithm::sha224,
                                            Algorithm::sha256,     Algorithm::sha384,     Algorithm::sha512,
                                            Algorithm::sha512_224, Algorithm::sha512_256, Algorithm::sha3_224,
                                            Algorithm::sha3_256,   Algorithm::sha3_384,   Algorithm::sha3_512,
                                            Algorithm::blake2s,    Algorithm::blake2b};

/// "md5", "sha256", "sha3-256", "blake2b-512".
std::string_view algorithm_name(Algorithm algorithm);
/// Accepts either case and any separator, as in "SHA-256" or "SHA2-512/256".
std::optional<Algorithm> algorithm_named(std::string_view name);
std::size_t hex_length(Algorithm algorithm);
/// The commonest of that length: MD5, SHA-1 or a SHA-2.
std::optional<Algorithm> algorithm_of_length(std::size_t hex_digits);

/// The digest of bytes that arrive in pieces.
class Hasher {
 public:
  explicit Hasher(Algorithm algorithm);
  Hasher(Hasher&&) noexcept;
  ~Hasher();

  void add(std::string_view bytes);
  /// In lower-case hexadecimal. Call it once.
  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct FileDigest {
  std::string hex;  ///< Lower case.
  std::uint64_t size = 0;
};

/// In lower-case hexadecimal.
std::string digest_of(std::string_view bytes, Algorithm algorithm);
/// Of all that `produce` hands to its sink.
Result<FileDigest> digest_of_stream(Algorithm algorithm, FunctionRef<Result<void>(PieceSink)> produce);
/// Streams the stored bytes, once per source, path and algorithm.
Result<FileDigest> digest_of_file(const Source& source, const std::string& path, Algorithm algorithm);

}  // namespace benchaudit
