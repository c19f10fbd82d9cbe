// The library's entry point.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "benchaudit/report.h"

namespace benchaudit {

/// Mirrors the flags of `benchaudit check`. What is left unset comes from `benchaudit.toml` in the audit
/// root.
struct Options {
  std::string root;
  std::vector<std::string> select;  ///< Rule ids or families.
  std::vector<std::string> ignore;
  std::vector<std::string> rule_packs;  ///< Files, or folders of `.toml` files.
  bool builtin_packs = true;
  bool replay = true;
  bool allow_exec = false;
  bool keep_claims = false;
  int jobs = 0;  ///< 0 uses every core.
  std::string changed_since;
  std::string revision;
  std::string baseline;
  bool use_baseline = true;  ///< False also sets aside a baseline named in the settings.
  std::string public_key;    ///< The path of a PEM file.
  std::optional<Shard> shard;
  /// Called with (files done, files in all), from any thread but never from two at once.
  std::function<void(std::size_t, std::size_t)> progress;
  std::string device = "auto";  ///< Where replay formulas run: "auto", "cpu", or part of a device's name.
};

/// Audits files, folders and archives; "-" is standard input. Throws `Error` if the audit cannot be made.
Report audit(const std::vector<std::string>& paths, const Options& options = {});

/// Audits one receipt held in memory. The files it names are unverifiable, and no settings file is read.
ReceiptReport audit_text(std::string text, const std::string& name, const Options& options = {});

/// Joins every shard of one audit into what the whole audit would have returned, or joins whole audits of
/// different receipts. Throws `Error` if a shard is missing, repeated or from another audit.
Report merge(std::vector<Report> parts);

/// Whether any finding is at least as severe as `threshold`.
bool fails(const Report& report, Severity threshold = Severity::error);

}  // namespace benchaudit
