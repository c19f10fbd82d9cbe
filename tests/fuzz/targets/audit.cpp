#include <map>

#include "benchaudit/render.h"
#include "engine/auditor.h"
#include "source/digest.h"
#include "targets.h"
#include "targets/bounded_settings.h"
#include "util/path.h"

namespace benchaudit::fuzz {
namespace {

/// What comes before the first "-- name --" line is receipt.json.
std::vector<std::pair<std::string, std::string>> files_of_bundle(std::string_view input) {
  constexpr std::string_view k_open = "\n-- ";
  constexpr std::string_view k_close = " --\n";
  constexpr std::size_t k_most_files = 8;
  std::map<std::string, std::string> files;
  for (std::string name = "receipt.json"; files.size() < k_most_files;) {
    const std::size_t open = input.find(k_open);
    const std::size_t close =
        open == std::string_view::npos ? open : input.find(k_close, open + k_open.size());
    if (!name.empty()) files[name] = input.substr(0, close == std::string_view::npos ? close : open);
    if (close == std::string_view::npos) break;
    name = resolve_path("", input.substr(open + k_open.size(), close - open - k_open.size())).value_or("");
    input.remove_prefix(close + k_close.size());
  }
  return {files.begin(), files.end()};
}

/// A tensor is parsed only if its digest matches, which no mutation would arrange. So "$SHA256" stands for
/// the digest of x.npy.
void pin_tensor(std::vector<std::pair<std::string, std::string>>& files) {
  constexpr std::string_view k_placeholder = "$SHA256";
  const auto tensor =
      std::find_if(files.begin(), files.end(), [](const auto& file) { return file.first == "x.npy"; });
  if (tensor == files.end()) return;
  const std::string digest = digest_of(tensor->second, Algorithm::sha256);
  for (auto& [path, bytes] : files) {
    for (std::size_t at = 0; (at = bytes.find(k_placeholder, at)) != std::string::npos;)
      bytes.replace(at, k_placeholder.size(), digest);
  }
}

void audit_bundle(const engine::Auditor& auditor, std::string_view input) {
  auto files = files_of_bundle(input);
  pin_tensor(files);
  const SourcePtr source = memory_source(files);
  Report report;
  for (const auto& [path, bytes] : files) {
    engine::Outcome outcome = auditor.audit({source, path, path == "receipt.json"});
    if (!outcome.report) continue;
    require(finished(*outcome.report), "no rule throws");
    report.receipts.push_back(std::move(*outcome.report));
  }
  for (std::size_t format = 0; format < k_format_names.size(); ++format)
    render(report, {.format = static_cast<Format>(format)});
  require(parse_report(render(report, {.format = Format::json})).receipts.size() == report.receipts.size(),
          "a JSON report reads back");
}

engine::Auditor bounded_auditor(bool replay) {
  Settings settings = bounded_settings();
  settings.replay = replay;
  // Seals and signatures are read only under a key.
  settings.public_key_pem =
      "-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEAB8G58NF4m9IXGSpEXhC3wjw2cxv8VK97SpXCXsJDQQI=\n-----END "
      "PUBLIC KEY-----\n";
  return {std::move(settings), {}};
}

}  // namespace

void audit_target(std::string_view input) {
  static const engine::Auditor auditor = bounded_auditor(false);
  audit_bundle(auditor, input);
}

void replay_target(std::string_view input) {
  static const engine::Auditor auditor = bounded_auditor(true);
  audit_bundle(auditor, input);
}

}  // namespace benchaudit::fuzz
