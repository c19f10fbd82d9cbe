// How a row relates to the other rows of its table.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "checks/derived/reading.h"

namespace benchaudit::derived {

/// The rows that a group's claims may be measured against: those called the baseline or named in the claim's
/// key, or else those whose own claim is neutral, or else the first.
class BaselineRows {
 public:
  BaselineRows(const Receipt& receipt, const Claim& like) : receipt_(receipt), like_(like) {}

  /// Empty if `owner` is no row of a table.
  std::span<const Value> of(Value owner) { return table_of(owner).rows; }
  /// Whether the table has one baseline, and says so.
  bool is_labelled(Value owner);
  Value pick(Value owner, Anchor anchor);

 private:
  struct Found {
    std::vector<Value> rows;
    bool labelled = false;
  };
  const Found& table_of(Value owner);
  bool is_label(std::string_view text) const;
  /// `"threads": 1` for `speedup_vs_1_thread`.
  bool is_named_setting(Value field) const;

  const Receipt& receipt_;
  Claim like_;
  std::unordered_map<NodeId, Found> tables_;
};

/// Whether `row` is of another kind than `others`: they all agree on a setting, a flag, a count or the length
/// of a list, and it does not. Such a row may honestly follow another formula. `operands` are not compared.
bool stands_apart(Value row, std::span<const Value> others, std::span<const Value> operands);

/// Whether the row is labelled as a total or an average of the other rows.
bool sums_up_rows(const Receipt& receipt, Value row);

/// Whether the receipt says that the case which holds `value` failed.
class FailedRows {
 public:
  explicit FailedRows(const Receipt& receipt);
  bool hold(Value value) const;

 private:
  std::vector<NodeId> rows_;
};

}  // namespace benchaudit::derived
