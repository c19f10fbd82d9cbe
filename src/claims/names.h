// The meanings of keys, each worked out once.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "claims/settings.h"
#include "claims/vocabulary.h"
#include "document/document.h"

namespace benchaudit {

/// Receipts of one project share their keys, so each thread keeps the names that it has parsed. Use it on the
/// thread that made it. A name lives as long as this object.
class Names {
 public:
  explicit Names(const Settings& settings);

  const Name& of(std::string_view text) const;
  /// By `KeyId`.
  std::vector<const Name*> of_keys(const Document& document) const;

 private:
  struct Cache;
  std::shared_ptr<Cache> cache_;
};

}  // namespace benchaudit
