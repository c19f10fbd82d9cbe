// Message digests, through OpenSSL.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "source/source.h"

namespace benchaudit {

enum class Algorithm { md5, sha1, sha224, sha256, sha384, sha512 };

struct FileDigest {
  std::string hex;  ///< Lower case.
  std::uint64_t size = 0;
};

/// In lower-case hexadecimal.
std::string digest_of(std::string_view bytes, Algorithm algorithm);
/// Streams the stored bytes, once per source, path and algorithm.
Result<FileDigest> digest_of_file(const Source& source, const std::string& path, Algorithm algorithm);

}  // namespace benchaudit
