#include "packs/row_key.h"

#include <bit>
#include <cmath>

namespace benchaudit::packs {

KeyPart KeyPart::of(Value value) {
  if (value.is_container()) return {.kind = value.kind(), .container = value};
  if (value.is_string()) return {.kind = Kind::string, .text = value.text()};
  if (value.is_number() || value.is_boolean()) return {.kind = value.kind(), .number = value.node().number};
  return {};
}

bool KeyPart::operator==(const KeyPart& other) const {
  return kind == other.kind && text == other.text &&
         (number == other.number || (std::isnan(number) && std::isnan(other.number))) &&
         (!container || same_content(container, other.container));
}

std::uint64_t RowKeyHash::operator()(const RowKey& key) const {
  std::uint64_t hash = 0;
  for (const KeyPart& part : key) {
    // Adding zero makes -0 hash as 0.
    const std::uint64_t own = part.container              ? content_hash(part.container)
                              : part.kind == Kind::string ? std::hash<std::string_view>()(part.text)
                              : std::isnan(part.number)   ? 1
                                                          : std::bit_cast<std::uint64_t>(part.number + 0.0);
    hash = (std::rotl(hash, 29) ^ own ^ (own >> 32U)) * 0x9E3779B97F4A7C15 +
           static_cast<std::uint64_t>(part.kind);
  }
  return hash;
}

}  // namespace benchaudit::packs
