// Finds the flags that say which of two values is less, such as whether one arm wins.
#include <algorithm>
#include <cmath>

#include "checks/pattern/tally.h"

namespace benchaudit::pattern {
namespace {

constexpr std::size_t k_most_compared = 40;
constexpr std::size_t k_most_flags = 8;

/// A field of the row, or of its partner in another table.
struct Side {
  const Grid* grid;
  const Field* field;
  const std::vector<std::size_t>* partners = nullptr;

  Value at(std::size_t row) const {
    if (partners == nullptr) return grid->cell(*field, row);
    return (*partners)[row] != k_no_row ? grid->cell(*field, (*partners)[row]) : Value();
  }
};

std::vector<Side> sides_of(const Grid& grid) {
  std::vector<Side> sides;
  const auto add = [&](const Grid& from, const std::vector<std::size_t>* partners) {
    for (const Field& field : from.fields) {
      if (field.varies && !field.whole && !field.repeats && sides.size() < k_most_compared)
        sides.push_back({&from, &field, partners});
    }
  };
  add(grid, nullptr);
  for (const Grid::Partners& joined : grid.partners) add(*joined.other, &joined.rows);
  return sides;
}

/// A flag holds little: the digits of the number of ways to place its true rows.
double digits_in(std::size_t set, std::size_t unset) {
  double digits = 0;
  for (std::size_t i = 1; i <= std::min({set, unset, std::size_t{64}}); ++i)
    digits += std::log10(static_cast<double>(set + unset + 1 - i) / static_cast<double>(i));
  return digits;
}

class FlagSearch {
 public:
  FlagSearch(Grid& grid, const Column& flags) : grid_(grid), flags_(flags) {
    std::array<std::vector<std::uint32_t>, 2> by_value;
    for (const std::uint32_t row : grid.rows) {
      if (flag(row).is_boolean()) by_value[flag(row).is_true() ? 1 : 0].push_back(row);
    }
    if (digits_in(by_value[0].size(), by_value[1].size()) < needed_digits(grid.search.receipt)) return;
    // True and false rows in turn refute a wrong pair within a few steps.
    for (std::size_t i = 0; i < std::max(by_value[0].size(), by_value[1].size()); ++i) {
      for (const std::vector<std::uint32_t>& rows : by_value) {
        if (i < rows.size()) rows_.push_back(rows[i]);
      }
    }
  }

  void run() {
    if (rows_.empty() || !grid_.search.is_open(flag(rows_.front()))) return;
    const std::vector<Side> sides = sides_of(grid_);
    std::optional<Identity> best;
    for (const Side& less : sides) {
      for (const Side& more : sides) {
        if (less.field->name->unit != more.field->name->unit &&
            less.field->name->unit.dimension != Dimension::none &&
            more.field->name->unit.dimension != Dimension::none)
          continue;
        std::optional<Identity> found = test(less, more, best ? 0 : 1);
        if (found) best = std::move(found);
        if (best && best->breaks.empty()) return grid_.search.found.push_back(std::move(*best));
      }
    }
    if (!best) return;
    drop_excused_breaks(grid_.search.receipt, *best);
    grid_.search.found.push_back(std::move(*best));
  }

 private:
  Value flag(std::size_t row) const { return grid_.pool.table.cell(flags_, row); }

  std::optional<Identity> test(const Side& less, const Side& more, std::size_t allowed_breaks) {
    std::size_t misses = 0;
    std::size_t read = 0;
    for (const std::uint32_t row : rows_) {
      if (++read == 32 && !grid_.may_attempt()) return std::nullopt;
      const double gap = more.at(row).number() - less.at(row).number();
      if (std::isnan(gap) || ((gap > 0) != flag(row).is_true() && ++misses > allowed_breaks))
        return std::nullopt;
    }
    Identity identity{
        .shape = Identity::Shape::flag, .pool = &grid_.pool, .a = &flags_, .tested = rows_.size()};
    identity.relation = label(less) + " < " + label(more);
    for (const std::uint32_t row : rows_) {
      if ((less.at(row).number() < more.at(row).number()) == flag(row).is_true()) {
        identity.kept.push_back(row);
      } else if (is_clear_case(less, more, row)) {
        identity.breaks.push_back({row, less.at(row), more.at(row)});
      } else {
        return std::nullopt;
      }
    }
    return identity;
  }

  /// The flag may really ask for a margin. Then the row that it leaves out is the closest call on its side.
  bool is_clear_case(const Side& less, const Side& more, std::size_t broken) const {
    const auto margin = [&](std::size_t row) {
      const double x = less.at(row).number();
      const double y = more.at(row).number();
      return (y - x) / (std::abs(x) + std::abs(y));
    };
    const double own = margin(broken);
    return std::count_if(rows_.begin(), rows_.end(), [&](std::uint32_t row) {
             return margin(row) * own > 0 && std::abs(margin(row)) < std::abs(own);
           }) >= 2;
  }

  static std::string label(const Side& side) {
    return (side.partners != nullptr ? "the matching row's " : "") +
           side.grid->pool.table.label(*side.field->column);
  }

  Grid& grid_;
  const Column& flags_;
  std::vector<std::uint32_t> rows_;  ///< Empty if the flag tells too little.
};

}  // namespace

void find_flags(Grid& grid) {
  std::size_t tried = 0;
  for (const Column& column : grid.pool.table.columns) {
    if (column.kind == Kind::boolean && ++tried <= k_most_flags) FlagSearch(grid, column).run();
  }
}

}  // namespace benchaudit::pattern
