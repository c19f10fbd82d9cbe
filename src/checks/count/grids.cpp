// count/grid: a table that crosses its labels, but for a row that is missing or there twice.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "checks/count/parts.h"
#include "checks/stats/words.h"
#include "util/text.h"

namespace benchaudit::count {
namespace {

const BuiltinRule k_grid({
    .id = "count/grid",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A grid of cases has a missing or repeated row",
    .explanation =
        "When the rows cover every combination of their labels but one, that case was probably dropped, and "
        "when one combination alone appears twice it was probably run again. Three sizes by three back "
        "ends with eight rows is an example. Grids with many holes are taken to be so by design.",
    .remedy = "Run the missing case or list it as failed or skipped, and keep one row for each case.",
});

constexpr std::size_t k_fewest_grid_rows = 5;
constexpr std::size_t k_most_axes = 8;

struct Axis {
  const Column* column;
  std::vector<std::uint32_t> level_of_row;
  std::vector<std::size_t> first_row_of_level;
  std::size_t levels() const { return first_row_of_level.size(); }
};

std::size_t allowed_faults(std::size_t rows) {
  return 1 + rows / 40;
}

/// A quick look, which spares most tables the search for a grid.
bool may_be_an_axis(const Receipt& receipt, const Table& table, const Column& column) {
  const Name& name = receipt.name(column.path.back());
  const bool measured = name.unit.dimension == Dimension::time || name.unit.dimension == Dimension::rate ||
                        name.statistic == Statistic::median || name.statistic == Statistic::mean;
  if (column.filled != table.rows.size() || column.path.size() > 2 ||
      (column.kind == Kind::number && (measured || name.is(k_row_number_words))))
    return false;
  const Value first = table.cell(column, 0);
  if (stats::label_hash(first) == 0) return false;
  // Its first label must return, and must not be the only one.
  bool returns = false;
  bool varies = false;
  for (std::size_t row = 1; row < table.rows.size() && !(returns && varies); ++row) {
    (same_content(first, table.cell(column, row)) ? returns : varies) = true;
  }
  return varies && (returns || table.rows.size() < 2 * k_fewest_grid_rows);
}

/// A column whose few values each label about as many rows.
std::optional<Axis> as_axis(const Table& table, const Column& column) {
  const std::size_t rows = table.rows.size();
  Axis axis{&column};
  std::unordered_map<std::uint64_t, std::uint32_t> levels;
  std::vector<std::size_t> sizes;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint64_t label = stats::label_hash(table.cell(column, row));
    const auto [level, added] = levels.try_emplace(label, levels.size());
    if (label == 0 || 2 * levels.size() > rows + allowed_faults(rows)) return std::nullopt;
    if (added) {
      axis.first_row_of_level.push_back(row);
      sizes.push_back(0);
    }
    axis.level_of_row.push_back(level->second);
    ++sizes[level->second];
  }
  const auto [least, most] = std::minmax_element(sizes.begin(), sizes.end());
  if (sizes.size() < 2 || *most - *least > 2 * allowed_faults(rows)) return std::nullopt;
  return axis;
}

class Grid {
 public:
  explicit Grid(const Table& table) : table_(table), cell_of_row_(table.rows.size()) {}

  /// Takes the axis if it crosses the others, and not if it merely follows them.
  void offer(Axis axis) {
    const std::size_t cells = cells_ * axis.levels();
    const std::size_t rows = table_.rows.size();
    if (cells > rows + allowed_faults(rows) || axes_.size() == k_most_axes) return;
    std::vector<std::size_t> refined(rows);
    std::vector<std::size_t> occupancy(cells);
    for (std::size_t row = 0; row < rows; ++row)
      ++occupancy[refined[row] = cell_of_row_[row] * axis.levels() + axis.level_of_row[row]];
    if (static_cast<std::size_t>(std::count(occupancy.begin(), occupancy.end(), 0)) > allowed_faults(rows))
      return;
    cells_ = cells;
    cell_of_row_ = std::move(refined);
    occupancy_ = std::move(occupancy);
    axes_.push_back(std::move(axis));
  }

