#include "read/table_layout.h"

#include <map>
#include <set>

#include "read/number.h"
#include "read/table_rows.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

constexpr std::size_t k_sampled_rows = 100;

bool is_numeric(const Cell& cell) {
  constexpr std::size_t k_longest_suffix = 5;
  const auto number = written_number(cell.text);
  return number && number->suffix.size() <= k_longest_suffix &&
         std::none_of(number->suffix.begin(), number->suffix.end(), is_digit);
}

std::size_t numeric_cells(const Row& row) {
  return static_cast<std::size_t>(std::count_if(row.cells.begin(), row.cells.end(), is_numeric));
}

std::ptrdiff_t bare_numbers(const Row& row) {
  return std::count_if(row.cells.begin(), row.cells.end(),
                       [](const Cell& cell) { return is_numeric(cell) && is_digit(cell.text.back()); });
}

std::size_t distinct_cells(const Row& row) {
  std::set<std::string_view> texts;
  for (const Cell& cell : row.cells) {
    if (!cell.text.empty()) texts.insert(cell.text);
  }
  return texts.size();
}

/// The first rows, as one delimiter splits them.
struct RowSample {
  RowSample(std::string_view text, char delimiter, std::size_t from) : delimiter(delimiter) {
    RowReader reader(text, delimiter, from);
    std::map<std::size_t, std::size_t> numbers_by_width;
    for (Row row; rows.size() < k_sampled_rows && reader.next(row);) {
      if (rows.empty()) comment_above = reader.last_comment;
      // Numbers count for more than rows, so that a long preamble does not outvote a short table.
      numbers_by_width[row.cells.size()] += 4 * numeric_cells(row) + (row.cells.size() > 1 ? 1 : 0);
      rows.push_back(row);
      ends.push_back(reader.position());
    }
    for (const auto& [cells, weight] : numbers_by_width) {
      if (weight < score) continue;
      score = weight;
      width = cells;
    }
    // Splitting "a;1,5" at its comma also gives numbers, but no header of that width.
    const auto heads = [&](const Row& row) { return row.cells.size() >= width && numeric_cells(row) == 0; };
    if (std::any_of(rows.begin(), rows.end(), heads)) score *= 4;
  }

  bool is_data(const Row& row) const { return numeric_cells(row) > 0 && 2 * row.extent() > width; }

  char delimiter;
  std::vector<Row> rows;
  std::vector<std::size_t> ends;
  std::optional<std::size_t> comment_above;
  std::size_t width = 1;
  std::size_t score = 0;
};

RowSample best_sample(std::string_view text) {
  const std::string_view first = Lines(text).next().value_or("");
  if (first.size() == 5 && equals_ignoring_case(first.substr(0, 4), "sep=") &&
      contains(",;|", first.substr(4)))
    return {text, first[4], offset_in(text, first) + first.size()};
  RowSample best(text, ',', 0);
  for (const char delimiter : {';', '\t'}) {
    if (text.substr(0, 8 * k_head_bytes).find(delimiter) == std::string_view::npos) continue;
    if (RowSample other(text, delimiter, 0); other.width > 1 && other.score >= best.score)
      best = std::move(other);
  }
  return best;
}

/// The first row after lines such as "Runs,5" and the blank row that ends them.
std::size_t after_details(const RowSample& sample) {
  constexpr std::size_t k_most_details = 20;
  std::size_t first = 0;
  for (std::size_t i = 1;
       i + 1 < std::min(sample.rows.size(), k_most_details) && sample.rows[i - 1].extent() <= 2; ++i) {
    const Row& row = sample.rows[i];
    if (row.after_blank && numeric_cells(row) == 0 && row.extent() >= 2) first = i;
  }
  return first;
}

