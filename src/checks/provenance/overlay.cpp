#include "checks/provenance/overlay.h"

#include <fmt/core.h>

#include <algorithm>

#include "checks/provenance/words.h"
#include "claims/limits.h"
#include "git/patch.h"
#include "read/gzip.h"
#include "source/file_tree.h"
#include "source/source_cache.h"
#include "util/path.h"

namespace benchaudit::provenance {
namespace {

const BuiltinRule k_overlay({
    .id = "provenance/overlay",
    .severity = Severity::error,
    .summary = "The recorded patch does not give the files that the receipt pins",
    .explanation = "A run of uncommitted work can record a commit, the output of `git diff` against it, and "
                   "the digests of the "
                   "patched files: `{\"commit\": \"1a2b3c4\", \"patch\": \"overlay.patch\", "
                   "\"overlay_sha256\": {\"src/a.c\": "
                   "\"...\"}}`. The patch is applied in memory. If it gives another digest, the record does "
                   "not reproduce the "
                   "code that ran. It is a warning if the patch cannot be applied, or if only its place "
                   "beside the receipt "
                   "ties it to the run.",
    .remedy = "Write the patch and the digests in one step, from the tree that was built.",
});

const WordList k_patch_words("provenance.patch");

constexpr std::size_t k_most_patches = 8;

struct Overlay {
  std::string name;
  Result<git::Patch> patch;
  Value named_by;  ///< Missing for a patch that merely lies beside the receipt.
};

bool is_patch_name(std::string_view name) {
  if (name.ends_with(".gz")) name.remove_suffix(3);
  return name.ends_with(".patch") || name.ends_with(".diff");
}

Result<git::Patch> read_patch(const Receipt& receipt, const std::string& path) {
  auto bytes = read_within_limit(receipt.source, path, receipt.settings);
  if (bytes && read::is_gzip(*bytes))
    bytes = read::gunzip(*bytes, reading_limits(receipt.settings).unpacked_bytes);
  if (!bytes) return tl::unexpected(bytes.error());
  return git::Patch::parse(*bytes);
}

struct PatchPaths {
  std::vector<std::string> paths;
};

const std::vector<std::string>& patches_in(const Source& source, const std::string& folder) {
  const auto list = [&] {
    PatchPaths found;
    for (const Entry& entry : remembered_list(source, folder).value_or(std::vector<Entry>())) {
      if (is_patch_name(entry.name) && found.paths.size() < k_most_patches)
        found.paths.push_back(join_path(folder, entry.name));
    }
    return found;
  };
  return source.cache().memo<PatchPaths>().get(folder, list).paths;
}

std::vector<Overlay> recorded_overlays(const Receipt& receipt) {
  std::vector<Overlay> overlays;
  const auto add = [&](const std::string& path, Value named_by) {
    const bool is_new = std::none_of(overlays.begin(), overlays.end(),
                                     [&](const Overlay& known) { return known.name == path; });
    if (is_new && overlays.size() < k_most_patches)
      overlays.push_back({path, read_patch(receipt, path), named_by});
  };
  const auto consider = [&](Value value) {
    if (value.text().starts_with("diff --git ") && overlays.size() < k_most_patches)
      overlays.push_back({"the patch in " + value.pointer(), git::Patch::parse(value.text()), value});
    if (!is_patch_name(value.text())) return;
    for (const std::string_view base : {parent_path(receipt.path), std::string_view()}) {
      if (const auto path = resolve_path(base, value.text()); path && receipt.source.stat(*path)) {
        add(*path, value);
        return;
      }
    }
  };
  for (const Value member : receipt.members([](const Name& key) { return key.has(k_patch_words); })) {
    consider(member);
    for (const Value inner : member) consider(inner);
  }
  const auto& pins = receipt.facts.pins;
  if (!overlays.empty() || std::none_of(pins.begin(), pins.end(), [&](const Pin& pin) {
        return is_under(receipt, pin, k_overlay_words);
      }))
    return overlays;
  for (const std::string& path : patches_in(receipt.source, std::string(parent_path(receipt.path))))
    add(path, {});
  return overlays;
}

/// What the patches make of one pinned file.
struct Trial {
  const Overlay* overlay = nullptr;        ///< Null if none writes the file.
  const RecordedCommit* commit = nullptr;  ///< Null if the patch fits no commit.
  std::string digest;
  bool matches = false;
  std::string obstacle;
};

Trial try_overlays(const Inquiry& inquiry, const std::vector<Overlay>& overlays, const Pin& pin) {
  Trial trial;
  for (const Overlay& overlay : overlays) {
    if (!overlay.patch) continue;
    // A file that only the patch adds is not here, so its place could only be guessed.
    std::string path = inquiry.place.tracked_path(pin.path).value_or(pin.written);
    if (!overlay.patch->writes(path) && pin.state == Pin::State::absent)
      path = resolve_path("", pin.written).value_or(path);
    if (!overlay.patch->writes(path)) continue;
    if (trial.overlay == nullptr) trial.overlay = &overlay;
    for (const RecordedCommit* commit : inquiry.found_commits()) {
      const auto patched = overlay.patch->apply(inquiry.place.repository(), *commit->found, path);
      if (!patched && patched.error().kind == Failure::Kind::missing) {
        trial.obstacle = patched.error().message;
        continue;
      }
      const git::Digests digests = git::digests_of(readable(patched), pin.algorithm);
      trial = {&overlay, commit, digests.stored, digests.match(pin.stated) != git::Match::none};
      if (trial.matches) return trial;
    }
  }
  return trial;
}

/// Whether the pin is of the file after the patch, and not of the commit's own version.
bool pins_patched_file(const Inquiry& inquiry, const Pin& pin, const Overlay& overlay) {
  const Receipt& receipt = inquiry.receipt;
  if (is_under(receipt, pin, k_overlay_words)) return !is_under(receipt, pin, k_baseline_words);
  return overlay.named_by && is_under(receipt, overlay.named_by, k_overlay_words) &&
         !is_under(receipt, pin, k_baseline_words);
}

void report_trial(const Inquiry& inquiry, Pin& pin, const Trial& trial, bool is_proof) {
  Ledger& ledger = inquiry.receipt.ledger;
  if (trial.commit == nullptr) {
    ledger.report(k_overlay, pin.claim,
                  {.message = fmt::format("{} fits none of the recorded commits at {}: {}",
                                          trial.overlay->name, pin.written, trial.obstacle),
                   .severity = Severity::warning,
                   .cause = trial.overlay->name});
    return;
  }
  ledger.refuted(k_overlay, pin.claim,
                 {.message = fmt::format("{} applied to commit {} gives {} the digest {}, not {}",
                                         trial.overlay->name, trial.commit->found->id.brief(), pin.written,
                                         trial.digest.substr(0, 12), pin.stated.substr(0, 12)),
                  .stated = pin.stated,
                  .computed = trial.digest,
                  .related = {trial.commit->claim, trial.overlay->named_by},
                  .severity = is_proof ? Severity::error : Severity::warning});
  pin.settled = is_proof;
}

}  // namespace

bool check_overlays(const Inquiry& inquiry) {
  Receipt& receipt = inquiry.receipt;
  if (inquiry.found_commits().empty() || receipt.facts.pins.empty()) return false;
  const std::vector<Overlay> overlays = recorded_overlays(receipt);
  if (overlays.empty()) return false;
  for (const Overlay& overlay : overlays) {
    if (overlay.patch) continue;
    receipt.ledger.report(
        k_overlay, overlay.named_by ? overlay.named_by : receipt.root(),
        {.message = fmt::format("{} was not applied: {}", overlay.name, overlay.patch.error().message),
         .severity = Severity::warning});
  }
  std::vector<std::pair<Pin*, Trial>> failed;
  bool confirmed = false;
  for (Pin& pin : receipt.facts.pins) {
    Trial trial = pin.settled ? Trial() : try_overlays(inquiry, overlays, pin);
    if (trial.matches) {
      receipt.ledger.verified(digest_rule(), pin.claim);
      confirmed = pin.settled = true;
    } else if (trial.overlay != nullptr && pins_patched_file(inquiry, pin, *trial.overlay)) {
      failed.emplace_back(&pin, std::move(trial));
    }
  }
  for (const auto& [pin, trial] : failed) {
    const bool belongs = confirmed || trial.overlay->named_by ||
                         receipt.name(file_name(trial.overlay->name)).has(k_overlay_words);
    // Several patches may have been applied one over another.
    const bool is_proof = belongs && overlays.size() == 1 && is_under(receipt, *pin, k_overlay_words);
    report_trial(inquiry, *pin, trial, is_proof);
  }
  return confirmed;
}

bool try_patches_nearby(const Inquiry& inquiry) {
  Receipt& receipt = inquiry.receipt;
  std::vector<Pin>& pins = receipt.facts.pins;
  const auto is_open = [](const Pin& pin) {
    return !pin.settled && pin.state != Pin::State::matches &&
           !(pin.is_artifact && pin.state == Pin::State::differs);
  };
  if (inquiry.found_commits().empty() || std::none_of(pins.begin(), pins.end(), is_open)) return false;
  std::vector<Overlay> overlays;
  const std::string_view own = parent_path(receipt.path);
  for (const std::string_view folder : {own, parent_path(own)}) {
    for (const std::string& path : patches_in(receipt.source, std::string(folder)))
      overlays.push_back({path, read_patch(receipt, path)});
    if (own.empty()) break;
  }
  bool confirmed = false;
  for (Pin& pin : pins) {
    if (!is_open(pin) || !try_overlays(inquiry, overlays, pin).matches) continue;
    receipt.ledger.verified(digest_rule(), pin.claim);
    confirmed = pin.settled = true;
  }
  return confirmed;
}

}  // namespace benchaudit::provenance
