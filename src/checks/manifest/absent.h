// The verdict on pinned files that are nowhere to be found.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "checks/manifest/reference.h"

namespace benchaudit::manifest {

/// What the absence of each file shows. A receipt also pins what was never meant to be kept.
class Absences {
 public:
  /// The author of a receipt that `is_changed` still has its files.
  Absences(Receipt& receipt, Origin origin, bool is_changed);

  /// Whether the file's absence refutes the manifest.
  bool must_be_here(const Pin& pin) const;
  /// Whether it is code of this project, as opposed to a tool's or a dependency's.
  bool is_own_source(const Pin& pin) const;
  void add(const Pin& pin);
  /// One finding for each severity.
  void report();

 private:
  bool is_lost_evidence(const Pin& pin) const;
  void report(const std::vector<const Pin*>& pins, Severity severity);

  Receipt& receipt_;
  Origin origin_;
  bool is_changed_;
  bool others_are_here_ = false;
  bool is_excerpt_ = false;                   ///< Most of the list was never meant to be committed.
  std::unordered_set<NodeId> kept_sections_;  ///< Those with an artifact that is here, or is called output.
  std::unordered_map<NodeId, int> absent_balance_;  ///< By section; above 0 if most of its files are absent.
  std::vector<const Pin*> required_, lost_, never_kept_;
};

}  // namespace benchaudit::manifest
