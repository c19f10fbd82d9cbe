// The tables of a receipt, the numbers around them that may sum them up, and the rows that each is about.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "claims/receipt.h"

namespace benchaudit::count {

/// Calls `visit` with each complete table that an object holds, and with the numbers that pass `wanted` in
/// that object and in the summaries below it. Settings are left out.
void each_summarised_table(const Receipt& receipt, FunctionRef<bool(Value)> wanted,
                           FunctionRef<void(const Table&, const std::vector<Value>&)> visit);

/// Sorts the rows of a table by their labels: the strings that recur in a column.
class LabelledRows {
 public:
  struct Label {
    Value cell;  ///< The first that holds it.
    std::vector<std::uint32_t> rows;
  };
  struct Labels {
    const Column* column;
    std::vector<Label> labels;
  };

  explicit LabelledRows(const Table& table);

  const std::vector<Labels>& columns() const { return columns_; }
  /// The rows that `"easy": {...}` or `{"level": "easy", ...}` is about. Without such a label, all of them,
  /// and the cell is missing.
  const Label& group_of(Value summary) const;

 private:
  const Table& table_;
  Label all_;
  std::vector<Labels> columns_;
};

using Stems = std::vector<std::string_view>;

/// The subject of `name`, without the words that only say "of all the rows of `table`".
Stems telling_words(const Receipt& receipt, const Name& name, const Table& table);
/// Whether each of `words` has the stem of one of `first` or `second`.
bool all_among(const Stems& words, const Stems& first, const Stems& second = {});

}  // namespace benchaudit::count
