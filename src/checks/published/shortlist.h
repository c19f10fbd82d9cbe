// Of the files that a page leads to, the few on which it is worth trying a table.
#pragma once

#include <span>
#include <vector>

#include "checks/published/binding.h"

namespace benchaudit::published {

/// The numbers of a table that are still open.
class SoughtNumbers {
 public:
  SoughtNumbers(const Table& table, const Bindings& bindings);
  /// By number of the table, the bits for or against a file that has those phases.
  std::vector<float> weights_in(std::span<const Phase> sorted) const;
  /// Whether a file had the digits of a line, or of a wrong number, and has them no more.
  bool are_lost(std::span<const Phase> before, std::span<const Phase> after) const;

 private:
  const Table& table_;
  const Bindings& bindings_;
  std::vector<std::pair<std::size_t, Digits>> sought_;
};

/// Those that have the table's labels and its open numbers, those that are named after a row, and the first
/// that have its labels alone. `files` has the most promising first.
Files shortlist(const Receipt& page, const Table& table, const Bindings& bindings, const Files& files,
                Anchor anchor);

}  // namespace benchaudit::published
