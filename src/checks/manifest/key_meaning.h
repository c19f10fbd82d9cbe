// What a key says about files and their digests.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "claims/receipt.h"

namespace benchaudit::manifest {

struct KeyMeaning {
  static constexpr std::uint64_t k_no_stem = 0;

  bool digest = false;
  bool other_digest = false;  ///< Of an algorithm that is not computed here, or of a git object.
  bool path = false;          ///< Has a word such as "path" or "file".
  bool only_name = false;     ///< That word is "name", which labels have too.
  bool subject = false;       ///< As "artifact": may name the file of a bare "sha256".
  bool possible_subject = false;
  bool size = false;
  bool method = false;
  std::optional<Algorithm> algorithm;
  /// A hash of the other words. "log", "log_path", "log_bytes" and "log_sha256" share it.
  std::uint64_t stem = k_no_stem;
};

/// Works out each key of a receipt on first use.
class KeyMeanings {
 public:
  explicit KeyMeanings(const Receipt& receipt) : receipt_(receipt) {}

  const KeyMeaning& of(Value member);
  KeyMeaning of(const Name& name) const;

 private:
  const Receipt& receipt_;
  std::vector<std::optional<KeyMeaning>> known_;
};

}  // namespace benchaudit::manifest
