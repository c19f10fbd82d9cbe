// The places where samples may be: lists of numbers and tables, indexed by the objects above them.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

#include "checks/stats/rows.h"

namespace benchaudit::stats {

struct Pool {
  Value container;
  const Table* table = nullptr;  ///< Null for a list of numbers.
  bool nested = false;           ///< Its rows were gathered from a list inside each row of `container`.
  std::string file;              ///< The neighbouring file that holds it, if it is not this one.
};

/// A list of numbers, or of lists of numbers, that its key does not rule out as samples. It may be empty.
bool is_number_list(const Receipt& receipt, Value value);
/// Appends the numbers of a cell or a list, however nested; nulls are passed over.
void append_numbers(Value value, std::vector<Value>& numbers);

class Pools {
 public:
  explicit Pools(const Receipt& receipt);

  /// The pools at or a few levels below `scope`. Of very many, only those on the way to which lies one of
  /// `keys`.
  std::vector<const Pool*> below(Value scope, const std::vector<KeyId>& keys) const;
  /// The pools of the files beside the receipt that are named as holding its raw rows.
  const std::vector<const Pool*>& in_neighbours();
  RowIndex& rows_of(const Table& table);

 private:
  void add_lists(Value container);
  void add_table(const Table& table, const std::string& file);
  void add(Pool pool);

  const Receipt& receipt_;
  std::deque<Pool> pools_;
  std::deque<Table> own_tables_;
  std::unordered_map<NodeId, std::vector<const Pool*>> by_scope_;
  std::unordered_map<std::uint64_t, std::vector<const Pool*>> by_scope_and_key_;
  std::unordered_map<const Table*, RowIndex> row_indexes_;
  std::vector<const Pool*> foreign_;
  bool neighbours_read_ = false;
};

}  // namespace benchaudit::stats
