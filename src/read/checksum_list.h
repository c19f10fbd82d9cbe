// sha256sum lists and sidecars, and the tag files of a BagIt bag.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "read/read.h"
#include "source/digest.h"
#include "source/source.h"

namespace benchaudit::read {

/// A list with one item for each line. A line is {"path": name, <algorithm>: digest}, with "digest" as the
/// second key if nothing names the algorithm; a line that is no checksum line is a string.
inline constexpr std::string_view k_checksums_format = "checksums";
/// bagit.txt and bag-info.txt: a list of {"label", "value"}.
inline constexpr std::string_view k_bag_tags_format = "bagit";

bool is_checksum_list(std::string_view head, std::string_view path);
/// `is_checksum_list` holds for `text`. `source`, if there is one, holds the list and the files that it
/// names.
Reading read_checksum_list(std::string text, std::string_view path, const Source* source = nullptr);
/// For a tag file of a bag, the encoding that bagit.txt declares. Empty for UTF-8, and for any other file.
std::string declared_encoding(const Source& source, std::string_view path);

/// The algorithm in a list's file name, as in "SHA256SUMS", "run.json.md5" or "manifest-sha512.txt".
std::optional<Algorithm> algorithm_of_list_name(std::string_view path);
/// Whether the name is that of a bag's payload manifest or tag manifest.
bool is_bag_manifest_name(std::string_view path);
/// Whether the file lies under the `data` folder of some bag.
bool is_bag_payload(const Source& source, std::string_view path);

}  // namespace benchaudit::read
