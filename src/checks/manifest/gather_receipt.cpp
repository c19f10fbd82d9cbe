// Pairs each digest of a home-grown receipt with a file: by its key in a map, by a field beside it, or by the
// key of its record.
#include <algorithm>

#include "checks/manifest/digest_text.h"
#include "checks/manifest/gather.h"
#include "checks/manifest/key_meaning.h"
#include "checks/manifest/names.h"
#include "checks/manifest/words.h"
#include "source/file_tree.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::manifest {
namespace {

const WordList k_inventory_words("manifest.inventory");
const WordList k_placeholder_words("manifest.placeholder");

constexpr std::size_t k_shortest_digest = 32;
/// An object with more members is a map and no record, which keeps the search for a digest's partner linear.
constexpr std::size_t k_largest_record = 128;

std::uint64_t mixed(std::uint64_t hash, std::uint64_t part) {
  return (hash ^ (part + 1)) * 0x100000001b3;
}

/// The same for one field in all rows of a table.
std::uint64_t shape_of(Value value) {
  std::uint64_t shape = 0;
  for (; value; value = value.parent()) shape = mixed(shape, value.key_id());
  return shape;
}

bool looks_like_file(std::string_view text) {
  return may_be_path(text) && has_file_extension(text);
}

/// The digest in a name such as "objects/<64 digits>.bin".
std::string_view digest_in_name(std::string_view text) {
  constexpr std::size_t k_digits = 64;
  if (text.size() <= k_digits || text.size() > 1024) return {};
  const std::string_view name = file_name(text);
  const bool fits = name.size() == k_digits || (name.size() > k_digits && name[k_digits] == '.');
  return fits && is_hex(name.substr(0, k_digits)) && may_be_path(text) ? name.substr(0, k_digits)
                                                                       : std::string_view();
}

class Gatherer {
 public:
  explicit Gatherer(const Receipt& receipt) : receipt_(receipt), keys_(receipt) {}

  Gathered gather() && {
    const Document& document = receipt_.document;
    for (NodeId id = 0; id < document.node_count(); ++id) {
      const Value value = document.value(id);
      if (!value.is_string()) continue;
      if (value.node().range.count >= k_shortest_digest ||
          receipt_.name(value.key_id()).has(k_digest_words) ||
          receipt_.name(value.parent().key_id()).has(k_digest_words)) {
        consider(value);
      }
    }
    const auto earlier = [](Value a, Value b) { return a.offset() < b.offset(); };
    std::stable_sort(
        found_.references.begin(), found_.references.end(),
        [&](const Reference& a, const Reference& b) { return earlier(a.pin.claim, b.pin.claim); });
    return std::move(found_);
  }

 private:
  /// The fields of a record that belong with one of its digests.
  struct Partners {
    Value path, size, method;
    Certainty certainty = Certainty::tentative;
    bool plain = true;  ///< The record has no number but a size.
  };

  void consider(Value value) {
    const Value holder = value.parent();
    if (const std::string_view digits = digest_in_name(value.text()); !digits.empty()) {
      Reference& reference = add(value, value.text(), parse_digest(digits, std::nullopt), Certainty::likely);
      reference.names_a_file = reference.in_inventory = false;
    } else if (!holder.is_object()) {
      consider_unnamed(value, holder);
    } else if (const bool keyed_by_path = looks_like_file(value.key()) || contains(value.key(), "/");
               !keyed_by_path && receipt_.name(value.key_id()).has(k_digest_words)) {
      consider_field(value);
    } else if (const Name& above = receipt_.name(holder.key_id());
               keyed_by_path || above.has(k_digest_words) || above.has(k_inventory_words)) {
      consider_map_entry(value);
    }
  }

  /// Whether the value is a digest, or stands where only a digest could.
  bool is_claim(Value value, const DigestText& digest) const {
    if (!digest.hex.empty()) return true;
    const std::string_view text = trim(value.text());
    return digest.announced && !text.empty() && text.size() <= 160 && !contains(text, " ") &&
           !has_file_extension(text) && !contains(text, "/") && !algorithm_named(text) &&
           !receipt_.name(text).is(k_placeholder_words);
  }

