// Finds the fields that repeat a value from the row with the same key in another table.
#include <algorithm>
#include <cmath>
#include <functional>
#include <unordered_map>
#include <utility>

#include "checks/derived/role.h"
#include "checks/pattern/links.h"
#include "checks/pattern/tally.h"

namespace benchaudit::pattern {
namespace {

constexpr std::size_t k_most_key_columns = 12;

std::uint64_t key_part(const Table& table, const Column* column, std::size_t row) {
  const Value cell = column != nullptr ? table.cell(*column, row) : Value();
  if (cell.is_number() || cell.is_boolean())
    return std::hash<double>()(cell.is_true() ? 1 : cell.is_false() ? 0 : cell.number()) + 1;
  const std::string_view label = label_at(table, column, row);
  return label.empty() ? 0 : std::hash<std::string_view>()(label);
}

class Joiner {
 public:
  Joiner(Grid& own, Grid& other, const Link& link)
      : own_(own), other_(other), mine_(own.pool.table), theirs_(other.pool.table), link_(link) {}

  void run() {
    const std::vector<std::pair<Field*, const Field*>> repeated = repeated_fields();
    if (repeated.empty() || !find_key()) return;
    std::vector<std::size_t> partners = match_rows();
    const std::size_t known = own_.search.found.size();
    for (const auto& [a, b] : repeated) {
      const auto is_key = [&, column = a->column](const auto& key) { return key.first == column; };
      if (!a->explained && std::none_of(join_.keys.begin(), join_.keys.end(), is_key))
        confirm(*a, *b, partners);
    }
    if (own_.search.found.size() > known) own_.partners.push_back({&other_, std::move(partners)});
  }

 private:
  std::size_t agreeing(const Field& a, const Field& b) const {
    std::size_t hits = 0;
    std::size_t misses = 0;
    for (const auto& [row, partner] : link_.rows) {
      ++(misfit(read_cell(a, own_.cell(a, row)), read_cell(b, other_.cell(b, partner))) <= k_near_misfit
             ? hits
             : misses);
      if (misses > 1) break;
    }
    return hits;
  }

  bool is_known(const Field& a, const Field& b) const {
    return std::any_of(own_.search.found.begin(), own_.search.found.end(),
                       [&](const Identity& known) { return known.a == b.column && known.b == a.column; });
  }

  std::vector<std::pair<Field*, const Field*>> repeated_fields() {
    std::vector<std::pair<Field*, const Field*>> repeated;
    bool are_two_runs = false;
    for (Field& a : own_.fields) {
      for (const Field& b : other_.fields) {
        const bool same_name = a.column->path == b.column->path;
        if (!a.varies || !b.varies || (!same_name && (!a.open || a.explained || !a.irregular))) continue;
        const std::size_t hits = agreeing(a, b);
        are_two_runs = are_two_runs || (same_name && hits == 0 && a.irregular);
        if (hits + 1 >= link_.rows.size() && a.open && !a.explained && (a.irregular || !a.whole) &&
            !is_known(a, b))
          repeated.emplace_back(&a, &b);
      }
    }
    // Two runs of the same cases agree wherever they are deterministic, and may honestly differ in one.
    if (are_two_runs)
      std::erase_if(repeated,
                    [](const auto& pair) { return pair.first->column->path == pair.second->column->path; });
    return repeated;
  }

  /// Labels, and numbers that look like settings. A null column is the row's key.
  std::vector<const Column*> settings_of(const Grid& grid) const {
    std::vector<const Column*> columns;
    if (!grid.pool.table.rows.front().key().empty()) columns.push_back(nullptr);
    for (const Column& column : grid.pool.table.columns) {
      const bool is_whole = grid.pool.table.cell(column, grid.screened.front()).is_integer();
      if ((column.kind == Kind::string || is_whole) && columns.size() < 4 * k_most_key_columns)
        columns.push_back(&column);
    }
    return columns;
  }

