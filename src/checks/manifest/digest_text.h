// The ways in which a digest is written.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "source/digest.h"

namespace benchaudit::manifest {

struct DigestText {
  std::optional<Algorithm> algorithm;
  bool announced = false;  ///< The algorithm was named, not told from the length.
  std::string hex;         ///< Lower case; empty unless the text is a whole digest of that algorithm.
};

/// Reads hexadecimal, "sha256:<hex>", "sha256-<base64>", bare base64 of an `expected` algorithm, and a line
/// that sha256sum printed.
DigestText parse_digest(std::string_view text, std::optional<Algorithm> expected);
/// The text without an algorithm's prefix and without what follows a space.
std::string_view bare_digest(std::string_view text);

std::string to_base64(std::string_view bytes);
/// Accepts the standard and the URL-safe alphabet, with or without padding.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace benchaudit::manifest