  void consider_unnamed(Value value, Value named) {
    if (!receipt_.name(named.key_id()).has(k_digest_words)) return;
    const KeyMeaning& key = keys_.of(named);
    const DigestText digest = parse_digest(value.text(), key.algorithm);
    // Forty digits under "hash" or "sha" are far more often a commit.
    if (!digest.hex.empty() && (digest.announced || digest.hex.size() >= 64)) found_.unnamed.push_back(value);
  }

  /// "sha256": {"a.bin": digest}, also with one level between, as in "sha256": {"baseline": {"a.bin":
  /// digest}}.
  void consider_map_entry(Value value) {
    const Value map = value.parent();
    const Value named =
        keys_.of(map).digest || !map.parent() || !keys_.of(map.parent()).digest ? map : map.parent();
    const KeyMeaning& key = keys_.of(named);
    const DigestText digest = parse_digest(value.text(), key.algorithm);
    const bool file_like = looks_like_file(value.key());
    if (file_like ? !is_claim(value, digest) : digest.hex.empty()) return;
    if (!may_be_path(value.key())) return consider_unnamed(value, named);
    const bool inventory = key.digest || receipt_.name(map.key_id()).has(k_inventory_words) || !map.parent();
    const bool long_enough = digest.announced || digest.hex.size() >= 64;
    const bool names_a_file = file_like || is_map_of_files(map);
    Certainty certainty = Certainty::tentative;
    if (long_enough && !key.other_digest && (names_a_file || key.algorithm)) certainty = Certainty::likely;
    if (certainty == Certainty::likely && names_a_file && (digest.announced || inventory))
      certainty = Certainty::certain;
    Reference& reference = add(value, value.key(), digest, certainty);
    reference.section = reference.family = shape_of(map);
    reference.names_a_file = names_a_file;
  }

  bool is_map_of_files(Value map) {
    if (map != last_map_) {
      std::size_t files = 0;
      for (const Value entry : map) files += looks_like_file(entry.key()) ? 1 : 0;
      last_map_ = map;
      last_map_has_files_ = 2 * files >= map.size();
    }
    return last_map_has_files_;
  }

  void consider_field(Value value) {
    const KeyMeaning& key = keys_.of(value);
    DigestText digest = parse_digest(value.text(), key.algorithm);
    if (key.method || key.size || !is_claim(value, digest)) return;
    // In {"path": p, "digest": {"sha256": h}} the record is one level up.
    const Value holder = value.parent();
    const bool nested = key.stem == KeyMeaning::k_no_stem && holder.parent().is_object() &&
                        keys_.of(holder).digest && !looks_like_file(holder.key()) &&
                        holder.size() <= k_algorithms.size() && !find_partners(value).path;
    const Value field = nested ? holder : value;
    const Value record = field.parent();
    Partners partners = find_partners(field);
    const bool keyed = partners.certainty == Certainty::tentative &&
                       keys_.of(field).stem == KeyMeaning::k_no_stem && looks_like_file(record.key());
    if (keyed) partners.certainty = Certainty::certain;
    std::string_view name = keyed ? record.key() : partners.path.text();
    if (name.empty()) name = neighbour_named_by(value);
    if (name.empty()) return consider_unnamed(value, value);

    const auto method = partners.method ? algorithm_named(partners.method.text()) : std::nullopt;
    if (method && !digest.announced) digest = parse_digest(value.text(), method);
    // BLAKE2 is made in any length.
    const bool other_length = method && digest.hex.empty() && algorithm_name(*method).starts_with("blake");
    if (key.other_digest || other_length || (partners.method && !method) ||
        (!digest.announced && digest.hex.size() < 64))
      partners.certainty = Certainty::tentative;
    if (!digest.announced) partners.certainty = std::min(partners.certainty, Certainty::likely);
    if (digest.hex.empty() && partners.certainty != Certainty::certain) return;
    Reference& reference = add(value, name, digest, partners.certainty);
    if (keyed) reference.section = shape_of(record.parent());
    reference.size = partners.size;
    const KeyMeaning& namer = keys_.of(partners.path);
    // Dotted names, such as "package.module", look like files too.
    const bool file_like = looks_like_file(name) && (contains(name, "/") || extension(name).size() <= 6 ||
                                                     partners.certainty == Certainty::certain);
    reference.names_a_file = keyed || file_like || (namer.path && !namer.only_name);
    reference.in_inventory = partners.plain && (keyed || record.parent().is_array()) &&
                             keys_.of(field).stem == KeyMeaning::k_no_stem;
  }

