// Values with no like rows, whose names do not settle a formula, but which just miss one.
#pragma once

#include <deque>
#include <set>

#include "checks/derived/group.h"

namespace benchaudit::derived {

/// A near miss counts if a cousin vouches for the formula: where `reads_per_s` is `reads / elapsed_s`,
/// `writes_per_s` is held to `writes / elapsed_s`. A share needs none, nor does a speedup or a change with
/// few possible arms.
class NearMisses {
 public:
  /// Takes a group once it has been judged.
  void add(const Receipt& receipt, Group group);
  void judge(Receipt& receipt, Evaluator& evaluator, const FailedRows& failed);

 private:
  struct Miss;

  bool is_believable(const Group& group, const Claim& claim, const Miss& miss) const;
  std::optional<Miss> nearest_miss(Evaluator& evaluator, Group& group, const Claim& claim) const;

  std::set<std::tuple<NodeId, Role, Form>> confirmed_;
  std::deque<Group> open_;
};

}  // namespace benchaudit::derived