  void judge(Receipt& receipt) const {
    const std::size_t faults =
        cells_ - static_cast<std::size_t>(std::count(occupancy_.begin(), occupancy_.end(), 1));
    if (axes_.size() < 2 || cells_ < 6 || faults > 2 * allowed_faults(table_.rows.size()) ||
        4 * faults > cells_ + 1)
      return;
    for (std::size_t cell = 0; cell < cells_; ++cell) {
      if (occupancy_[cell] == 0 && receipt.facts.failures.empty()) {
        receipt.ledger.report(
            k_grid, table_.container,
            {.message = fmt::format(
                 "there is no row for {}, though {} of the {} combinations have one", describe(cell),
                 cells_ - static_cast<std::size_t>(std::count(occupancy_.begin(), occupancy_.end(), 0)),
                 cells_),
             .cause = fmt::format("missing {}", table_.container.id())});
      }
      if (occupancy_[cell] > 1) report_repeat(receipt, cell);
    }
  }

 private:
  std::string describe(std::size_t cell) const {
    std::vector<std::string> parts(axes_.size());
    for (std::size_t a = axes_.size(); a-- > 0; cell /= axes_[a].levels()) {
      const Value label =
          table_.cell(*axes_[a].column, axes_[a].first_row_of_level[cell % axes_[a].levels()]);
      parts[a] = fmt::format("{} = {}", clip(table_.label(*axes_[a].column), 40), show(label));
    }
    return join(parts, ", ");
  }

  void report_repeat(Receipt& receipt, std::size_t cell) const {
    const auto first = std::find(cell_of_row_.begin(), cell_of_row_.end(), cell);
    const auto second = std::find(first + 1, cell_of_row_.end(), cell);
    const auto row_at = [&](auto at) {
      return table_.rows[static_cast<std::size_t>(at - cell_of_row_.begin())];
    };
    receipt.ledger.report(k_grid, row_at(second),
                          {.message = fmt::format("{} has {} rows, and the other combinations have one",
                                                  describe(cell), occupancy_[cell]),
                           .related = {row_at(first)},
                           .cause = fmt::format("repeated {}", table_.container.id())});
  }

  const Table& table_;
  std::vector<Axis> axes_;
  std::size_t cells_ = 1;
  std::vector<std::size_t> cell_of_row_;
  std::vector<std::size_t> occupancy_;
};

/// Outside any grid, a row that repeats another to the last digit of its measurements was written twice.
void check_copied_rows(Receipt& receipt, const Table& table) {
  constexpr std::size_t k_telling_digits = 6;
  const auto telling = std::find_if(table.columns.begin(), table.columns.end(), [&](const Column& column) {
    const Value cell = table.cell(column, 0);
    return column.kind == Kind::number && !cell.is_integer() && cell.text().size() > k_telling_digits &&
           receipt.is_time(cell);
  });
  const bool labelled = std::any_of(table.columns.begin(), table.columns.end(),
                                    [](const Column& c) { return c.kind == Kind::string; });
  if (telling == table.columns.end() || !labelled) return;
  std::unordered_map<double, std::size_t> first_with;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const Value cell = table.cell(*telling, row);
    if (!cell.is_number() || cell.text().size() <= k_telling_digits + 3) continue;
    const auto [earlier, added] = first_with.try_emplace(cell.number(), row);
    if (added || !same_content(table.rows[earlier->second], table.rows[row])) continue;
    receipt.ledger.report(
        k_grid, table.rows[row],
        {.message = fmt::format("the row repeats {} in every field", table.rows[earlier->second].pointer()),
         .related = {table.rows[earlier->second]},
         .cause = fmt::format("repeated {}", table.container.id())});
  }
}

}  // namespace

void check_grids(Receipt& receipt) {
  for (const Table& table : receipt.tables()) {
    if (!table.container.is_array()) continue;
    const std::size_t findings = receipt.ledger.findings().size();
    std::vector<const Column*> labels;
    for (const Column& column : table.columns) {
      if (table.rows.size() >= k_fewest_grid_rows && may_be_an_axis(receipt, table, column))
        labels.push_back(&column);
    }
    if (labels.size() >= 2) {
      Grid grid(table);
      for (const Column* column : labels) {
        if (auto axis = as_axis(table, *column)) grid.offer(std::move(*axis));
      }
      grid.judge(receipt);
    }
    if (receipt.ledger.findings().size() == findings) check_copied_rows(receipt, table);
  }
}

}  // namespace benchaudit::count