  /// How surely `other` names the file whose digest is under `key`, from 0 for not at all to 4.
  int pairing(const KeyMeaning& key, Value other) {
    const std::string_view text = other.text();
    const KeyMeaning& own = keys_.of(other);
    if (own.digest || own.method || !may_be_path(text)) return 0;
    const bool file_like = has_file_extension(text);
    const bool says_path = own.path && !own.only_name;
    if (own.stem == key.stem)
      return says_path ? 4 : file_like ? 3 : contains(text, "/") || key.stem != KeyMeaning::k_no_stem ? 1 : 0;
    if (key.stem == KeyMeaning::k_no_stem && file_like && (own.subject || own.possible_subject || says_path))
      return own.subject ? 3 : 2;
    return file_like ? 1 : 0;
  }

  Partners find_partners(Value field) {
    Partners found;
    if (field.parent().size() > k_largest_record) return found;
    const KeyMeaning& key = keys_.of(field);
    int best = 0;
    int rivals = 0;
    for (const Value other : field.parent()) {
      if (other.is_number()) {
        const KeyMeaning& own = keys_.of(other);
        if (own.size && own.stem == key.stem && other.is_integer()) found.size = other;
        found.plain = found.plain && own.size;
      }
      if (!other.is_string() || other == field) continue;
      const KeyMeaning& own = keys_.of(other);
      if (own.method && own.stem == key.stem &&
          (own.digest || algorithm_named(other.text()) ||
           keys_.of(receipt_.name(other.text().substr(0, 32))).other_digest))
        found.method = other;
      const int strength = pairing(key, other);
      if (strength > best) found.path = other;
      rivals = strength > best ? 0 : rivals + (strength == best ? 1 : 0);
      best = std::max(best, strength);
    }
    if (best >= 2) found.certainty = best >= 3 && rivals == 0 ? Certainty::certain : Certainty::likely;
    return found;
  }

  /// For "receipt_sha256" alone: a file beside this one whose name is "receipt" and an extension.
  std::string_view neighbour_named_by(Value value) {
    const std::string_view key = value.key();
    const std::size_t end = key.find_last_of("_-");
    if (end == std::string_view::npos || receipt_.document.members(value.key_id()).size() > 1) return {};
    const auto& entries = remembered_list(receipt_.source, std::string(parent_path(receipt_.path)));
    if (!entries) return {};
    const std::string start = std::string(key.substr(0, end)) + '.';
    const auto found = std::partition_point(entries->begin(), entries->end(),
                                            [&](const Entry& entry) { return entry.name < start; });
    return found != entries->end() && found->name.starts_with(start) ? std::string_view(found->name)
                                                                     : std::string_view();
  }

  Reference& add(Value claim, std::string_view name, const DigestText& digest, Certainty certainty) {
    return found_.references.emplace_back(
        Reference{.pin = {.claim = claim,
                          .written = with_forward_slashes(name),
                          .algorithm = digest.algorithm.value_or(Algorithm::sha256),
                          .stated = digest.hex},
                  .section = shape_of(claim),
                  .family = claim.key_id(),
                  .certainty = certainty,
                  .algorithm_is_guess = !digest.announced});
  }

  const Receipt& receipt_;
  KeyMeanings keys_;
  Gathered found_;
  Value last_map_;
  bool last_map_has_files_ = false;
};

}  // namespace

Gathered gather_from_receipt(const Receipt& receipt) {
  return Gatherer(receipt).gather();
}

}  // namespace benchaudit::manifest
