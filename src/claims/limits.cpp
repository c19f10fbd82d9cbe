#include "claims/limits.h"

#include <algorithm>

#include "claims/vocabulary.h"

namespace benchaudit {
namespace {

const Threshold k_receipt_limit("max_receipt_mb", 1024,
                                "Largest receipt, in MB, before and after decompression (at most 4000)");
const Threshold k_depth_limit("max_nesting", 256,
                              "Deepest nesting of lists and objects in a receipt (at most 1000)");
const Threshold k_member_limit("max_archive_members", 1e6, "Most members of one archive");
const Threshold k_unpacked_limit("max_archive_gb", 256, "Largest decompressed size of one archive, in GB");

const WordList k_count_keys("input.counts");
const WordList k_identifier_keys("input.identifiers");
const WordList k_label_keys("input.labels");

read::Meaning meaning_for_readers(std::string_view text) {
  const Name name = parse_name(text);
  const bool has_unit = name.unit.dimension != Dimension::none;
  const bool is_statistic = name.statistic != Statistic::none;
  // `"pass_all_samples": 1.0` is the share of the tasks that passed in all their samples.
  const bool may_be_a_share = name.words.size() > 2 && name.words[name.words.size() - 2] == "all";
  return {.dimension = static_cast<int>(name.unit.dimension),
          .scale = name.unit.scale,
          .is_statistic = is_statistic,
          .has_subject = !name.subject.empty(),
          .is_count = !has_unit && (!is_statistic || name.statistic == Statistic::sum) &&
                      name.ends_with(k_count_keys) && !may_be_a_share,
          .is_identifier = !has_unit && !is_statistic && name.ends_with(k_identifier_keys),
          .is_label = !has_unit && name.ends_with(k_label_keys)};
}

// Offsets into a document have 32 bits.
std::uint64_t receipt_bytes(const Settings& settings) {
  return static_cast<std::uint64_t>(std::min(settings[k_receipt_limit], 4000.0) * 1e6);
}

}  // namespace

read::Limits reading_limits(const Settings& settings) {
  return {receipt_bytes(settings), static_cast<std::size_t>(std::min(settings[k_depth_limit], 1000.0)),
          &meaning_for_readers};
}

ArchiveLimits archive_limits(const Settings& settings) {
  return {static_cast<std::uint64_t>(std::min(settings[k_member_limit], 1e18)),
          static_cast<std::uint64_t>(std::min(settings[k_unpacked_limit], 1e9) * 1e9)};
}

Result<std::string> read_within_limit(const Source& source, const std::string& path,
                                      const Settings& settings) {
  auto bytes = source.read(path, receipt_bytes(settings));
  if (!bytes && bytes.error().kind == Failure::Kind::over_limit)
    bytes.error().message += " (threshold max_receipt_mb)";
  return bytes;
}

}  // namespace benchaudit