/// Of the rows above the data, the one with the most names.
std::optional<std::size_t> header_index(const RowSample& sample) {
  const std::vector<Row>& rows = sample.rows;
  std::size_t best = after_details(sample);
  std::size_t most_names = 0;
  std::size_t i = best;
  for (; i < rows.size() && !sample.is_data(rows[i]); ++i) {
    const std::size_t names = distinct_cells(rows[i]);
    if (names <= most_names || (rows[i].cells.size() < sample.width && 2 * names <= sample.width)) continue;
    most_names = names;
    best = i;
  }
  if (2 * most_names > sample.width || (most_names > 0 && i == rows.size())) return best;
  // Some names may be numbers, as in "name,mean,50%,99%".
  if (i + 1 < rows.size() && bare_numbers(rows[i]) < bare_numbers(rows[i + 1])) return i;
  return most_names > 0 ? std::optional(best) : std::nullopt;
}

/// A header over rows that hold no number, as when every run failed, is outvoted by a preamble that holds
/// some. It still shows as the first of the last rows, which are wider than the preamble and alike.
std::optional<std::size_t> header_of_last_rows(const RowSample& sample) {
  const std::vector<Row>& rows = sample.rows;
  const std::size_t width = rows.back().cells.size();
  std::size_t first = rows.size() - 1;
  while (first > 0 && rows[first - 1].cells.size() == width) --first;
  const bool heads = width > sample.width && first + 1 < rows.size() && numeric_cells(rows[first]) == 0 &&
                     distinct_cells(rows[first]) == width;
  return heads ? std::optional(first) : std::nullopt;
}

std::vector<std::string> contents_of(const Row& row) {
  std::vector<std::string> contents;
  contents.reserve(row.cells.size());
  for (const Cell& cell : row.cells) contents.push_back(cell.content());
  return contents;
}

/// The row's units without their brackets, if it holds little else.
std::vector<std::string> units_in(const Row& row, const Limits& limits) {
  if (numeric_cells(row) > 0) return {};
  std::vector<std::string> units = contents_of(row);
  std::size_t known = 0;
  std::size_t unknown = 0;
  for (std::string& unit : units) {
    std::erase_if(unit, [](char c) { return contains("()[]-", {&c, 1}); });
    if (unit.empty()) continue;
    if (unit_named(unit, limits)) {
      ++known;
    } else {
      ++unknown;
      unit.clear();
    }
  }
  return known > 0 && known >= unknown ? units : std::vector<std::string>();
}

/// NumPy and gnuplot write the header as a comment.
void take_commented_header(std::string_view text, const RowSample& sample, TableLayout& layout) {
  Row row;
  RowReader(text, sample.delimiter, *sample.comment_above + 1).read(row);
  if (row.cells.size() != sample.width || sample.width < 2) return;
  layout.names = contents_of(row);
  layout.header = *sample.comment_above;
  layout.body = sample.rows[0].offset;
}

}  // namespace

std::optional<TableLayout> find_table_layout(std::string_view text, const Limits& limits) {
  const RowSample sample = best_sample(text);
  if (sample.rows.empty()) return std::nullopt;
  TableLayout layout{.delimiter = sample.delimiter};
  std::optional<std::size_t> index = header_of_last_rows(sample);
  if (!index) index = header_index(sample);
  if (index) {
    layout.names = contents_of(sample.rows[*index]);
    layout.header = sample.rows[*index].offset;
    if (*index + 2 < sample.rows.size()) layout.units = units_in(sample.rows[*index + 1], limits);
    layout.body = sample.ends[*index + (layout.units.empty() ? 0 : 1)];
  } else if (sample.comment_above) {
    take_commented_header(text, sample, layout);
  }
  std::size_t below = 0;
  std::size_t fitting = 0;
  for (const Row& row : sample.rows) {
    below += row.offset >= layout.body ? 1 : 0;
    fitting += row.offset >= layout.body && row.cells.size() == layout.names.size() ? 1 : 0;
  }
  layout.is_regular = layout.names.size() > 1 && fitting > 0 && 4 * (fitting + 1) >= 3 * (below + 1) - 1;
  return layout;
}

}  // namespace benchaudit::read
