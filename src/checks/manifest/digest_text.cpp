#include "checks/manifest/digest_text.h"

#include <openssl/evp.h>

#include <algorithm>
#include <climits>

#include "util/text.h"

namespace benchaudit::manifest {
namespace {

std::optional<Algorithm> take_algorithm_prefix(std::string_view& text) {
  const std::size_t end = text.substr(0, 8).find_last_of(":=-");
  if (end == std::string_view::npos) return std::nullopt;
  const auto algorithm = algorithm_named(text.substr(0, end));
  if (algorithm) text = trim(text.substr(end + 1));
  return algorithm;
}

}  // namespace

std::string_view bare_digest(std::string_view text) {
  text = trim(text);
  take_algorithm_prefix(text);
  return text.substr(0, text.find(' '));
}

DigestText parse_digest(std::string_view text, std::optional<Algorithm> expected) {
  text = trim(text);
  if (const auto prefixed = take_algorithm_prefix(text)) expected = prefixed;
  text = text.substr(0, text.find(' '));
  DigestText digest{.algorithm = expected ? expected : algorithm_of_length(text.size()),
                    .announced = expected.has_value()};
  if (!digest.algorithm) return digest;
  const std::size_t length = hex_length(*digest.algorithm);
  if (is_hex(text)) {
    if (text.size() == length) digest.hex = to_lower(text);
  } else if (const auto bytes = expected ? from_base64(text) : std::nullopt;
             bytes && 2 * bytes->size() == length) {
    digest.hex = to_hex(*bytes);
  }
  return digest;
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  text.pop_back();
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string standard(text);
  std::erase_if(standard, is_space);
  std::replace(standard.begin(), standard.end(), '-', '+');
  std::replace(standard.begin(), standard.end(), '_', '/');
  standard.resize(standard.find_last_not_of('=') + 1);
  if (standard.size() % 4 == 1 || standard.size() > INT_MAX / 2 || contains(standard, "="))
    return std::nullopt;
  const std::size_t length = standard.size() * 3 / 4;
  standard.resize((standard.size() + 3) / 4 * 4, '=');
  std::string bytes(standard.size() / 4 * 3, '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(standard.data()),
                      static_cast<int>(standard.size())) < 0)
    return std::nullopt;
  bytes.resize(length);
  return bytes;
}

}  // namespace benchaudit::manifest
