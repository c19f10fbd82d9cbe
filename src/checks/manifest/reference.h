// A digest as a receipt states it, on its way to becoming a `Pin`.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "claims/receipt.h"

namespace benchaudit::manifest {

/// What states the digests, from the least to the most binding.
enum class Origin { receipt, list, statement, bag, seal };

/// How sure it is that a digest is that of the bytes of the file it was paired with.
enum class Certainty {
  tentative,  ///< Counts only if it matches, or if most of its like do.
  likely,     ///< A mismatch is a warning, unless one of its like matches.
  certain,
};

struct Reference {
  Pin pin;  ///< `stated` is empty if the digest is malformed, and `path` if it leaves the root.
  Value size;
  std::uint64_t section = 0;  ///< References of one section share a base folder.
  std::uint64_t family = 0;   ///< Those of one family were written the same way.
  Certainty certainty = Certainty::certain;
  bool names_a_file = true;  ///< False if the name might as well be a label.
  bool in_inventory = true;  ///< In a list or a map of files, as opposed to a row about something else.
  bool absolute = false;
  std::string_view doubt;           ///< Why the file found may not be the file meant.
  bool algorithm_is_guess = false;  ///< It was told from the length alone.
  std::uint64_t actual_size = 0;
};

using References = std::vector<Reference>;

/// Bags and seals allow no latitude: their paths start at their own folder, and they list every file.
constexpr bool is_strict(Origin origin) {
  return origin >= Origin::bag;
}

/// The map or the list that the pin is one of; for a pair of keys, what holds their object.
Value section_of(const Pin& pin);

/// The first few of `names`, as in "`a`, `b`, `c` and 4 more".
std::string some_of(std::span<const std::string_view> names);
/// A path or a value from a receipt, clipped and quoted for a message.
std::string quoted(std::string_view text);

}  // namespace benchaudit::manifest
