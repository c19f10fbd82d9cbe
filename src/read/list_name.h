// What the name of a checksum list, or the tag of one of its lines, says of the algorithm.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace benchaudit::read {

/// The algorithm as the file's name spells it, in lower case, whether or not benchaudit computes it: "sha256"
/// for SHA256SUMS, "b3" for run.log.b3sum. Empty if the name has none.
std::string algorithm_in_list_name(std::string_view path);

/// The key under which a digest of that spelling and length is listed: its `algorithm_name`, or for an
/// algorithm that is not computed, the spelling.
std::string_view digest_key(std::string_view spelling, std::size_t hex_digits);

}  // namespace benchaudit::read