  bool find_key() {
    join_.other = &other_.pool;
    const std::vector<const Column*> own_settings = settings_of(own_);
    std::vector<std::pair<const Column*, const Column*>> measured;
    for (const Column* theirs : settings_of(other_)) {
      const std::uint64_t first = key_part(theirs_, theirs, link_.rows[0].second);
      const auto same = std::find_if(own_settings.begin(), own_settings.end(), [&](const Column* mine) {
        const bool numeric = theirs != nullptr && theirs->kind == Kind::number;
        if (first == 0 || (numeric && (mine == nullptr || mine->path.back() != theirs->path.back())))
          return false;
        return std::all_of(link_.rows.begin(), link_.rows.end(), [&](const auto& rows) {
          return key_part(mine_, mine, rows.first) == key_part(theirs_, theirs, rows.second);
        });
      });
      const auto is_constant = [&](const auto& rows) {
        return key_part(theirs_, theirs, rows.second) == first;
      };
      if (same != own_settings.end()) {
        const bool is_result = theirs != nullptr && theirs->kind == Kind::number &&
                               is_irregular(theirs_.cell(*theirs, link_.rows[0].second));
        (is_result ? measured : join_.keys).emplace_back(*same, theirs);
      } else if (theirs != nullptr && first != 0 &&
                 std::all_of(link_.rows.begin(), link_.rows.end(), is_constant)) {
        join_.filters.emplace_back(theirs, theirs_.cell(*theirs, link_.rows[0].second));
      }
    }
    if (join_.keys.empty() && !measured.empty()) join_.keys.push_back(measured.front());
    if (join_.keys.size() > k_most_key_columns) join_.keys.resize(k_most_key_columns);
    return !join_.keys.empty();
  }

  std::uint64_t key_of(std::size_t row, bool own) const {
    std::uint64_t hash = 0;
    for (const auto& [mine, theirs] : join_.keys)
      hash = derived::mixed(hash, own ? key_part(mine_, mine, row) : key_part(theirs_, theirs, row));
    return hash;
  }

  /// `k_no_row` where several rows have the key.
  std::unordered_map<std::uint64_t, std::size_t> index_rows() const {
    std::unordered_map<std::uint64_t, std::size_t> by_key(theirs_.rows.size());
    for (std::size_t row = 0; row < theirs_.rows.size(); ++row) {
      const auto passes = [&](const auto& filter) {
        return same_content(theirs_.cell(*filter.first, row), filter.second);
      };
      if (!std::all_of(join_.filters.begin(), join_.filters.end(), passes)) continue;
      const auto [entry, added] = by_key.try_emplace(key_of(row, false), row);
      if (!added) entry->second = k_no_row;
    }
    return by_key;
  }

  std::vector<std::size_t> match_rows() {
    // The probes may share a value by chance, so filters apply only where the key alone is ambiguous.
    auto filters = std::exchange(join_.filters, {});
    auto by_key = index_rows();
    if (!filters.empty() &&
        std::any_of(by_key.begin(), by_key.end(), [](const auto& e) { return e.second == k_no_row; })) {
      join_.filters = std::move(filters);
      by_key = index_rows();
    }
    std::vector<std::size_t> partners(mine_.rows.size(), k_no_row);
    for (std::size_t row = 0; row < partners.size(); ++row) {
      if (const auto found = by_key.find(key_of(row, true)); found != by_key.end())
        partners[row] = found->second;
    }
    return partners;
  }

  void confirm(Field& a, const Field& b, const std::vector<std::size_t>& partners) {
    Identity identity = own_.start(Identity::Shape::join, a);
    identity.b = b.column;
    identity.join = join_;
    Tally tally(own_, std::move(identity), a.column->path.back() != b.column->path.back());
    for (std::size_t row = 0; row < partners.size(); ++row) {
      if (partners[row] == k_no_row) continue;
      const Value source = other_.cell(b, partners[row]);
      if (!tally.add({row, source}, read_cell(a, own_.cell(a, row)), read_cell(b, source), source.number()))
        return;
    }
    a.explained = tally.conclude();
  }

  Grid& own_;
  Grid& other_;
  const Table& mine_;
  const Table& theirs_;
  const Link& link_;
  Join join_;
};

}  // namespace

void find_joins(std::vector<Grid>& grids) {
  if (grids.size() < 2) return;
  for (const Link& link : find_links(grids)) Joiner(grids[link.from], grids[link.to], link).run();
}

}  // namespace benchaudit::pattern
