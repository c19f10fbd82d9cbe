// bagit.txt and bag-info.txt.
#include <fmt/core.h>

#include <algorithm>

#include "checks/manifest/bag.h"
#include "checks/manifest/causes.h"
#include "checks/manifest/rules.h"
#include "read/checksum_list.h"
#include "source/file_tree.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::manifest {

const BuiltinRule k_bag({
    .id = "manifest/bag",
    .effect = Verdict::incomplete,
    .summary = "A BagIt bag is not well formed",
    .explanation = "RFC 8493 asks for a `bagit.txt` of exactly two lines, a `data` folder, a payload "
                   "manifest that names "
                   "each payload file once and nothing else, and a `Payload-Oxum`, if any, that gives the "
                   "payload's bytes "
                   "and files. `BagIt-Version: .97` or `Payload-Oxum: 58.2` over three files breaks it.",
    .remedy = "Get a fresh copy of the bag, or make it again from the original files.",
});

namespace {

constexpr std::uint64_t k_longest_declaration = 1024;

std::string beside(const Receipt& receipt, std::string_view name) {
  return join_path(parent_path(receipt.path), name);
}

/// Whether the text is two whole numbers with a point between them.
bool is_number_pair(std::string_view text) {
  const auto parts = split(text, '.');
  return parts.size() == 2 && std::all_of(parts.begin(), parts.end(), is_decimal);
}

/// Empty if there is none. The stored bytes are judged, since the reader forgives what the format does not.
std::string_view fault_of_declaration(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) return "it starts with a byte order mark";
  std::replace(text.begin(), text.end(), '\r', '\n');
  auto lines = split(text, '\n');
  std::erase(lines, "");
  if (lines.size() != 2)
    return "it must have exactly two lines, `BagIt-Version` and `Tag-File-Character-Encoding`";
  constexpr std::string_view k_version = "BagIt-Version:";
  constexpr std::string_view k_encoding = "Tag-File-Character-Encoding:";
  if (!equals_ignoring_case(lines[0].substr(0, k_version.size()), k_version) ||
      !is_number_pair(trim(lines[0].substr(k_version.size()))))
    return "its first line must be as `BagIt-Version: 1.0`";
  if (!equals_ignoring_case(lines[1].substr(0, k_encoding.size()), k_encoding) ||
      trim(lines[1].substr(k_encoding.size())).empty())
    return "its second line must be as `Tag-File-Character-Encoding: UTF-8`";
  return {};
}

void check_declaration(Receipt& receipt) {
  const auto text = receipt.source.read(receipt.path, k_longest_declaration);
  const std::string_view fault = text ? fault_of_declaration(*text) : "it is too long";
  const Value root = receipt.root();
  if (!fault.empty())
    return receipt.ledger.refuted(k_bag, root,
                                  {.message = fmt::format("the bag's declaration is malformed: {}", fault)});
  if (payload_manifests(receipt).empty())
    return receipt.ledger.refuted(
        k_bag, root,
        {.message = "the bag has no payload manifest of a known algorithm, such as `manifest-sha256.txt`"});
  if (receipt.source.stat(beside(receipt, "data")).value_or(Entry()).type != Entry::Type::folder &&
      !receipt.source.stat(beside(receipt, "fetch.txt")))
    return receipt.ledger.refuted(k_bag, root, {.message = "the bag has no `data` folder"});
  receipt.ledger.verified(k_bag, root);
}

void check_oxum(Receipt& receipt, Value oxum) {
  if (!is_number_pair(oxum.text()))
    return receipt.ledger.refuted(
        k_bag, oxum,
        {.message = "`Payload-Oxum` must be the payload's bytes, a point and its number of files"});
  const auto files = files_below(receipt.source, beside(receipt, "data"));
  if (!files) return receipt.ledger.unverifiable(k_bag, oxum, "the payload cannot be listed");
  std::uint64_t bytes = 0;
  for (const std::string& path : *files) bytes += receipt.source.stat(path).value_or(Entry()).size;
  const auto stated = split(oxum.text(), '.');
  const double stated_files = parse_number(stated[1]).value_or(-1);
  if (parse_number(stated[0]) == static_cast<double>(bytes) &&
      stated_files == static_cast<double>(files->size()))
    return receipt.ledger.verified(k_bag, oxum);
  std::uint64_t fetched_bytes = 0;
  for (const std::string& path : *files)
    fetched_bytes +=
        size_in_lfs_pointer(receipt.source, path).value_or(receipt.source.stat(path).value_or(Entry()).size);
  if (parse_number(stated[0]) == static_cast<double>(fetched_bytes) &&
      stated_files == static_cast<double>(files->size()))
    return receipt.ledger.unverifiable(
        k_bag, oxum, "it holds by the sizes in Git LFS pointers, whose content was not fetched");
  // The manifests judge files that are absent: they may be yet to fetch.
  const std::vector<std::string> manifests = payload_manifests(receipt);
  if (stated_files > static_cast<double>(files->size()) && !manifests.empty()) {
    const auto listed = receipt.neighbour(manifests.front());
    if (listed && static_cast<double>((*listed)->root().size()) == stated_files)
      return receipt.ledger.unverifiable(k_bag, oxum, "some files of the payload are not here");
  }
  receipt.ledger.refuted(
      k_bag, oxum,
      {.message = fmt::format("the payload has {} in {}, which is not what `Payload-Oxum` says",
                              counted(bytes, "byte"), counted(files->size(), "file")),
       .stated = std::string(oxum.text()),
       .computed = fmt::format("{}.{}", bytes, files->size())});
}

}  // namespace

BagDeclaration declaration_beside(const Receipt& receipt) {
  const auto text = receipt.source.read(beside(receipt, "bagit.txt"), k_longest_declaration);
  if (!text) return {.present = text.error().kind != Failure::Kind::missing};
  const std::string_view version = trim(std::string_view(*text).substr(text->find(':') + 1));
  return {.present = true,
          .is_version_1 = !version.empty() && version.front() >= '1' && version.front() <= '9'};
}

std::vector<std::string> payload_manifests(const Receipt& receipt) {
  std::vector<std::string> names;
  const auto& entries = remembered_list(receipt.source, std::string(parent_path(receipt.path)));
  if (!entries) return names;
  for (const Entry& entry : *entries)
    if (entry.name.starts_with("manifest-") && read::is_bag_manifest_name(entry.name))
      names.push_back(entry.name);
  return names;
}

void check_bag_tags(Receipt& receipt) {
  if (file_name(receipt.path) == "bagit.txt") return check_declaration(receipt);
  for (const Value tag : receipt.root())
    if (equals_ignoring_case(tag["label"].text(), "Payload-Oxum")) return check_oxum(receipt, tag["value"]);
}

}  // namespace benchaudit::manifest
