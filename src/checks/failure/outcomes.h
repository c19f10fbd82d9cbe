// How each case of a receipt ended, read from statuses, flags, exit codes, error texts and failure lists.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "claims/node_index.h"
#include "claims/receipt.h"

namespace benchaudit::failure {

/// Where a record's fields disagree, the later ending wins.
enum class Ending { unknown, succeeded, skipped, errored, failed, timed_out };

constexpr bool is_failure(Ending ending) {
  return ending >= Ending::errored;
}

/// What one record says of itself.
struct Outcome {
  Value record;
  Value field;  ///< The member that says so.
  Ending ending = Ending::unknown;
  bool disputed = false;  ///< Another member says that it succeeded.
};

/// A key that counts or lists the cases with one ending, as "n_failed" and "skipped_cases" do.
struct Tally {
  Ending ending = Ending::unknown;
  bool plain = false;  ///< It has no word that could narrow what it covers, as "cache" would.
  std::string noun;    ///< What it counts, in the singular; empty if it does not say.
};

struct FailureList {
  Value list;
  Tally tally;
  std::vector<Value> entries;
};

class Outcomes {
 public:
  explicit Outcomes(const Receipt& receipt);

  /// Its ending is unknown if the record does not say.
  const Outcome& of(Value record) const;
  /// In source order.
  const std::vector<Outcome>& all() const { return outcomes_; }
  /// Of failed and of skipped cases, empty lists included.
  const std::vector<FailureList>& lists() const { return lists_; }
  /// Null unless `value` is one of `lists`.
  const FailureList* list_at(Value value) const;
  /// Lists of exit codes, one for each run.
  const std::vector<Value>& exit_code_lists() const { return exit_code_lists_; }

 private:
  void enter(const Receipt& receipt, Value field, Ending ending);

  std::vector<Outcome> outcomes_;
  NodeIndex outcome_index_;
  std::vector<FailureList> lists_;
  std::unordered_map<NodeId, std::size_t> list_index_;
  std::vector<Value> exit_code_lists_;
};

/// The kind of ending that a key or a status speaks of.
Ending ending_named(const Name& name);
Tally tally_of(const Receipt& receipt, const Name& key);
/// Whether the value describes settings, expectations or an earlier run.
bool is_setting(const Receipt& receipt, Value value);
/// Whether the record is a gate or check, or one of a list of them.
bool is_gate(const Receipt& receipt, Value record);
/// Whether an entry of a list of exit codes is that of a failed run.
bool is_failing_code(Value code);

}  // namespace benchaudit::failure
