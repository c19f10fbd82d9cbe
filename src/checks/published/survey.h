// The words and digits of a data file, without its structure. It is made once, for all pages and threads.
#pragma once

#include <string>
#include <vector>

#include "checks/published/digits.h"
#include "source/source.h"

namespace benchaudit::published {

/// A description or a log would fit any label, and so would the letters and digits of a digest.
bool may_be_label(std::string_view text);

inline constexpr std::uint64_t k_longest_source = 64'000'000;

struct Survey {
  /// Empty if the file cannot be read.
  static const Survey& of(const Source& source, const Settings& settings, const std::string& path);

  std::vector<Hash> spellings;  ///< Of its keys, its short texts and its short numbers; sorted.
  std::vector<Phase> phases;    ///< Of its numbers; sorted.
};

/// The words of `wording` that have one of the spellings, which are sorted.
WordMask words_among(const Wording& wording, std::span<const Hash> spellings);

}  // namespace benchaudit::published
