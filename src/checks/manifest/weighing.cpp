// Decides how much a mismatch would prove: whether the file is an artifact, and whether it is the file meant.
#include <unordered_map>

#include "checks/manifest/names.h"
#include "checks/manifest/ownership.h"
#include "checks/manifest/placement.h"
#include "checks/manifest/words.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::manifest {
namespace {

const WordList k_commit_words("manifest.commit");
const WordList k_earlier_words("manifest.earlier");

/// Surroundings are searched for each section, so only records of ordinary size are.
constexpr std::size_t k_most_fields = 128;

bool any_field(Value record, FunctionRef<bool(Value)> test) {
  if (!record.is_object() || record.size() > k_most_fields) return false;
  for (const Value field : record)
    if (test(field)) return true;
  return false;
}

bool is_commit_field(const Receipt& receipt, Value field) {
  const std::size_t length = field.text().size();
  return length >= 7 && length <= 40 && is_hex(field.text()) &&
         (receipt.name(field).has(k_commit_words) || receipt.name(field.parent()).has(k_commit_words));
}

struct Tally {
  std::size_t total = 0;
  std::size_t present = 0;
  std::size_t matches = 0;

  std::size_t elsewhere = 0;  ///< Outside the receipt's folder.
  std::size_t code = 0;

  /// A list that was made in the work folder of a run has no file in its own folder. Either it pins the code
  /// that ran, or only a few of its names, such as `README.md`, are also those of files further up.
  bool is_of_another_tree() const { return elsewhere == total && (2 * code > total || total > 2 * present); }

  void add(const Pin& pin, std::string_view folder) {
    ++total;
    code += is_code(pin.path) ? 1 : 0;
    elsewhere += is_within(pin.path, folder) ? 0 : 1;
    present += pin.actual.empty() ? 0 : 1;
    matches += pin.state == Pin::State::matches ? 1 : 0;
  }
};

/// What the keys and fields around a section say of its files.
struct Surroundings {
  bool says_source = false;
  bool says_output = false;
  bool says_earlier = false;
  bool own_commit = false;      ///< A commit is recorded for this section and not for the whole receipt.
  bool foreign_folder = false;  ///< The section's holder names a folder on another machine.
};

Surroundings surroundings_of(const Receipt& receipt, const Reference& reference) {
  Surroundings found;
  const Value claim = reference.pin.claim;
  for (Value at = claim; at; at = at.parent()) {
    if (has_file_extension(at.key())) continue;
    const Name& name = receipt.name(at);
    if (!found.says_source && !found.says_output) {
      found.says_output = name.has(k_output_words);
      found.says_source = !found.says_output && name.has(k_source_words);
    }
    found.says_earlier = found.says_earlier || name.has(k_earlier_words);
  }
  const bool in_map =
      claim.key().size() == reference.pin.written.size() && !receipt.name(claim).is(k_digest_words);
  const Value holder = !reference.in_inventory ? claim.parent()
                       : in_map                ? claim.parent().parent()
                                               : claim.parent().parent().parent();
  found.own_commit = holder.parent().is_object() &&
                     any_field(holder, [&](Value field) { return is_commit_field(receipt, field); });
  found.foreign_folder = reference.in_inventory && holder.parent() && any_field(holder, [&](Value field) {
                           return receipt.name(field).is(k_path_words) && is_rooted_elsewhere(field.text()) &&
                                  !has_file_extension(field.text());
                         });
  return found;
}

bool records_a_commit(const Receipt& receipt) {
  for (const Value field : receipt.members([](const Name& name) { return name.has(k_commit_words); })) {
    const auto is_commit = [&](Value one) { return is_commit_field(receipt, one); };
    if (is_commit(field) || any_field(field, is_commit)) return true;
  }
  return false;
}

void settle_certainty(Reference& reference, const Tally& family) {
  const bool confirmed =
      reference.certainty == Certainty::likely ? family.matches > 0 : 2 * family.matches > family.present;
  if (confirmed && reference.certainty == Certainty::likely) reference.certainty = Certainty::certain;
  if (confirmed && reference.certainty == Certainty::tentative) reference.certainty = Certainty::likely;
}

void settle_doubt(Reference& reference, const Tally& section, const Surroundings& around, Origin origin) {
  if (origin == Origin::list && section.is_of_another_tree()) {
    reference.pin.is_of_another_tree = true;
    // A bare name may be any file's. A longer path is that of a source which was copied there.
    reference.pin.is_artifact = !contains(resolve_path("", reference.pin.written).value_or("/"), "/");
    reference.doubt = "its list is about a folder elsewhere";
  } else if (section.matches > 0) {
    reference.doubt = {};
  } else if (origin == Origin::receipt && section.total > 2 * section.present &&
             !contains(reference.pin.written, "/")) {
    reference.doubt = "most files of its section are not in that folder";
  } else if (around.foreign_folder) {
    reference.doubt = "its section is about a folder elsewhere";
  }
  if (around.says_earlier) reference.doubt = "the digest is stated for an earlier version";
}

}  // namespace

void weigh(const Receipt& receipt, Origin origin, References& references) {
  const std::string_view folder = parent_path(receipt.path);
  std::unordered_map<std::uint64_t, Tally> sections;
  std::unordered_map<std::uint64_t, Tally> families;
  for (Reference& reference : references) {
    sections[reference.section].add(reference.pin, folder);
    families[reference.family].add(reference.pin, folder);
    reference.pin.is_artifact = true;
  }

  std::unordered_map<std::uint64_t, Surroundings> surroundings;
  std::optional<bool> sources_move;
  for (Reference& reference : references) {
    const auto [known, added] = surroundings.try_emplace(reference.section);
    if (added && origin == Origin::receipt) known->second = surroundings_of(receipt, reference);
    const Surroundings& around = known->second;
    settle_certainty(reference, families[reference.family]);
    settle_doubt(reference, sections[reference.section], around, origin);
    if (origin != Origin::receipt) continue;

    Pin& pin = reference.pin;
    // A snapshot of the repository stays one where it reaches into the receipt's folder.
    const Tally& section = sections[reference.section];
    const bool is_snapshot = around.own_commit || 4 * section.elsewhere > 3 * section.total;
    pin.is_artifact = is_within(pin.path, folder) && (around.says_output || !is_snapshot);
    if (!pin.is_artifact || around.says_output) continue;
    // Everything lies under the folder of a receipt at the top of a repository, so there the words decide.
    const std::string_view below =
        std::string_view(pin.path).substr(std::min(pin.path.size(), folder.empty() ? 0 : folder.size() + 1));
    if (around.says_source ||
        (contains(below, "/") && receipt.name(below.substr(0, below.find('/'))).is(k_source_words))) {
      if (!sources_move) sources_move = folder.empty() && records_a_commit(receipt);
      pin.is_artifact = !*sources_move;
    }
  }
}

}  // namespace benchaudit::manifest
