// The fuzz targets. Each returns for any input, and aborts only on a defect.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "benchaudit/report.h"

namespace benchaudit::fuzz {

/// Every reader. The first line is the file's name, and the rest its bytes.
void read_target(std::string_view input);
/// The input as a selector, as benchaudit.toml and as a rule pack, which is then run.
void config_target(std::string_view input);
/// The input as a JSON report, as a baseline, as a patch and as an archive.
void stored_target(std::string_view input);
/// The whole audit of a bundle, in every report format. A line "-- name --" starts each file.
void audit_target(std::string_view input);
/// The same with replays, and so with replay blocks, kernels and .npy files.
void replay_target(std::string_view input);

inline void require(bool holds, const char* what) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "broken invariant: %s\n", what));
  std::abort();
}

/// Whether `attempt` throws `Error`, the one exception that bad input may cause.
bool refuses(const auto& attempt) {
  try {
    attempt();
    return false;
  } catch (const Error&) {
    return true;
  }
}

/// The engine turns an exception in a rule into a finding, which would hide it from a fuzzer.
inline bool finished(const ReceiptReport& report) {
  return std::none_of(report.findings.begin(), report.findings.end(),
                      [](const Finding& finding) { return finding.rule == "input/audit-failed"; });
}

}  // namespace benchaudit::fuzz
