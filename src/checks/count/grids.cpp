// count/grid: a table that crosses its labels, but for a row that is missing or there twice.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "checks/count/count.h"
#include "model/words.h"
#include "util/text.h"

namespace benchaudit::count {
namespace {

using model::Cell;
using model::Place;

const BuiltinRule k_grid({
    .id = "count/grid",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A grid of cases has a missing or repeated row",
    .explanation =
        R"(When timed rows cover every combination of their labels but one, that case was probably dropped, and when one
combination alone appears twice it was probably run again. Three sizes by four back ends with eleven rows is an
example. Small grids, and grids with many holes, are taken to be so by design.)",
    .remedy = "Run the missing case or list it as failed or skipped, and keep one row for each case.",
});

constexpr std::size_t k_least_grid_cells = 9;
constexpr std::size_t k_rows_for_each_fault = 40;
constexpr std::size_t k_most_faults = 2;
/// Two runs do not agree in a time that is printed this long.
constexpr std::size_t k_telling_length = 10;

/// The combinations of the labels that cross each other.
class Grid {
 public:
  explicit Grid(const Place& row)
      : row_(row), cell_of_row_(row.cells.size()), allowed_(1 + row.cells.size() / k_rows_for_each_fault) {}

  /// Takes the axis if it crosses the others, and not if it merely follows them.
  void offer(const Place& field) {
    const std::size_t levels = model::Axis{&field}.labels().size();
    const std::size_t cells = occupancy_.size() * levels;
    if (levels < 2 || cells > row_.cells.size() + allowed_) return;
    Axis axis{&field};
    std::unordered_map<model::Label, std::size_t> level_of_label;
    std::vector<std::size_t> refined(row_.cells.size());
    std::vector<std::size_t> occupancy(cells);
    for (Cell row = 0; row < refined.size(); ++row) {
      const auto [level, added] =
          level_of_label.try_emplace(model::label_of(field.cells[row]), level_of_label.size());
      if (level_of_label.size() > levels) return;
      if (added) axis.labels.push_back(field.cells[row]);
      ++occupancy[refined[row] = cell_of_row_[row] * levels + level->second];
    }
    if (static_cast<std::size_t>(std::ranges::count(occupancy, 0)) > allowed_) return;
    cell_of_row_ = std::move(refined);
    occupancy_ = std::move(occupancy);
    axes_.push_back(std::move(axis));
  }

  /// Returns whether it found something.
  bool judge(Receipt& receipt) const {
    const auto faults = occupancy_.size() - static_cast<std::size_t>(std::ranges::count(occupancy_, 1));
    if (axes_.size() < 2 || occupancy_.size() < k_least_grid_cells ||
        faults > std::min(allowed_, k_most_faults) || row_.cells.size() > occupancy_.size() + k_most_faults)
      return false;
    const Value list = row_.parent->cells.front();
    const std::size_t filled =
        occupancy_.size() - static_cast<std::size_t>(std::ranges::count(occupancy_, 0));
    for (std::size_t cell = 0; cell < occupancy_.size(); ++cell) {
      if (occupancy_[cell] == 0 && receipt.facts.failures.empty()) {
        receipt.ledger.report(
            k_grid, list,
            {.message = fmt::format("there is no row for {}, though {} of the {} combinations have one",
                                    describe(cell), filled, occupancy_.size()),
             .cause = fmt::format("missing {}", list.id())});
      }
      if (occupancy_[cell] < 2) continue;
      const auto first = std::ranges::find(cell_of_row_, cell);
      const auto row_at = [&](auto at) {
        return row_.cells[static_cast<std::size_t>(at - cell_of_row_.begin())];
      };
      const Value earlier = row_at(first);
      const Value later = row_at(std::find(first + 1, cell_of_row_.end(), cell));
      // Another label may tell the two apart, and then they are two cases.
      const auto differs = [&](const Place* field) {
        return field->kind == Kind::string && !field->name->ends_with(words::k_index) &&
               !same_content(earlier[field->key], later[field->key]);
      };
      if (std::ranges::any_of(row_.children, differs)) continue;
      receipt.ledger.report(k_grid, later,
                            {.message = fmt::format("{} has {} rows, and the other combinations have one",
                                                    describe(cell), occupancy_[cell]),
                             .related = {earlier},
                             .cause = fmt::format("repeated {}", list.id())});
    }
    return faults > 0;
  }

 private:
  struct Axis {
    const Place* field;
    std::vector<Value> labels;
  };

  std::string describe(std::size_t cell) const {
    std::vector<std::string> parts(axes_.size());
    for (std::size_t a = axes_.size(); a-- > 0; cell /= axes_[a].labels.size())
      parts[a] = fmt::format("{} = {}", clip(axes_[a].field->key, 40),
                             show(axes_[a].labels[cell % axes_[a].labels.size()]));
    return join(parts, ", ");
  }

  const Place& row_;
  std::vector<Axis> axes_;
  std::vector<std::size_t> cell_of_row_;
  std::vector<std::size_t> occupancy_{0};
  std::size_t allowed_;
};

/// Outside any grid, a row that repeats another to the last digit of its times was written twice.
void check_copied_rows(Receipt& receipt, const Place& time) {
  std::unordered_map<double, Value> first_with;
  for (const Value value : time.cells) {
    if (!value.is_number() || value.text().size() < k_telling_length) continue;
    const auto [earlier, added] = first_with.try_emplace(value.number(), value.parent());
    if (added || !same_content(earlier->second, value.parent())) continue;
    receipt.ledger.report(
        k_grid, value.parent(),
        {.message = fmt::format("the row repeats {} in every field", earlier->second.pointer()),
         .related = {earlier->second},
         .cause = fmt::format("repeated {}", time.id)});
  }
}

}  // namespace

void check_grids(relations::Search& search) {
  if (search.receipt.covered("count")) return;
  for (const Place* row : search.model().row_places.all()) {
    if (row->in_view || row->is_keyed || row->kind != Kind::object || row->parent->cells.size() > 1) continue;
    const std::vector<const Place*>& fields = row->children;
    const auto time = std::ranges::find_if(fields, [](const Place* field) {
      return field->is_time || field->unit.dimension == Dimension::rate;
    });
    if (time == fields.end()) continue;
    Grid grid(*row);
    // Texts first: a column that numbers the runs crosses anything.
    for (const Kind kind : {Kind::string, Kind::number}) {
      for (const Place* field : fields) {
        const bool is_label =
            kind == Kind::string || (field->is_count && field->statistic == Statistic::none &&
                                     !field->name->ends_with(words::k_index));
        if (field->kind == kind && is_label && row->cells.size() + 1 >= k_least_grid_cells &&
            field->cells.size() == row->cells.size())
          grid.offer(*field);
      }
    }
    const bool is_labelled =
        std::ranges::any_of(fields, [](const Place* field) { return field->kind == Kind::string; });
    if (!grid.judge(search.receipt) && is_labelled) check_copied_rows(search.receipt, **time);
  }
}

}  // namespace benchaudit::count
