// Finds the fields that lie between two others in nearly every row.
#include <algorithm>
#include <cmath>

#include "checks/derived/role.h"
#include "checks/pattern/tally.h"

namespace benchaudit::pattern {
namespace {

const WordList k_low_words("pattern.low");
const WordList k_high_words("pattern.high");

constexpr std::size_t k_bracket_reach = 8;

bool are_siblings(const Field& a, const Field& b) {
  const std::vector<KeyId>& x = a.column->path;
  const std::vector<KeyId>& y = b.column->path;
  return x.size() == y.size() && std::equal(x.begin(), x.end() - 1, y.begin());
}

/// One implementation may beat another in all cases but one. So a measurement is taken for a bound only if
/// its key says so.
bool is_anonymous(const Grid& grid, const Field& field) {
  const Value cell = grid.cell(field, grid.screened.front());
  const Receipt& receipt = grid.search.receipt;
  return field.irregular && field.name->statistic == Statistic::none && !receipt.is_time(cell) &&
         receipt.unit(cell).dimension == Dimension::none &&
         derived::role_of(*field.name) == derived::Role::none;
}

/// The typical gap from `low` up to `high` in the screened rows, if nearly all have one.
std::optional<double> screened_gap(const Grid& grid, const Field& low, const Field& high) {
  std::size_t misses = 0;
  std::size_t apart = 0;
  double gap = 0;
  for (std::size_t i = 0; i < grid.screened.size(); ++i) {
    const double from = low.screen[i].value;
    const double to = high.screen[i].value;
    if (!(from <= to) && ++misses > 1) return std::nullopt;
    if (from < to) {
      ++apart;
      gap += (to - from) / (std::abs(to) + std::abs(from));
    }
  }
  return 2 * apart > grid.screened.size() ? std::optional(gap / static_cast<double>(apart)) : std::nullopt;
}

/// The nearest field on one side of `middle`.
const Field* closest_bound(const Grid& grid, std::size_t middle, bool above, bool named) {
  const Field& a = grid.fields[middle];
  const Field* closest = nullptr;
  double least = 0;
  const std::size_t end = std::min(grid.fields.size(), middle + k_bracket_reach + 1);
  for (std::size_t i = middle - std::min(middle, k_bracket_reach); i < end; ++i) {
    const Field& bound = grid.fields[i];
    if (i == middle || !bound.varies || bound.repeats) continue;
    if (named ? !bound.name->has(above ? k_high_words : k_low_words) : !is_anonymous(grid, bound)) continue;
    if (!are_siblings(a, bound) && !(named && bound.name->statistic == Statistic::none)) continue;
    const std::optional<double> gap = above ? screened_gap(grid, a, bound) : screened_gap(grid, bound, a);
    if (gap && (closest == nullptr || *gap < least)) std::tie(closest, least) = std::pair(&bound, *gap);
  }
  return closest;
}

/// Columns of different sizes are in order by themselves. So the bounds must fail the values of other rows.
bool bounds_are_own(const Grid& grid, const Field& a, const Field& low, const Field& high, bool named) {
  const std::vector<std::size_t> positions = spread(grid.rows.size(), 128);
  std::size_t below = 0;
  std::size_t above = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::size_t row = grid.rows[positions[i]];
    for (const std::size_t shift : {std::size_t{1}, positions.size() / 3, positions.size() / 2}) {
      const double foreign = grid.cell(a, grid.rows[positions[(i + shift) % positions.size()]]).number();
      below += foreign < grid.cell(low, row).number() ? 1 : 0;
      above += foreign > grid.cell(high, row).number() ? 1 : 0;
    }
  }
  const std::size_t needed = std::max<std::size_t>(named ? 3 : 10, positions.size() / 2);
  return std::min(below, above) >= needed / 2 && below + above >= 3 * needed - needed / 2;
}

std::optional<Identity> test_bracket(const Grid& grid, const Field& a, const Field& low, const Field& high) {
  Identity identity = grid.start(Identity::Shape::bracket, a);
  identity.b = low.column;
  identity.c = high.column;
  for (const std::uint32_t row : grid.rows) {
    const Value b = grid.cell(low, row);
    const Value c = grid.cell(high, row);
    const Interval value = derived::with_float_noise(read_cell(a, grid.cell(a, row)));
    if (!std::isfinite(value.value + b.number() + c.number())) continue;
    ++identity.tested;
    const bool too_low = !may_be_at_most(read_cell(low, b), value);
    if (too_low || !may_be_at_most(value, read_cell(high, c))) {
      identity.breaks.push_back({row, b, c, (too_low ? b : c).number()});
    } else {
      identity.kept.push_back(row);
    }
    if (identity.breaks.size() > 1 + grid.rows.size() / 50) return std::nullopt;
  }
  return identity.tested >= grid.search.least_rows ? std::optional(std::move(identity)) : std::nullopt;
}

}  // namespace

void find_brackets(Grid& grid) {
  std::vector<Identity> brackets;
  for (std::size_t i = 0; i < grid.fields.size(); ++i) {
    const Field& a = grid.fields[i];
    if (!a.varies || a.repeats || a.name->has(k_low_words) || a.name->has(k_high_words) ||
        derived::is_scatter(a.name->statistic))
      continue;
    for (const bool named : {true, false}) {
      if (!named && (a.explained || !is_anonymous(grid, a))) break;
      const Field* low = closest_bound(grid, i, false, named);
      const Field* high = low != nullptr ? closest_bound(grid, i, true, named) : nullptr;
      if (high == nullptr || !(a.open || low->open || high->open)) continue;
      if (!named && (low->explained || high->explained)) continue;
      if (!bounds_are_own(grid, a, *low, *high, named)) continue;
      if (std::optional<Identity> bracket = test_bracket(grid, a, *low, *high))
        brackets.push_back(std::move(*bracket));
      break;
    }
  }
  // Two bounds belong to one value. Others may lie between them in most rows by being close to it.
  std::stable_sort(brackets.begin(), brackets.end(), [](const Identity& x, const Identity& y) {
    return std::pair(x.breaks.size(), std::abs(x.a - x.b)) < std::pair(y.breaks.size(), std::abs(y.a - y.b));
  });
  std::vector<const Column*> used;
  for (Identity& bracket : brackets) {
    if (std::find(used.begin(), used.end(), bracket.b) != used.end()) continue;
    used.push_back(bracket.b);
    drop_excused_breaks(grid.search.receipt, bracket);
    grid.search.found.push_back(std::move(bracket));
  }
}

}  // namespace benchaudit::pattern
