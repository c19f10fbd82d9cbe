// The settings of one audit: benchaudit.toml with the flags applied over it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "benchaudit/status.h"

namespace benchaudit {

/// A number that users can change under `[thresholds]`. Defining one at namespace scope declares the setting.
class Threshold {
 public:
  Threshold(std::string_view name, double fallback, std::string_view meaning) noexcept;

  std::string_view name;  ///< In snake_case.
  double fallback;
  std::string_view meaning;

 private:
  friend std::span<const Threshold* const> all_thresholds();
  const Threshold* next_;
};

/// Sorted by name.
std::span<const Threshold* const> all_thresholds();

/// A project's own reference implementation, run only under `--allow-exec`.
struct ReferenceProgram {
  std::string name;
  std::vector<std::string> command;
  double timeout_seconds = 60;
};

struct Waiver {
  std::string rule;     ///< An id or a family.
  std::string path;     ///< A glob from the audit root; empty for every receipt.
  std::string pointer;  ///< Empty for the whole receipt.
  std::string reason;
  std::string expires;  ///< "YYYY-MM-DD", the last day on which it holds; or empty.
};

/// A `[[results]]` table: what holds for the receipts under one glob.
struct ResultSet {
  std::string path;
  std::optional<double> regression;  ///< In place of the threshold of that name.
  std::vector<std::string> sources;  ///< Globs of the code that they measure.
};

struct Settings {
  std::string root;  ///< The folder on disk that holds benchaudit.toml; empty if there is no such file.
  std::vector<std::string> select;
  std::vector<std::string> ignore;
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::vector<std::pair<std::string, Severity>> severities;  ///< By id or family; an id wins.
  std::vector<std::pair<const Threshold*, double>> thresholds;
  std::vector<std::string> rule_packs;  ///< From the settings file, relative to the root.
  std::string baseline;                 ///< From the settings file, relative to the root.
  std::vector<ReferenceProgram> programs;
  std::vector<Waiver> waivers;
  std::vector<std::pair<std::string, std::string>> words;  ///< Each with the known word that it is read as.
  std::vector<ResultSet> results;
  std::string public_key_pem;
  std::string device = "auto";  ///< Where formulas run: "auto", "cpu", or part of an OpenCL device's name.
  bool builtin_packs = true;
  bool replay = true;
  bool allow_exec = false;
  bool keep_claims = false;
  bool require_limitations = false;

  double operator[](const Threshold& threshold) const;
  /// Whether `select` and `ignore` leave the rule on. The more specific selector wins.
  bool enabled(std::string_view rule_id) const;
};

}  // namespace benchaudit
