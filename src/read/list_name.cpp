#include "read/list_name.h"

#include <algorithm>
#include <array>

#include "read/checksum_list.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

/// Their digests have the lengths of MD5, SHA-1 or SHA-2, and would be refuted if taken for those.
constexpr auto k_uncomputed = std::to_array<std::string_view>(
    {"b3", "blake2", "blake3", "gost", "k12", "keccak256", "md2", "md4", "ripemd160", "rmd160", "shake128",
     "shake256", "sha3", "sm3", "streebog256", "streebog512", "whirlpool", "xxh128"});

/// BLAKE2 has any length, and its full one unless that is asked for, as with `b2sum -l 256`.
std::optional<Algorithm> usual_algorithm(std::string_view spelling) {
  const std::string lower = to_lower(spelling);
  if (lower == "b2" || lower == "blake2b") return Algorithm::blake2b;
  return lower == "blake2s" ? Algorithm::blake2s : algorithm_named(lower);
}

std::string_view bag_manifest_algorithm(std::string_view name) {
  if (!name.ends_with(".txt") || !(name.starts_with("manifest-") || name.starts_with("tagmanifest-")))
    return {};
  name.remove_suffix(std::string_view(".txt").size());
  return name.substr(name.find('-') + 1);
}

}  // namespace

std::string algorithm_in_list_name(std::string_view path) {
  const std::string lower = to_lower(file_name(path));
  std::string_view name = lower;
  if (name.ends_with(".txt")) name.remove_suffix(4);
  if (name.ends_with("sums") || name.ends_with("sum")) {
    name = name.substr(0, name.rfind("sum"));
  } else if (!bag_manifest_algorithm(lower).empty()) {
    name = bag_manifest_algorithm(lower);
  } else {
    name = contains(name, ".") ? name.substr(name.rfind('.') + 1) : "";
  }
  // The longest ending first, since "sha3-256" and "sha512_256" hold a separator themselves.
  while (!name.empty() && !usual_algorithm(name) && std::ranges::count(k_uncomputed, name) == 0)
    name.remove_prefix(std::min(name.find_first_of(".-_"), name.size() - 1) + 1);
  return std::string(name);
}

std::string_view digest_key(std::string_view spelling, std::size_t hex_digits) {
  if (const auto named = algorithm_named(spelling)) return algorithm_name(*named);
  const auto usual = usual_algorithm(spelling);
  return usual && hex_length(*usual) == hex_digits ? algorithm_name(*usual) : spelling;
}

std::optional<Algorithm> algorithm_of_list_name(std::string_view path) {
  return usual_algorithm(algorithm_in_list_name(path));
}

bool is_bag_manifest_name(std::string_view path) {
  const std::string_view spelling = bag_manifest_algorithm(file_name(path));
  return !spelling.empty() && usual_algorithm(spelling);
}

}  // namespace benchaudit::read
