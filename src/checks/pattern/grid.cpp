#include "checks/pattern/grid.h"

#include <algorithm>
#include <cmath>

namespace benchaudit::pattern {
namespace {

const WordList k_outcome_words("pattern.outcome");

/// Below this, an integer whose key says nothing is taken for a count. Above it, it may have been rounded.
constexpr double k_least_rounded = 1000;

/// False if too few of the screened rows have a number.
bool read_screen(const Grid& grid, Field& field) {
  std::size_t present = 0;
  std::size_t irregular = 0;
  Value first;
  for (const std::uint32_t row : grid.screened) {
    const Value cell = grid.cell(field, row);
    if (!std::isfinite(cell.number())) continue;
    if (present++ == 0) first = cell;
    field.whole = field.whole && cell.is_integer();
    field.varies = field.varies || cell.number() != first.number();
    irregular += is_irregular(cell) ? 1 : 0;
  }
  if (present < 4 || (!field.varies && first.number() == 0)) return false;
  field.is_outcome = field.whole && field.name->has(k_outcome_words);
  field.recomputed = grid.search.is_recomputed(first);
  field.irregular = 2 * irregular > present;
  field.counted = field.whole && derived::radius(grid.search.receipt.interval(first)) == 0;
  for (std::size_t i = 0; i < grid.screened.size(); ++i)
    field.screen[i] = read_cell(field, grid.cell(field, grid.screened[i]));
  return true;
}

}  // namespace

bool is_irregular(Value number) {
  const double size = std::abs(number.number());
  if (!number.is_integer()) return size > 1000 * half_unit(number);
  if (size < 100 || size > 1e18) return false;
  auto rest = static_cast<std::uint64_t>(size);
  while (rest % 2 == 0) rest /= 2;
  while (rest % 5 == 0) rest /= 5;
  return rest > 50;
}

Interval read_cell(const Field& field, Value cell) {
  const double value = cell.number();
  if (!std::isfinite(value)) return Interval::exact(std::nan(""));
  if (field.counted && cell.is_integer() && std::abs(value) < k_least_rounded) return Interval::exact(value);
  return printed(cell);
}

Grid::Grid(Search& search, const Pool& pool, std::vector<std::uint32_t> rows, std::string group)
    : search(search), pool(pool), rows(std::move(rows)), group(std::move(group)) {
  for (const std::size_t position : spread(this->rows.size(), k_screened_rows))
    screened.push_back(this->rows[position]);
  for (const Column& column : pool.table.columns) {
    if (column.kind != Kind::number || column.filled < search.least_rows) continue;
    Field field{.column = &column, .name = &search.receipt.name(column.path.back())};
    if (!read_screen(*this, field)) continue;
    field.open = field.varies && std::any_of(this->rows.begin(), this->rows.end(), [&](std::uint32_t row) {
                   const Value value = cell(field, row);
                   return value.is_number() && search.is_open(value);
                 });
    fields.push_back(field);
  }
}

bool Grid::has_work() const {
  return std::any_of(fields.begin(), fields.end(),
                     [](const Field& field) { return field.open && !field.explained; });
}

}  // namespace benchaudit::pattern
