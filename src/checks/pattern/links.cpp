#include "checks/pattern/links.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <functional>
#include <map>

namespace benchaudit::pattern {
namespace {

constexpr std::size_t k_link_probes = 4;
constexpr std::size_t k_most_seeded_grids = 32;
constexpr std::size_t k_most_links = 64;
constexpr std::size_t k_most_alike_seeds = 8;
constexpr std::size_t k_ambiguous = static_cast<std::size_t>(-1);

/// A value of a probe row, to be looked for in the other tables.
struct Seed {
  std::uint64_t hash;
  std::size_t grid, column, probe;
  Value cell;
};

/// Columns are numbered as in the table; the one after the last is the row's key.
const Column* column_at(const Table& table, std::size_t index) {
  return index < table.columns.size() ? &table.columns[index] : nullptr;
}

Value cell_at(const Table& table, const Column* column, std::size_t row) {
  return column != nullptr ? table.cell(*column, row) : table.rows[row];
}

/// 0 for a cell that is neither a number nor a label.
std::uint64_t hash_at(const Table& table, const Column* column, std::size_t row) {
  const Value cell = cell_at(table, column, row);
  if (cell.is_number()) return std::bit_cast<std::uint64_t>(cell.number()) * 0x9E3779B97F4A7C15;
  const std::string_view label = label_at(table, column, row);
  return label.empty() ? 0 : std::hash<std::string_view>()(label);
}

std::size_t probe_row(const Grid& grid, std::size_t probe) {
  return grid.screened[probe * grid.screened.size() / k_link_probes];
}

void add_seeds(const Grid& grid, std::size_t index, std::vector<Seed>& seeds) {
  const Table& table = grid.pool.table;
  for (std::size_t c = 0; c <= table.columns.size(); ++c) {
    const Column* column = column_at(table, c);
    const std::size_t first = seeds.size();
    for (std::size_t probe = 0; probe < k_link_probes; ++probe) {
      const Value cell = cell_at(table, column, probe_row(grid, probe));
      const std::uint64_t hash = hash_at(table, column, probe_row(grid, probe));
      const bool repeated = std::any_of(seeds.begin() + static_cast<std::ptrdiff_t>(first), seeds.end(),
                                        [&](const Seed& seed) { return seed.hash == hash; });
      if (hash != 0 && !repeated && (!cell.is_number() || is_irregular(cell)))
        seeds.push_back({hash, index, c, probe, cell});
    }
    if (seeds.size() < first + 3) seeds.resize(first);
  }
}

class Matcher {
 public:
  explicit Matcher(std::vector<Seed> seeds) : seeds_(std::move(seeds)) {
    std::stable_sort(seeds_.begin(), seeds_.end(),
                     [](const Seed& a, const Seed& b) { return a.hash < b.hash; });
    for (const Seed& seed : seeds_) filter_.set(seed.hash >> k_filter_shift);
  }

  /// By (seed's grid, scanned grid, seed's column, scanned column): the row that matches each probe, plus
  /// one.
  std::map<std::array<std::size_t, 4>, std::array<std::size_t, k_link_probes>> matches;

  void scan(const Grid& grid, std::size_t index) {
    const Table& table = grid.pool.table;
    const auto is_sought = [&](bool number) {
      return std::any_of(seeds_.begin(), seeds_.end(), [&](const Seed& seed) {
        return seed.grid != index && seed.cell.is_number() == number;
      });
    };
    const bool numbers = is_sought(true);
    const bool labels = is_sought(false);
    for (std::size_t c = 0; c <= table.columns.size(); ++c) {
      const Column* column = column_at(table, c);
      const Kind kind = column != nullptr ? column->kind : Kind::string;
      if (!(kind == Kind::number && numbers) && !(kind == Kind::string && labels)) continue;
      // A column that keeps matching holds categories, not keys.
      std::size_t hits = 0;
      for (std::size_t row = 0; row < table.rows.size() && hits < 256; ++row) {
        const std::uint64_t hash = hash_at(table, column, row);
        if (filter_[hash >> k_filter_shift]) hits += note(hash, index, c, row, cell_at(table, column, row));
      }
    }
  }

 private:
  static constexpr unsigned k_filter_shift = 50;

  std::size_t note(std::uint64_t hash, std::size_t grid, std::size_t column, std::size_t row, Value cell) {
    auto seed = std::lower_bound(seeds_.begin(), seeds_.end(), hash,
                                 [](const Seed& s, std::uint64_t h) { return s.hash < h; });
    std::size_t alike = 0;
    for (; seed != seeds_.end() && seed->hash == hash && alike < k_most_alike_seeds; ++seed, ++alike) {
      if (seed->grid == grid || seed->cell == cell) continue;
      std::size_t& match = matches[{seed->grid, grid, seed->column, column}][seed->probe];
      match = match == 0 ? row + 1 : k_ambiguous;
    }
    return alike;
  }

  std::vector<Seed> seeds_;
  std::bitset<std::size_t{1} << (64 - k_filter_shift)> filter_;
};

bool is_inside(Value inner, Value outer) {
  while (inner && inner != outer) inner = inner.parent();
  return static_cast<bool>(inner);
}

}  // namespace

std::string_view label_at(const Table& table, const Column* column, std::size_t row) {
  if (column == nullptr) return table.rows[row].key();
  const Value cell = table.cell(*column, row);
  return cell.is_string() ? cell.text() : std::string_view();
}

std::vector<Link> find_links(const std::vector<Grid>& grids) {
  std::vector<Seed> seeds;
  for (std::size_t i = 0, seeded = 0; i < grids.size() && seeded < k_most_seeded_grids; ++i) {
    if (!grids[i].has_work()) continue;
    add_seeds(grids[i], i, seeds);
    ++seeded;
  }
  if (seeds.empty()) return {};
  Matcher matcher(std::move(seeds));
  for (std::size_t i = 0; i < grids.size(); ++i) matcher.scan(grids[i], i);
  std::vector<Link> links;
  for (const auto& [ends, rows] : matcher.matches) {
    Link link{ends[0], ends[1]};
    for (std::size_t probe = 0; probe < k_link_probes; ++probe) {
      if (rows[probe] == 0 || rows[probe] == k_ambiguous) continue;
      const std::size_t own = probe_row(grids[link.from], probe);
      const Value a = grids[link.from].pool.table.rows[own];
      const Value b = grids[link.to].pool.table.rows[rows[probe] - 1];
      if (!is_inside(a, b) && !is_inside(b, a)) link.rows.emplace_back(own, rows[probe] - 1);
    }
    if (link.rows.size() >= 3 && links.size() < k_most_links &&
        std::find(links.begin(), links.end(), link) == links.end())
      links.push_back(std::move(link));
  }
  const auto place = [&](const Link& link) {
    return std::pair(grids[link.from].pool.table.rows.front().offset(), link.rows.size());
  };
  std::stable_sort(links.begin(), links.end(),
                   [&](const Link& a, const Link& b) { return place(a) > place(b); });
  return links;
}

}  // namespace benchaudit::pattern
