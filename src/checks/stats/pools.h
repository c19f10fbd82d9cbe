// The places where samples may be: lists of numbers and tables, indexed by the objects above them.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

#include "checks/stats/lists.h"
#include "checks/stats/rows.h"

namespace benchaudit::stats {

struct Pool {
  Value container;
  const Table* table = nullptr;  ///< Null for a list of numbers.
  bool nested = false;           ///< Its rows were gathered from a list inside each row of `container`.
  std::string file;              ///< The neighbouring file that holds it, if it is not this one.
  bool has_own_summary =
      false;  ///< Its rows are the samples of a row such as `mean` among them, and of no other.
};

class Pools {
 public:
  explicit Pools(const Receipt& receipt);

  /// The pools at or a few levels below `scope`. Of very many, only those on the way to which lies one of
  /// `keys`.
  std::vector<const Pool*> below(Value scope, const std::vector<KeyId>& keys);
  /// The pools of the files beside the receipt that are named as holding its raw rows.
  const std::vector<const Pool*>& in_neighbours();
  RowIndex& rows_of(const Table& table);
  /// Null if `container` is no table.
  const Table* table_of(Value container) const;

 private:
  struct Scope {
    std::vector<const Pool*> all;
    std::vector<const Pool*> direct;
    std::unordered_map<KeyId, std::vector<const Pool*>> by_key;  ///< Filled only where there are very many.
  };

  const Scope& scope_of(Value object);
  void gather(Value object, int depth, std::vector<const Pool*>& found);
  void add_table(const Table& table, const std::string& file, std::vector<const Pool*>& found);

  const Receipt& receipt_;
  std::deque<Pool> pools_;
  std::deque<Table> own_tables_;
  std::unordered_map<NodeId, const Table*> tables_;
  std::unordered_map<NodeId, std::vector<const Pool*>> by_container_;
  std::unordered_map<NodeId, Scope> scopes_;
  std::unordered_map<const Table*, RowIndex> row_indexes_;
  std::vector<const Pool*> foreign_;
  bool neighbours_read_ = false;
};

}  // namespace benchaudit::stats
