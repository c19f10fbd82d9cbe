// The JSON numbers whose reading depends on their key: those in quotes, and counts written as "3.0".
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "document/builder.h"
#include "read/read.h"

namespace benchaudit::read {

class KeyedNumbers {
 public:
  /// The keys nearest above a value.
  struct Place {
    KeyId key = k_no_key;
    KeyId outer_key = k_no_key;
    bool in_list = false;
  };

  KeyedNumbers(DocumentBuilder& builder, const Limits& limits) : builder_(builder), limits_(limits) {}

  /// A cheap test that most strings fail.
  static bool may_be_number(std::string_view content) {
    constexpr std::size_t k_longest = 40;
    if (content.empty() || content.size() > k_longest) return false;
    const char first = content[0];
    return (first >= '+' && first <= '9') || (first | 0x20) == 'n' || (first | 0x20) == 'i';
  }

  /// Adds `content`, which starts at `offset`, if it is a number.
  bool add_quoted(std::string_view content, std::size_t offset, Place place);
  /// `number` as a whole one, if it is the value of a key that counts.
  Printed whole_if_count(const Printed& number, KeyId key);

 private:
  Meaning meaning(KeyId key);
  /// The meaning of the value's key, or of the key above where that says more: {"versions": {"gcc": "12.2"}}.
  Meaning meaning(Place place);

  DocumentBuilder& builder_;
  const Limits& limits_;
  std::vector<std::optional<Meaning>> meanings_;  ///< By key.
};

}  // namespace benchaudit::read
