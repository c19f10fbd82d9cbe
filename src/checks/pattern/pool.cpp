#include "checks/pattern/pool.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "checks/derived/role.h"

namespace benchaudit::pattern {
namespace {

using derived::mixed;

/// Tables pool if they lie at the same place, rows of outer tables aside, and start with the same fields.
class Gatherer {
 public:
  struct Rows {
    Value container;
    std::vector<Value> rows;
    std::vector<std::size_t> starts;
    int depth = 0;
  };
  std::vector<Rows> found;
  std::size_t least_rows = 0;

  void visit(Value container, std::uint64_t place, int depth) {
    const bool tabular = is_table(container);
    if (tabular) gather(container, place, depth);
    for (const Value child : container) {
      // Lists too short to show a pattern alone, such as one for each size, pool whatever their keys.
      const bool keyless = tabular || (child.is_array() && child.size() < least_rows);
      if (may_hold_rows(child)) visit(child, mixed(place, keyless ? k_no_key : child.key_id()), depth + 1);
    }
  }

 private:
  /// Most containers are lists of samples and flat records.
  static bool may_hold_rows(Value value) {
    if (value.is_array()) return value.at(0).is_container() || is_table(value);
    for (const Value field : value) {
      if (field.is_object() || field.at(0).is_container()) return true;
    }
    return false;
  }

  void gather(Value container, std::uint64_t place, int depth) {
    Rows* pool = nullptr;
    for (const Value row : container) {
      if (!row.is_object()) continue;
      if (pool == nullptr) {
        for (const Value field : row) place = mixed(place, field.key_id());
        const auto [entry, added] = by_place_.try_emplace(place, found.size());
        if (added) found.push_back({.container = container, .depth = depth});
        pool = &found[entry->second];
        pool->starts.push_back(pool->rows.size());
      }
      pool->rows.push_back(row);
    }
  }

  std::unordered_map<std::uint64_t, std::size_t> by_place_;
};

/// A manifest of digests may have a million rows, and no arithmetic.
bool holds_numbers(Value value, int depth) {
  if (!value.is_object() || depth == 0) return value.is_number();
  for (const Value field : value) {
    if (holds_numbers(field, depth - 1)) return true;
  }
  return false;
}

}  // namespace

std::vector<Pool> find_pools(const Receipt& receipt, std::size_t least_rows) {
  Gatherer gatherer;
  gatherer.least_rows = least_rows;
  gatherer.visit(receipt.root(), 0, 0);
  std::erase_if(gatherer.found, [&](const Gatherer::Rows& pool) {
    const auto numeric = [&](std::size_t row) { return holds_numbers(pool.rows[row], 4); };
    return pool.rows.size() < least_rows ||
           !(numeric(0) || numeric(pool.rows.size() / 2) || numeric(pool.rows.size() - 1));
  });
  std::stable_sort(gatherer.found.begin(), gatherer.found.end(),
                   [](const auto& a, const auto& b) { return a.depth > b.depth; });
  std::vector<Pool> pools;
  pools.reserve(gatherer.found.size());
  if (gatherer.found.empty()) return pools;
  // Earlier checks have sorted each single table into columns already.
  std::unordered_map<NodeId, const Table*> sorted;
  for (const Table& table : receipt.tables()) {
    if (table.rows.size() >= least_rows) sorted.emplace(table.container.id(), &table);
  }
  for (Gatherer::Rows& pool : gatherer.found) {
    const Value container = pool.starts.size() == 1 ? pool.container : Value();
    const auto known = sorted.find(container.id());
    pools.push_back(
        {container && known != sorted.end() ? *known->second : make_table(container, std::move(pool.rows)),
         std::move(pool.starts)});
  }
  return pools;
}

std::vector<std::size_t> spread(std::size_t count, std::size_t most) {
  most = std::min(most, count);
  std::vector<std::size_t> positions(most);
  for (std::size_t i = 0; i < most; ++i) {
    const std::size_t first = i * count / most;
    positions[i] = first + (mixed(count, i + 1) >> 33U) % ((i + 1) * count / most - first);
  }
  return positions;
}

}  // namespace benchaudit::pattern
