// The samples that honest programs leave out of a statistic, and the fields that say so.
#include <algorithm>

#include "model/words.h"
#include "relations/evaluator.h"
#include "util/text.h"

namespace benchaudit::relations {
namespace {

constexpr std::size_t k_least_trimmed_sample = 4;
constexpr double k_tukey_fence = 1.5;

bool is_error_code(const Place& field) {
  return field.is_whole && field.name->starts_with(words::k_errored) && field.name->words.back() == "code";
}

bool omit_by_value(const Operand& operand, std::vector<Cell>& cells) {
  const auto number = [&](Cell cell) { return operand.place->cells[cell].number(); };
  if (operand.omit == Omit::placeholders) {
    std::erase_if(cells, [&](Cell cell) { return number(cell) == 0 || number(cell) == -1; });
    return true;
  }
  std::erase_if(cells, [&](Cell cell) { return std::isnan(number(cell)); });
  if (cells.size() < k_least_trimmed_sample) return false;
  std::ranges::sort(cells, [&](Cell a, Cell b) { return number(a) < number(b); });
  if (operand.omit == Omit::extremes) {
    cells = {cells.begin() + 1, cells.end() - 1};
    return true;
  }
  std::vector<double> sorted(cells.size());
  std::ranges::transform(cells, sorted.begin(), number);
  const double low = quantile_of_sorted(sorted, 0.25);
  const double high = quantile_of_sorted(sorted, 0.75);
  const double reach = k_tukey_fence * (high - low);
  std::erase_if(cells, [&](Cell cell) { return number(cell) < low - reach || number(cell) > high + reach; });
  return true;
}

/// A trace with a column `t`, and `tmin` and `tmax` or `t_start` and `t_end` near the claim.
bool omit_outside_window(const Place& claim, Cell cell, const Place& column, std::vector<Cell>& cells) {
  if (column.row->children.empty()) return false;
  const Place& axis = *column.row->children.front();
  if (!axis.is_number() || axis.name->words.empty()) return false;
  const auto bound = [&](std::string_view end, const WordList& other_words) {
    const std::string& of = axis.name->words.front();
    const Place* place = declared_near(claim, [&](const Place& field) {
      const std::vector<std::string>& words = field.name->words;
      if (words.size() == 1) return words.front() == of + std::string(end);
      return words.size() == 2 && words.front() == of &&
             (words.back() == end || field.name->ends_with(other_words));
    });
    return place != nullptr && place != &claim ? beside(claim, cell, *place).number() : std::nan("");
  };
  const double low = bound("min", words::k_first);
  const double high = bound("max", words::k_last);
  if (std::isnan(low) && std::isnan(high)) return false;
  std::erase_if(cells, [&](Cell row) {
    const double position = beside(column, row, axis).number();
    return position < low || position > high;
  });
  return true;
}

}  // namespace

const Place* declared_near(const Place& claim, FunctionRef<bool(const Place&)> test) {
  const auto passes = [&](const Place& place) { return place.is_number() && !place.is_row && test(place); };
  for (const Place* at = &claim; at->parent != nullptr; at = at->parent) {
    if (const Place* found = at->sibling(passes)) return found;
    for (const Place* settings : at->siblings()) {
      if (settings->kind != Kind::object || settings->is_row || settings->is_case || settings == at) continue;
      if (settings->children.empty()) continue;
      const Place& first = *settings->children.front();
      if (const Place* found = passes(first) ? &first : first.sibling(passes)) return found;
    }
  }
  return nullptr;
}

model::Axis ending_axis(const Place& row) {
  const Place* best = nullptr;
  for (const Place* field : row.children) {
    const Name& name = *field->name;
    if (field->kind == Kind::string && name.is(words::k_status)) return {field, model::Axis::Reading::ending};
    const bool is_flag = field->kind == Kind::boolean && name.subject.size() == 1 &&
                         model::ending_named(name) != model::Ending::unknown;
    const bool is_error_text = field->kind == Kind::string && name.starts_with(words::k_errored);
    // A code is there even where the message is empty.
    if (is_error_code(*field)) best = field;
    if (best == nullptr && (is_flag || is_error_text || name.ends_with(words::k_exit_code))) best = field;
  }
  return {best, model::Axis::Reading::ending};
}

bool omit(const Place& claim, Cell cell, const Operand& operand, std::vector<Cell>& cells) {
  const Place& column = *operand.place;
  std::size_t leading = 1;
  switch (operand.omit) {
    case Omit::warmups: {
      const Place* warmups = declared_near(
          claim, [](const Place& field) { return field.is_count && field.name->has(words::k_warmup); });
      const double declared = warmups != nullptr ? beside(claim, cell, *warmups).number() : 0;
      if (!(declared > 0) || declared >= static_cast<double>(cells.size())) return false;
      leading = static_cast<std::size_t>(declared);
    }
      [[fallthrough]];
    case Omit::first:
      if (cells.size() <= leading) return false;
      cells.erase(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(leading));
      return true;
    case Omit::failed_rows: {
      const model::Axis axis = ending_axis(*column.row);
      if (!axis) return false;
      std::erase_if(
          cells, [&](Cell row) { return axis.at(column, row) != model::label_of(model::Ending::succeeded); });
      return true;
    }
    case Omit::outside_window:
      return omit_outside_window(claim, cell, column, cells);
    default:
      return omit_by_value(operand, cells);
  }
}

}  // namespace benchaudit::relations
