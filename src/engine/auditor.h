// Audits files under one root's settings and packs.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "benchaudit/audit.h"
#include "checks/change/change.h"
#include "claims/receipt.h"
#include "packs/pack_set.h"

namespace benchaudit::engine {

struct Target {
  SourcePtr source;
  std::string path;
  bool named = false;    ///< Given by the user, so audited even if it does not look like a receipt.
  SourcePtr merge_base;  ///< Under `--changed`: the tree to compare the receipt with.
  std::shared_ptr<const change::Context> context;  ///< Under `--changed`, if there is more to know of it.
};

struct Outcome {
  std::optional<ReceiptReport> report;  ///< Empty if the file is no receipt.
  bool skipped = false;                 ///< It holds data, but no receipt.
  std::string replay_hardware;
};

/// Safe to use from many threads.
class Auditor {
 public:
  Auditor(Settings settings, const std::vector<packs::PackFile>& user_packs);

  /// `inspect` sees the receipt after every check has run.
  Outcome audit(const Target& target, const std::function<void(Receipt&)>& inspect = {}) const;

  const Settings& settings() const { return settings_; }
  /// Built-in and pack rules, sorted by id.
  std::vector<const Rule*> rules() const;

 private:
  std::optional<ReceiptChange> compare_with_base(Receipt& receipt, const Target& target) const;

  Settings settings_;
  packs::PackSet packs_;
};

}  // namespace benchaudit::engine
