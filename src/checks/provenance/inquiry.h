// What the rules that consult a repository share about one receipt.
#pragma once

#include <span>
#include <vector>

#include "checks/provenance/nearest.h"
#include "checks/provenance/place.h"
#include "checks/provenance/tree_state.h"

namespace benchaudit::provenance {

class Inquiry {
 public:
  /// The commits have been looked up in `place`.
  Inquiry(Receipt& receipt, const Place& place, const std::vector<RecordedCommit>& commits,
          const std::vector<TreeFlag>& flags);

  Receipt& receipt;
  const Place& place;
  const std::vector<RecordedCommit>& commits;

  /// The recorded commits of this project that are closest to the pin, whether the repository has them or
  /// not.
  std::span<const RecordedCommit* const> commits_near(const Pin& pin) const {
    return nearest_commits_.to(pin.claim);
  }
  /// The first few distinct commits that the repository has.
  const std::vector<const RecordedCommit*>& found_commits() const { return found_; }
  /// The flag that declares the commit's tree clean; missing if there is none, or if another disagrees.
  Value clean_flag(const RecordedCommit& commit) const;

  /// Runs one question. If the repository cannot answer it, reports that at `about`.
  void ask(Value about, FunctionRef<void()> question) const;

 private:
  std::vector<RecordedCommit> own_;
  std::vector<const RecordedCommit*> found_;
  Nearest<RecordedCommit> nearest_commits_;
  Nearest<TreeFlag> nearest_flags_;
};

/// The rule of a digest claim, wherever it is settled.
const Rule& digest_rule();
/// Whether the pin is of something that the run used, as opposed to something that it wrote.
bool is_input(const Receipt& receipt, const Pin& pin);

void report_unreadable_history(Receipt& receipt, Value about, const UnreadableHistory& why);
/// Notes that `question` cannot be answered in a shallow clone.
void report_shallow(Receipt& receipt, Value about, std::string_view question);

}  // namespace benchaudit::provenance
