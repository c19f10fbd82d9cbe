#include "checks/published/table.h"

#include <algorithm>
#include <map>
#include <set>

#include "util/text.h"

namespace benchaudit::published {
namespace {

/// "1. terser": the rank is no part of the name.
std::string_view without_rank(std::string_view label) {
  const std::size_t dot = label.find(". ");
  return dot != std::string_view::npos && is_decimal(label.substr(0, dot)) ? label.substr(dot + 2) : label;
}

void find_own_words(std::vector<Subject>& subjects) {
  std::map<model::Label, std::size_t> uses;
  std::map<Hash, std::size_t> namesakes;  // But for their remarks.
  for (const Subject& subject : subjects) {
    ++namesakes[subject.wording.sum_of(~subject.remarks)];
    for (const model::Label word : std::set(subject.wording.words.begin(), subject.wording.words.end()))
      ++uses[word];
  }
  for (Subject& subject : subjects) {
    const Wording& wording = subject.wording;
    for (std::size_t i = 0; i < wording.words.size(); ++i)
      subject.own |= uses[wording.words[i]] < subjects.size() ? WordMask{1} << i : 0;
    if ((subject.own & wording.telling & ~subject.remarks) != 0 &&
        namesakes[wording.sum_of(~subject.remarks)] == 1)
      subject.own &= ~subject.remarks;
    // "sort" beside "sort, reversed" has only the words that both have.
    if ((subject.own & wording.telling) != 0) subject.own &= wording.telling;
    if (subject.own == 0) subject.own = wording.telling;
  }
}

/// Where a number stands in its cell. In "-/2.76/0.63" the first is that of the second case.
struct Slot {
  std::size_t slashes = 0;
  std::size_t position = 0;  ///< After the last of them.
  char joint = 0;
  auto operator<=>(const Slot&) const = default;
};

/// But for those of "tok/s" and "+/-".
std::size_t slashes_in(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_in_symbol =
        at + 1 < text.size() && (is_letter(text[at + 1]) || (at > 0 && text[at - 1] == '+'));
    count += text[at] == '/' && !is_in_symbol ? 1 : 0;
  }
  return count;
}

class TableShaper {
 public:
  TableShaper(const read::Page& page, std::size_t index, const Names& names)
      : figures_(page.tables[index].figures),
        cells_(page.blocks[page.tables[index].block].rows),
        values_(page.document->root()["tables"].at(index)),
        names_(names),
        table_{.block = page.tables[index].block} {
    auto level = static_cast<unsigned>(-1);
    for (std::size_t block = table_.block; block-- > 0 && level > 1;) {
      const read::Block& above = page.blocks[block];
      if (above.kind != read::Block::Kind::heading || above.level >= level) continue;
      level = above.level;
      table_.headings.push_back(block);
      table_.context.add(above.passage.text, names);
    }
  }

  Table shape() && {
    Layout& down = table_.layouts[0];
    down.subjects.resize(figures_.size());
    std::vector<std::size_t> measured;
    // The labels are the leading texts, and as many further columns as it takes to tell the rows apart.
    for (std::size_t column = 0; column < cells_.front().size(); ++column) {
      const bool is_text = !is_numeric(column);
      const bool leads = measured.empty() && (is_text || (may_be_a_setting(column) && !tells_rows_apart()));
      if (leads || (column == 0 && figures_.size() > 1) || (is_text && !tells_rows_apart())) {
        add_labels(column);
      } else if (!is_text) {
        measured.push_back(column);
      }
    }
    add_numbers(measured);
    for (Layout& layout : table_.layouts) find_own_words(layout.subjects);
    return std::move(table_);
  }

 private:
  std::string_view header(std::size_t column) const { return trim(cells_.front()[column].text); }

  bool is_numeric(std::size_t column) const {
    int balance = 0;
    for (std::size_t row = 0; row < figures_.size(); ++row)
      balance += !figures_[row][column].empty() ? 2 : values_.at(row).at(column).is_string() ? -1 : 0;
    return balance > 0;
  }

  /// Sizes, thread counts and rates that somebody chose.
  bool may_be_a_setting(std::size_t column) const {
    constexpr std::size_t k_longest_fraction = 4;
    return column + 1 < cells_.front().size() &&
           std::all_of(figures_.begin(), figures_.end(), [&](const auto& row) {
             return row[column].empty() || row[column].front().number.integer ||
                    row[column].front().token.size() <= k_longest_fraction;
           });
  }

  bool tells_rows_apart() const {
    std::set<std::string_view> labels;
    for (const Subject& subject : table_.layouts[0].subjects) labels.insert(subject.text);
    return labels.size() == figures_.size();
  }

