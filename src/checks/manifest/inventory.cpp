#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "checks/manifest/attestation.h"
#include "checks/manifest/names.h"
#include "checks/manifest/rules.h"
#include "checks/manifest/steps.h"
#include "read/checksum_list.h"
#include "source/file_tree.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::manifest {

const BuiltinRule k_unlisted({
    .id = "manifest/unlisted",
    .effect = Verdict::incomplete,
    .summary = "A file is not in the manifest that covers its folder",
    .explanation =
        R"(A seal and a bag list every file, so one more is an error: it was added afterwards. Other manifests need not be complete. If one covers most of its folder, a file that is numbered like those listed (`run-4.log` beside `run-1.log` to `run-3.log`) is a warning, as it may be a run that was left out. Any other is a note, as is one that another manifest pins or that pins this one.)",
    .remedy = "Remove the file if it does not belong to the run; otherwise list it.",
});

namespace {

const WordList k_amendment_words("manifest.amendment");

constexpr std::uint64_t k_largest_manifest = std::uint64_t{1} << 20U;
constexpr std::size_t k_most_tried = 64;

bool describes_other_files(std::string_view path) {
  const std::string ending = extension(path);
  return file_name(path) == k_seal_name || read::algorithm_of_list_name(path) || ending == ".sig" ||
         ending == ".asc" || file_name(path).starts_with(".git") || is_system_file(path);
}

/// The text of the data files and lists beside the manifest, and above it as far as a run reaches.
std::string texts_around(const Receipt& receipt) {
  constexpr std::size_t k_most_bytes = std::size_t{8} << 20U;
  std::string texts;
  const std::string_view own = parent_path(receipt.path);
  for (const std::string_view folder : {own, parent_path(own)}) {
    for (const Entry& entry :
         remembered_list(receipt.source, std::string(folder)).value_or(std::vector<Entry>())) {
      // As in `SHA256SUMS.before.txt`.
      const bool may_list = read::algorithm_of_list_name(entry.name) ||
                            read::algorithm_of_list_name(entry.name.substr(0, entry.name.find('.'))) ||
                            (folder == own && extension(entry.name) == ".json");
      if (may_list && texts.size() < k_most_bytes)
        texts += receipt.source.read(join_path(folder, entry.name), k_largest_manifest).value_or("");
    }
    if (own.empty()) break;
  }
  return texts;
}

/// Moves to `excused` the files that another manifest pins, and those that pin or amend this one.
void excuse_accounted_for(const Receipt& receipt, std::vector<std::string_view>& files,
                          std::vector<std::string_view>& excused) {
  if (files.empty() || files.size() > k_most_tried) return;
  const std::string around = texts_around(receipt);
  const auto is_pinned_in = [&](const std::string& path, std::string_view text) {
    const auto digest = digest_of_file(receipt.source, path, Algorithm::sha256);
    return digest && digest->size > 0 && contains(text, digest->hex);
  };
  std::erase_if(files, [&](std::string_view file) {
    const std::string path = join_path(parent_path(receipt.path), file);
    if (!receipt.name(file_name(path)).has(k_amendment_words) && !is_pinned_in(path, around) &&
        !is_pinned_in(receipt.path, receipt.source.read(path, k_largest_manifest).value_or("")))
      return false;
    excused.push_back(file);
    return true;
  });
}

void report_unlisted(Receipt& receipt, const std::vector<std::string_view>& files, Severity severity,
                     std::string_view what) {
  if (files.empty()) return;
  receipt.ledger.report(
      k_unlisted, receipt.root(),
      {.message = fmt::format("{} {} {}", some_of(files), files.size() == 1 ? "is" : "are", what),
       .severity = severity,
       .count = files.size()});
}

/// The deepest folder that holds every listed file that is here, and how many those are.
std::pair<std::string, std::size_t> covered_folder(const Receipt& receipt, const References& references) {
  std::optional<std::string_view> folder;
  std::size_t present = 0;
  for (const Reference& reference : references) {
    const Pin& pin = reference.pin;
    if (!reference.in_inventory || !pin.is_artifact || pin.actual.empty() ||
        !is_within(pin.path, parent_path(receipt.path)))
      continue;
    ++present;
    if (!folder) folder = parent_path(pin.path);
    while (!is_within(pin.path, *folder)) folder = parent_path(*folder);
  }
  return {std::string(folder.value_or("")), present};
}

}  // namespace

void doubt_other_version(const Receipt& receipt, References& references) {
  const auto differs = [](const Reference& one) { return one.pin.state == Pin::State::differs; };
  if (references.size() < 2 || references.size() > k_most_tried || !std::ranges::all_of(references, differs))
    return;
  const std::string around = texts_around(receipt);
  const auto is_pinned_anew = [&](const Reference& one) {
    return contains(around, one.pin.actual) && !contains(receipt.document.text(), one.pin.actual);
  };
  if (!std::ranges::all_of(references, is_pinned_anew)) return;
  for (Reference& reference : references)
    reference.doubt = "another manifest pins each file of this list as it is";
}

void check_inventory(Receipt& receipt, Origin origin, const References& references) {
  const std::string_view own_folder = parent_path(receipt.path);
  auto [folder, present] = covered_folder(receipt, references);
  if (origin == Origin::seal) folder = own_folder;
  const bool is_sidecar = references.size() == 1 &&
                          (origin != Origin::list || receipt.path.starts_with(references.front().pin.path));
  if (origin != Origin::seal && (present == 0 || is_sidecar)) return;
  const auto files = origin == Origin::seal ? files_below(receipt.source, folder)
                                            : files_below(receipt.source, folder, 4 * present + 16);
  if (!files && origin == Origin::seal)
    receipt.ledger.report(k_unlisted, receipt.root(),
                          {.message = "added files cannot be ruled out: " + files.error().message});
  if (!files) return;

  std::unordered_set<std::string_view> listed{receipt.path};
  listed.reserve(references.size() + 1);
  for (const Reference& reference : references) listed.insert(reference.pin.path);
  std::vector<std::string_view> others;
  for (const std::string& path : *files)
    if (!listed.contains(path) && (origin == Origin::seal || !describes_other_files(path)))
      others.push_back(path);
  const auto shown = [&](std::string_view path) {
    return path.substr(own_folder.empty() ? 0 : own_folder.size() + 1);
  };
  if (origin == Origin::seal) {
    std::transform(others.begin(), others.end(), others.begin(), shown);
    return report_unlisted(receipt, others, Severity::error,
                           "not in the seal: added after the bundle was sealed");
  }
  if (others.empty() || others.size() > present) return;

  std::set<std::string> kinds;
  for (const Reference& reference : references) kinds.insert(without_digits(reference.pin.path));
  std::vector<std::string_view> alike;
  std::vector<std::string_view> unlike;
  for (const std::string_view path : others)
    (kinds.contains(without_digits(path)) ? alike : unlike).push_back(shown(path));
  excuse_accounted_for(receipt, alike, unlike);
  report_unlisted(receipt, alike, Severity::warning, "not listed, though like files in the same folder are");
  report_unlisted(receipt, unlike, Severity::note, "in the folder but not listed");
}

}  // namespace benchaudit::manifest
