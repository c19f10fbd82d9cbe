#include "checks/stats/pools.h"

#include <algorithm>

#include "checks/stats/neighbours.h"
#include "checks/stats/words.h"

namespace benchaudit::stats {
namespace {

constexpr int k_deepest_pool = 4;
constexpr std::size_t k_most_pools = 48;

bool holds_only_numbers(Value list, int depth) {
  for (const Value item : list) {
    if (item.is_array() ? depth == 0 || !holds_only_numbers(item, depth - 1)
                        : !item.is_number() && !item.is_null())
      return false;
  }
  return true;
}

std::uint64_t scope_and_key(Value scope, KeyId key) {
  return (std::uint64_t{scope.id()} << 32U) | key;
}

}  // namespace

bool is_number_list(const Receipt& receipt, Value value) {
  return value.is_array() && !receipt.name(value).has(k_not_sample_words) && holds_only_numbers(value, 1);
}

void append_numbers(Value value, std::vector<Value>& numbers) {
  if (value.is_number()) numbers.push_back(value);
  if (!value.is_array()) return;
  for (const Value item : value) append_numbers(item, numbers);
}

Pools::Pools(const Receipt& receipt) : receipt_(receipt) {
  add_lists(receipt.root());
  for (const Table& table : receipt.tables()) add_table(table, {});
}

void Pools::add_lists(Value container) {
  for (const Value child : container) {
    if (container.is_object() && is_number_list(receipt_, child)) {
      if (child.size() > 0) add({child});
    } else if (child.is_container()) {
      add_lists(child);
    }
  }
}

void Pools::add_table(const Table& table, const std::string& file) {
  add({table.container, &table, false, file});
  if (table.rows.size() < 2) return;
  for (const Column& column : table.columns) {
    if (column.kind != Kind::array) continue;
    std::vector<Value> rows;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const Value cell = table.cell(column, row);
      if (!cell.at(0).is_object()) continue;
      for (const Value inner : cell) {
        if (inner.is_object()) rows.push_back(inner);
      }
    }
    if (!rows.empty())
      add({table.container, &own_tables_.emplace_back(make_table({}, std::move(rows))), true, file});
  }
}

void Pools::add(Pool pool) {
  const Pool* stored = &pools_.emplace_back(std::move(pool));
  if (!stored->file.empty()) {
    if (foreign_.size() < k_most_pools) foreign_.push_back(stored);
    return;
  }
  std::vector<KeyId> keys;
  // Inside a list, a pool belongs to its row. Summaries outside reach it as a column of that list.
  for (Value step = stored->container; keys.size() < k_deepest_pool && step.parent().is_object();
       step = step.parent()) {
    keys.push_back(step.key_id());
    by_scope_[step.parent().id()].push_back(stored);
    for (const KeyId key : keys) {
      std::vector<const Pool*>& named = by_scope_and_key_[scope_and_key(step.parent(), key)];
      if (named.size() <= k_most_pools) named.push_back(stored);
    }
  }
}

std::vector<const Pool*> Pools::below(Value scope, const std::vector<KeyId>& keys) const {
  const auto all = by_scope_.find(scope.id());
  if (all == by_scope_.end()) return {};
  if (all->second.size() <= k_most_pools) return all->second;
  std::vector<const Pool*> chosen;
  const auto choose = [&](const Pool* pool) {
    if (chosen.size() < k_most_pools && std::find(chosen.begin(), chosen.end(), pool) == chosen.end())
      chosen.push_back(pool);
  };
  for (const KeyId key : keys) {
    const auto named = by_scope_and_key_.find(scope_and_key(scope, key));
    if (named != by_scope_and_key_.end() && named->second.size() <= k_most_pools)
      std::for_each(named->second.begin(), named->second.end(), choose);
  }
  for (std::size_t i = 0; i < std::min(scope.size(), k_most_pools); ++i) {
    const auto named = by_scope_and_key_.find(scope_and_key(scope, scope.at(i).key_id()));
    if (named == by_scope_and_key_.end()) continue;
    for (const Pool* pool : named->second) {
      if (pool->container == scope.at(i)) choose(pool);
    }
  }
  return chosen;
}

const std::vector<const Pool*>& Pools::in_neighbours() {
  if (std::exchange(neighbours_read_, true)) return foreign_;
  for (const std::string& file : raw_files_beside(receipt_)) {
    const auto document = receipt_.neighbour(file);
    if (!document) continue;
    const Value root = (*document)->root();
    for (const Value child : root) {
      if (root.is_object() && child.size() > 0 && is_number_list(receipt_, child))
        add({child, nullptr, false, file});
    }
    if (root.size() > 0 && is_number_list(receipt_, root)) add({root, nullptr, false, file});
    for (Table& table : find_tables(**document)) {
      if (table.container == root || table.container.parent() == root)
        add_table(own_tables_.emplace_back(std::move(table)), file);
    }
  }
  return foreign_;
}

RowIndex& Pools::rows_of(const Table& table) {
  return row_indexes_.try_emplace(&table, receipt_, table).first->second;
}

}  // namespace benchaudit::stats