  void add_labels(std::size_t column) {
    const bool numbers_rows =
        header(column) == "#" || equals_ignoring_case(header(column), "rank") ||
        (header(column).empty() && is_numeric(column) && cells_.front().size() > 2 && !is_numeric(1));
    // A long row of facts that all rows share would crowd out the words that tell them apart.
    constexpr std::size_t k_words_of_a_long_label = 4;
    const auto is_as_first = [&](const auto& row) { return row[column].text == cells_[1][column].text; };
    const bool is_long = table_.layouts[0].subjects.front().wording.words.size() >= k_words_of_a_long_label;
    if (numbers_rows ||
        (is_long && figures_.size() > 1 && std::all_of(cells_.begin() + 1, cells_.end(), is_as_first)))
      return;
    std::string_view label;
    for (std::size_t row = 0; row < figures_.size(); ++row) {
      // A blank in the first column repeats the label above it.
      if (const std::string_view text = trim(cells_[row + 1][column].text); !text.empty() || column > 0)
        label = without_rank(text);
      Subject& subject = table_.layouts[0].subjects[row];
      subject.text.append(subject.text.empty() || label.empty() ? "" : ", ").append(label);
      const std::size_t before_remark =
          subject.wording.words.size() + Wording(label.substr(0, label.find(" (")), names_).words.size();
      subject.wording.add(label, names_);
      if (before_remark < subject.wording.words.size())
        subject.remarks |= subject.wording.texts.back() >> before_remark << before_remark;
    }
  }

  Line line_named(std::string_view text, char joint, std::size_t subjects) const {
    const Name& name = names_.of(text);
    Line line{std::string(text),
              Wording(text, names_),
              {name.statistic, name.fraction},
              std::vector<std::optional<std::size_t>>(subjects)};
    if (joint == '+') {
      line.name = Wording("stddev", names_);
      line.estimator = {Statistic::deviation};
    }
    return line;
  }

  Unit unit_in_context(const read::Figure& figure, std::size_t row, std::size_t column) const {
    if (!figure.unit.empty()) return unit_of(figure, names_);
    const std::string& label = table_.layouts[0].subjects[row].text;
    const Unit of_header = names_.of(header(column)).unit;
    return of_header.dimension == Dimension::none && label.ends_with(')') ? names_.of(label).unit : of_header;
  }

  void add_numbers(const std::vector<std::size_t>& measured) {
    auto& [down, across] = table_.layouts;
    std::array<std::map<std::pair<std::size_t, Slot>, std::size_t>, 2> lines;
    for (const std::size_t column : measured) {
      const std::size_t subject = across.subjects.size();
      across.subjects.push_back({std::string(header(column)), Wording(header(column), names_)});
      for (std::size_t row = 0; row < figures_.size(); ++row) {
        const Value cell = values_.at(row).at(column);
        const std::string_view text = cells_[row + 1][column].text;
        Slot slot;
        for (std::size_t part = 0; part < figures_[row][column].size(); ++part) {
          const read::Figure& figure = figures_[row][column][part];
          const std::size_t slashes = slashes_in(text.substr(0, figure.position));
          slot = part > 0 && slashes == slot.slashes ? Slot{slashes, slot.position + 1, figure.joint}
                                                     : Slot{slashes};
          const auto [of_column, is_new_column] = lines[0].try_emplace({column, slot}, down.lines.size());
          const auto [of_row, is_new_row] = lines[1].try_emplace({row, slot}, across.lines.size());
          if (is_new_column) down.lines.push_back(line_named(header(column), figure.joint, figures_.size()));
          if (is_new_row)
            across.lines.push_back(line_named(down.subjects[row].text, figure.joint, measured.size()));
          down.lines[of_column->second].numbers[row] = across.lines[of_row->second].numbers[subject] =
              table_.numbers.size();
          table_.numbers.push_back({cell.is_container() ? cell.at(part) : cell, &figure,
                                    unit_in_context(figure, row, column), row, column});
        }
      }
    }
  }

  const std::vector<std::vector<std::vector<read::Figure>>>& figures_;
  const std::vector<std::vector<read::Passage>>& cells_;
  Value values_;
  const Names& names_;
  Table table_;
};

}  // namespace

Unit unit_of(const read::Figure& figure, const Names& names) {
  // Symbols that mean something else in a key.
  if (figure.unit == "min") return names.of("in minutes").unit;
  if (figure.unit == "h") return names.of("in hours").unit;
  if (figure.unit == "B") return {Dimension::size};
  return names.of("value " + (figure.unit == "pp" ? "%" : figure.unit)).unit;
}

Table table_of(const read::Page& page, std::size_t index, const Names& names) {
  return TableShaper(page, index, names).shape();
}

}  // namespace benchaudit::published
