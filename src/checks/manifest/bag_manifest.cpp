// A bag's payload manifests and tag manifests.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "checks/manifest/bag.h"
#include "checks/manifest/names.h"
#include "checks/manifest/rules.h"
#include "claims/limits.h"
#include "read/checksum_list.h"
#include "source/file_tree.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::manifest {
namespace {

using PathSet = std::unordered_set<std::string>;

/// Version 1.0 encodes "%", CR and LF and nothing else; drafts had at most the last two.
std::string percent_decoded(std::string_view name, bool is_version_1) {
  std::string plain;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const std::string code = name[i] == '%' ? to_lower(name.substr(i, 3)) : std::string();
    const char decoded = code == "%0a"                   ? '\n'
                         : code == "%0d"                 ? '\r'
                         : code == "%25" && is_version_1 ? '%'
                                                         : '\0';
    plain += decoded != '\0' ? decoded : name[i];
    if (decoded != '\0') i += 2;
  }
  return plain;
}

class BagManifest {
 public:
  BagManifest(Receipt& receipt, References& references)
      : receipt_(receipt),
        references_(references),
        folder_(parent_path(receipt.path)),
        payload_(join_path(folder_, "data")),
        declaration_(declaration_beside(receipt)),
        manifests_(payload_manifests(receipt)) {}

  void check() {
    if (!file_name(receipt_.path).starts_with("manifest-")) return check_repeats();
    // What concerns the whole bag is said once, by its first manifest.
    const bool is_first = manifests_.empty() || manifests_.front() == file_name(receipt_.path);
    if (is_first && !declaration_.present)
      receipt_.ledger.refuted(k_bag, receipt_.root(), {.message = "the bag has no `bagit.txt`"});
    const PathSet to_fetch = read_fetch_list(is_first);
    check_repeats();
    check_entries(to_fetch);
    if (is_first || declaration_.is_version_1) check_completeness(is_first);
  }

 private:
  std::string path_of(std::string_view written) const {
    return resolve_path(folder_, percent_decoded(written, declaration_.is_version_1)).value_or("");
  }

  /// Each line of fetch.txt is a URL, a length and a path.
  PathSet read_fetch_list(bool reports) {
    PathSet paths;
    std::string text =
        read_within_limit(receipt_.source, join_path(folder_, "fetch.txt"), receipt_.settings).value_or("");
    std::replace(text.begin(), text.end(), '\r', '\n');
    for (std::string_view line : split(text, '\n')) {
      for (int skipped = 0; skipped < 2; ++skipped)
        line = trim(line.substr(std::min(line.size(), line.find_first_of(" \t"))));
      if (line.empty()) continue;
      const std::string& path = *paths.insert(path_of(line)).first;
      if (reports && !is_within(path, payload_))
        receipt_.ledger.report(
            k_outside, receipt_.root(),
            {.message = fmt::format("`fetch.txt` would write {} outside the payload", quoted(line)),
             .cause = "fetch"});
    }
    return paths;
  }

  void check_repeats() {
    std::unordered_map<std::string_view, const Pin*> seen;
    for (const Reference& reference : references_) {
      const Pin& pin = reference.pin;
      const auto [first, added] = seen.emplace(pin.path, &pin);
      if (added || pin.path.empty() || first->second->stated != pin.stated) continue;
      const bool forbidden = declaration_.is_version_1 && first->second->written == pin.written;
      receipt_.ledger.report(k_bag, pin.claim,
                             {.message = fmt::format("{} is listed twice", quoted(pin.written)),
                              .related = {first->second->claim},
                              .severity = forbidden ? Severity::error : Severity::warning,
                              .cause = "repeat"});
    }
  }

