// The `change` rules: a receipt against what the base had.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benchaudit/change.h"
#include "claims/receipt.h"

namespace benchaudit::change {

/// What only the whole of a change shows about one receipt.
struct Context {
  std::string former_path;  ///< Set if the change renames it.
  bool is_deleted = false;
  std::vector<std::string> edited_sources;   ///< Changed files that a `[[results]]` table ties it to.
  std::vector<std::string> edited_programs;  ///< The reference programs whose command or files have changed.
};

/// The file of the base that a receipt is compared with.
struct Ancestor {
  std::string path;  ///< Empty if there is none.
  Descent descent = Descent::added;
  /// False for a like file whose name differs in more than a date: it may measure something else.
  bool is_same_benchmark = true;
};

Ancestor find_ancestor(const Receipt& receipt, const Source& merge_base, const Context& context);

/// Both have been through every other check; `before` is null without an ancestor. Returns nothing if the
/// results are as they were.
std::optional<ReceiptChange> compare(Receipt& receipt, Receipt* before, const Ancestor& ancestor,
                                     const Context& context);

/// Replaces the claims and findings of a receipt of the base by what there is to say of its deletion, if
/// anything.
std::optional<ReceiptChange> check_deletion(Receipt& deleted);

}  // namespace benchaudit::change
