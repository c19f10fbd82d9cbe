#include "checks/pattern/identity.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checks/derived/evaluator.h"
#include "checks/pattern/grid.h"
#include "util/text.h"

namespace benchaudit::pattern {
namespace {

/// Groups multiply the candidates, and so must be larger than a table need be.
constexpr std::size_t k_least_group = 12;
constexpr std::size_t k_most_categories = 8;

using Groups = std::vector<std::pair<std::string, std::vector<std::uint32_t>>>;

std::vector<std::uint32_t> row_range(std::size_t first, std::size_t end) {
  std::vector<std::uint32_t> rows(end - first);
  std::iota(rows.begin(), rows.end(), static_cast<std::uint32_t>(first));
  return rows;
}

Groups by_table(const Pool& pool) {
  Groups groups;
  for (std::size_t i = 0; i < pool.starts.size(); ++i) {
    const std::size_t first = pool.starts[i];
    const std::size_t end = i + 1 < pool.starts.size() ? pool.starts[i + 1] : pool.table.rows.size();
    if (end - first >= k_least_group)
      groups.emplace_back("of " + clip(pool.table.rows[first].parent().pointer(), 80), row_range(first, end));
  }
  return groups;
}

/// By the first column of a few repeated labels.
Groups by_category(const Table& table) {
  for (const Column& column : table.columns) {
    if (column.kind != Kind::string || table.rows.size() < 2 * k_least_group) continue;
    Groups groups;
    for (std::uint32_t row = 0; row < table.rows.size() && groups.size() <= k_most_categories; ++row) {
      const std::string_view label = table.cell(column, row).text();
      auto group =
          std::find_if(groups.begin(), groups.end(), [&](const auto& known) { return known.first == label; });
      if (group == groups.end()) group = groups.insert(group, {std::string(label), {}});
      group->second.push_back(row);
    }
    if (groups.size() < 2 || groups.size() > k_most_categories) continue;
    std::erase_if(groups, [](const auto& group) { return group.second.size() < k_least_group; });
    for (auto& [words, rows] : groups)
      words = fmt::format("where {} is \"{}\"", clip(table.label(column), 80), clip(words, 40));
    return groups;
  }
  return {};
}

/// Looks for products and quotients whose factor is constant only within a group, such as a batch size.
void search_groups(const Grid& whole) {
  const auto wants_formula = [](const Field& field) {
    return field.open && !field.explained && !field.whole;
  };
  if (std::none_of(whole.fields.begin(), whole.fields.end(), wants_formula)) return;
  for (auto& [words, rows] :
       whole.pool.starts.size() > 1 ? by_table(whole.pool) : by_category(whole.pool.table)) {
    Grid grid(whole.search, whole.pool, std::move(rows), std::move(words));
    // A field that is part of a formula of the whole table would only give that formula again.
    std::erase_if(grid.fields, [&](const Field& field) {
      return std::any_of(whole.fields.begin(), whole.fields.end(), [&](const Field& same) {
        return same.column == field.column && (same.explained || same.recomputed);
      });
    });
    find_formulas(grid);
  }
}

}  // namespace

void find_identities(Search& search, const std::vector<Pool>& pools) {
  std::vector<Grid> grids;
  grids.reserve(pools.size());
  for (const Pool& pool : pools) {
    Grid& grid = grids.emplace_back(search, pool, row_range(0, pool.table.rows.size()));
    if (!grid.has_work()) continue;
    find_list_statistics(grid);
    find_formulas(grid);
    find_brackets(grid);
  }
  find_joins(grids);
  for (Grid& grid : grids) {
    find_flags(grid);
    search_groups(grid);
  }
}

std::string spell(const Identity& identity, const std::string& a, const std::string& b,
                  const std::string& c) {
  switch (identity.shape) {
    case Identity::Shape::formula:
      return identity.formula.text(b, c, identity.exact_factor ? 15 : 6);
    case Identity::Shape::bracket:
      return fmt::format("{} <= {} <= {}", b, a, c);
    case Identity::Shape::list:
      return fmt::format(
          "{}({})",
          identity.statistic == Statistic::none ? "length" : derived::statistic_name(identity.statistic), b);
    case Identity::Shape::flag:
      return fmt::format("({})", clip(identity.relation, 200));
    case Identity::Shape::join:
      break;
  }
  return b;
}

}  // namespace benchaudit::pattern
