#include "checks/stats/pools.h"

#include <algorithm>
#include <utility>

#include "checks/stats/neighbours.h"
#include "checks/stats/words.h"

namespace benchaudit::stats {
namespace {

constexpr int k_deepest_pool = 5;
constexpr std::size_t k_most_pools = 48;

}  // namespace

Pools::Pools(const Receipt& receipt) : receipt_(receipt) {
  for (const Table& table : receipt.tables()) tables_.emplace(table.container.id(), &table);
}

const Table* Pools::table_of(Value container) const {
  const auto found = tables_.find(container.id());
  return found != tables_.end() ? found->second : nullptr;
}

void Pools::add_table(const Table& table, const std::string& file, std::vector<const Pool*>& found) {
  const auto is_summary_row = [&](Value row) {
    const Name& key = receipt_.name(row);
    return key.subject.empty() && (key.statistic == Statistic::mean || key.statistic == Statistic::median ||
                                   key.statistic == Statistic::geometric_mean);
  };
  // The entries of `"mean": {...}` are results, and the samples of nothing.
  if (table.container.is_object() && is_summary_row(table.container)) return;
  if (table.container.is_object() && std::any_of(table.rows.begin(), table.rows.end(), is_summary_row)) {
    std::vector<Value> rows = table.rows;
    std::erase_if(rows, [&](Value row) { return receipt_.name(row).statistic != Statistic::none; });
    if (rows.size() < 2) return;
    const Table& cases = own_tables_.emplace_back(make_table({}, std::move(rows)));
    found.push_back(&pools_.emplace_back(Pool{table.container, &cases, false, file, true}));
    return;
  }
  found.push_back(&pools_.emplace_back(Pool{table.container, &table, false, file}));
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
    if (rows.empty()) continue;
    const Table& nested = own_tables_.emplace_back(make_table({}, std::move(rows)));
    found.push_back(&pools_.emplace_back(Pool{table.container, &nested, true, file}));
  }
}

/// Inside a list, a pool belongs to its row. Summaries outside reach it as a column of that list.
void Pools::gather(Value object, int depth, std::vector<const Pool*>& found) {
  for (const Value child : object) {
    if (!child.is_container()) continue;
    const Table* table = table_of(child);
    if (table != nullptr || (child.size() > 0 && is_number_list(receipt_, child)) ||
        is_number_map(receipt_, child)) {
      const auto [own, added] = by_container_.try_emplace(child.id());
      if (added && table != nullptr) add_table(*table, {}, own->second);
      if (added && table == nullptr) own->second.push_back(&pools_.emplace_back(Pool{child}));
      found.insert(found.end(), own->second.begin(), own->second.end());
    }
    if (child.is_object() && depth < k_deepest_pool) gather(child, depth + 1, found);
  }
}

const Pools::Scope& Pools::scope_of(Value object) {
  const auto [entry, added] = scopes_.try_emplace(object.id());
  Scope& scope = entry->second;
  if (!added) return scope;
  gather(object, 1, scope.all);
  if (scope.all.size() <= k_most_pools) return scope;
  for (const Pool* pool : scope.all) {
    if (pool->container.parent() == object && scope.direct.size() < k_most_pools)
      scope.direct.push_back(pool);
    for (Value step = pool->container; step != object; step = step.parent())
      scope.by_key[step.key_id()].push_back(pool);
  }
  return scope;
}

std::vector<const Pool*> Pools::below(Value object, const std::vector<KeyId>& keys) {
  if (!object.is_object()) return {};
  const Scope& scope = scope_of(object);
  if (scope.by_key.empty()) return scope.all;
  std::vector<const Pool*> chosen;
  for (const KeyId key : keys) {
    const auto named = scope.by_key.find(key);
    if (named != scope.by_key.end() && named->second.size() <= k_most_pools)
      chosen.insert(chosen.end(), named->second.begin(), named->second.end());
  }
  chosen.insert(chosen.end(), scope.direct.begin(), scope.direct.end());
  chosen.resize(std::min(chosen.size(), k_most_pools));
  return chosen;
}

const std::vector<const Pool*>& Pools::in_neighbours() {
  if (std::exchange(neighbours_read_, true)) return foreign_;
  for (const std::string& file : raw_files_beside(receipt_)) {
    const auto document = receipt_.neighbour(file);
    if (!document) continue;
    const Value root = (*document)->root();
    const auto offer_list = [&](Value list) {
      if (list.size() > 0 && is_number_list(receipt_, list))
        foreign_.push_back(&pools_.emplace_back(Pool{list, nullptr, false, file}));
    };
    offer_list(root);
    for (std::size_t i = 0; root.is_object() && i < std::min(root.size(), k_most_pools); ++i)
      offer_list(root.at(i));
    for (Table& table : find_tables(**document)) {
      const bool at_top = table.container == root || table.container.parent() == root;
      if (at_top && foreign_.size() < k_most_pools)
        add_table(own_tables_.emplace_back(std::move(table)), file, foreign_);
    }
  }
  return foreign_;
}

RowIndex& Pools::rows_of(const Table& table) {
  return row_indexes_.try_emplace(&table, receipt_, table).first->second;
}

}  // namespace benchaudit::stats
