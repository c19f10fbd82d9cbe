// The values by which rows are joined and grouped.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"

namespace benchaudit::packs {

/// One value of a key. An absent field and a null are the same part.
struct KeyPart {
  Kind kind = Kind::null;
  double number = 0;      ///< Also 0 or 1 for a boolean.
  std::string_view text;  ///< Of a string.
  Value container;

  static KeyPart of(Value value);
  bool operator==(const KeyPart& other) const;
};

using RowKey = std::vector<KeyPart>;

struct RowKeyHash {
  std::uint64_t operator()(const RowKey& key) const;
};

}  // namespace benchaudit::packs
