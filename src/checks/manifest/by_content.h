// Looks for the bytes that a pin states, wherever they are kept.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>

#include "claims/receipt.h"

namespace benchaudit::manifest {

/// The digest of a gzip or Zstandard file's content; empty if it has none.
std::string unpacked_digest(const Receipt& receipt, const std::string& path, Algorithm algorithm);

class ContentSearch {
 public:
  explicit ContentSearch(const Receipt& receipt);

  /// A file of the pin's name that has its digest, such as one in a snapshot of the sources: below the
  /// receipt's folder, or else below the nearest folder above that has one.
  std::optional<std::string> namesake(const Pin& pin);
  /// The same, or else a file of its kind below the receipt's folder, compressed or not, that no pin names.
  std::optional<std::string> find(const Pin& pin);

 private:
  const Receipt& receipt_;
  std::size_t tries_left_;
  std::optional<std::unordered_set<std::string_view>> pinned_;
};

}  // namespace benchaudit::manifest
