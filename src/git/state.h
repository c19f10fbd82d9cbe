// The commit that a work tree is at, for seals.
#pragma once

#include <string>

#include "source/source.h"

namespace benchaudit::git {

struct State {
  std::string commit;  ///< 40 hexadecimal digits.
  bool dirty = false;  ///< Some file of the work tree is edited, staged, deleted or untracked.
};

/// `left_out`, a path in the source, does not make the tree dirty. The failure is `missing` outside a
/// repository and before its first commit.
Result<State> state_of(const GitLocation& location, const std::string& left_out = {});

}  // namespace benchaudit::git