  void check_entries(const PathSet& to_fetch) {
    std::optional<std::unordered_map<std::string, std::string_view>>
        present;  // Digests by path in lower case.
    const auto has_twin = [&](const Pin& absent) {
      if (!present) {
        present.emplace();
        for (const Reference& one : references_)
          if (one.pin.state == Pin::State::matches) present->emplace(to_lower(one.pin.path), one.pin.stated);
      }
      const auto twin = present->find(to_lower(absent.path));
      return twin != present->end() && twin->second == absent.stated;
    };
    for (Reference& reference : references_) {
      Pin& pin = reference.pin;
      if (pin.settled || pin.path.empty()) continue;
      if (!is_within(pin.path, payload_)) {
        receipt_.ledger.refuted(
            k_bag, pin.claim,
            {.message = fmt::format("{} is in a payload manifest but not under `data`", quoted(pin.written)),
             .cause = "stray"});
        pin.settled = true;
      } else if (pin.state != Pin::State::absent) {
        continue;
      } else if (to_fetch.contains(pin.path)) {
        excuse(pin, "`fetch.txt` says where to get it");
      } else if (is_system_file(pin.path)) {
        excuse(pin, "operating systems add and drop such files");
      } else if (has_twin(pin)) {
        excuse(pin, "a file whose name differs only in case has its digest");
      }
    }
  }

  void excuse(Pin& pin, std::string_view why) {
    receipt_.ledger.refuted(k_missing, pin.claim,
                            {.message = fmt::format("{} is not here; {}", quoted(pin.written), why),
                             .severity = Severity::warning,
                             .cause = std::string(why)});
    pin.settled = true;
  }

  /// A draft's payload file must be in some manifest, and one of version 1.0 in all.
  void check_completeness(bool is_first) {
    const auto files = files_below(receipt_.source, payload_);
    if (!files && files.error().kind != Failure::Kind::missing)
      receipt_.ledger.report(k_unlisted, receipt_.root(),
                             {.message = "added files cannot be ruled out: " + files.error().message});
    if (!files) return;
    std::unordered_set<std::string_view> listed;
    for (const Reference& reference : references_) listed.insert(reference.pin.path);
    std::optional<PathSet> elsewhere;
    std::vector<std::string_view> unlisted;
    for (const std::string& path : *files) {
      if (listed.contains(path)) continue;
      if (!elsewhere) elsewhere = listed_by_other_manifests();
      if (elsewhere->contains(path) ? declaration_.is_version_1 : is_first)
        unlisted.push_back(std::string_view(path).substr(folder_.empty() ? 0 : folder_.size() + 1));
    }
    if (unlisted.empty()) return;
    receipt_.ledger.report(k_unlisted, receipt_.root(),
                           {.message = fmt::format("{} {} in the bag's payload but not in this manifest",
                                                   some_of(unlisted), unlisted.size() == 1 ? "is" : "are"),
                            .count = unlisted.size()});
  }

  PathSet listed_by_other_manifests() const {
    PathSet paths;
    for (const std::string& name : manifests_) {
      if (name == file_name(receipt_.path)) continue;
      const auto other = receipt_.neighbour(name);
      if (!other) continue;
      for (const Value line : (*other)->root()) paths.insert(path_of(line["path"].text()));
    }
    return paths;
  }

  Receipt& receipt_;
  References& references_;
  std::string folder_;
  std::string payload_;
  BagDeclaration declaration_;
  std::vector<std::string> manifests_;
};

}  // namespace

bool is_bag_manifest(const Receipt& receipt) {
  if (!read::is_bag_manifest_name(receipt.path)) return false;
  const FirstPartFilter folder(receipt.source, std::string(parent_path(receipt.path)));
  if (folder.admits("bagit.txt")) return true;
  // Without its declaration, a bag is known by its other parts.
  const std::string_view name = file_name(receipt.path);
  return folder.admits("data") && (folder.admits("bag-info.txt") || name.starts_with("tag") ||
                                   folder.admits("tag" + std::string(name)));
}

Gathered gather_from_bag_manifest(const Receipt& receipt) {
  Gathered gathered = gather_from_list(receipt);
  const bool is_version_1 = declaration_beside(receipt).is_version_1;
  for (Reference& reference : gathered.references) {
    std::string& name = reference.pin.written;
    if (!contains(name, "%")) continue;
    // Many tools write a name as it is, so the decoded one must not displace a file that exists.
    const auto literal = resolve_path(parent_path(receipt.path), name);
    std::string decoded = percent_decoded(name, is_version_1);
    const auto path = resolve_path(parent_path(receipt.path), decoded);
    if (!literal || !path || receipt.source.stat(*path) || !receipt.source.stat(*literal))
      name = std::move(decoded);
  }
  return gathered;
}

void check_bag_manifest(Receipt& receipt, References& references) {
  BagManifest(receipt, references).check();
}

}  // namespace benchaudit::manifest
