#include "checks/count/labelled_rows.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "checks/count/parts.h"
#include "claims/cases.h"
#include "util/text.h"

namespace benchaudit::count {
namespace {

const WordList k_row_nouns("failure.case");
const WordList k_filler_words("count.filler");
const WordList k_setting_blocks("count.configuration");

/// Each number costs one pass over the rows.
constexpr std::size_t k_most_numbers = 256;
constexpr std::size_t k_most_tables_of_an_object = 8;
constexpr int k_deepest_summary = 3;
constexpr std::size_t k_most_label_columns = 16;
constexpr std::size_t k_most_distinct_labels = 24;

void gather_numbers(const Receipt& receipt, Value object, Value rows, int depth,
                    FunctionRef<bool(Value)> wanted, std::vector<Value>& numbers) {
  for (const Value field : Fields(object)) {
    if (numbers.size() == k_most_numbers) return;
    if (field.is_number() && !receipt.ledger.is_settled(field) && !receipt.name(field).has(k_setting_words) &&
        wanted(field))
      numbers.push_back(field);
    // A list that is no shorter than the rows cannot sum them up.
    if (!field.is_container() || field == rows || depth == k_deepest_summary ||
        (field.is_array() && field.size() >= rows.size()) || receipt.name(field).ends_with(k_setting_blocks))
      continue;
    if (field.is_object()) gather_numbers(receipt, field, rows, depth + 1, wanted, numbers);
    for (std::size_t i = 0; field.is_array() && i < k_most_distinct_labels && field.at(i).is_object(); ++i)
      gather_numbers(receipt, field.at(i), rows, k_deepest_summary, wanted, numbers);
  }
}

/// Empty if there are too many, or if none recurs: such a column names its rows.
std::vector<LabelledRows::Label> labels_in(const Table& table, const Column& column) {
  std::vector<LabelledRows::Label> labels;
  for (std::uint32_t row = 0; row < table.rows.size(); ++row) {
    const Value cell = table.cell(column, row);
    if (!cell.is_string() || cell.text().empty()) continue;
    auto label = std::find_if(labels.begin(), labels.end(), [&](const LabelledRows::Label& known) {
      return equals_ignoring_case(known.cell.text(), cell.text());
    });
    if (label == labels.end() && labels.size() == k_most_distinct_labels) return {};
    if (label == labels.end()) label = labels.insert(label, {cell, {}});
    label->rows.push_back(row);
  }
  if (labels.size() == column.filled) labels.clear();
  return labels;
}

bool has_stem(const auto& words, std::string_view word) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view own) { return same_stem(own, word); });
}

}  // namespace

void each_summarised_table(const Receipt& receipt, FunctionRef<bool(Value)> wanted,
                           FunctionRef<void(const Table&, const std::vector<Value>&)> visit) {
  const std::set<NodeId> cut = objects_with_cut_lists(receipt);
  std::map<NodeId, std::size_t> tables_in;
  std::vector<Value> numbers;
  for (const Table& table : receipt.tables()) {
    // The neighbours of a case in a map of cases are other cases, and sum up nothing. Outer tables come
    // first.
    if (table.container.is_object()) tables_in[table.container.id()] = k_most_tables_of_an_object;
    const Value owner = table.container.parent();
    if (!owner.is_object() || table.rows.size() < 2 || cut.contains(owner.id()) ||
        ++tables_in[owner.id()] > k_most_tables_of_an_object)
      continue;
    numbers.clear();
    gather_numbers(receipt, owner, table.container, 0, wanted, numbers);
    if (!numbers.empty()) visit(table, numbers);
  }
}

LabelledRows::LabelledRows(const Table& table) : table_(table) {
  all_.rows.resize(table.rows.size());
  std::iota(all_.rows.begin(), all_.rows.end(), 0);
  for (const Column& column : table.columns) {
    if (column.kind != Kind::string || column.path.size() > 2 || columns_.size() == k_most_label_columns)
      continue;
    if (auto labels = labels_in(table, column); !labels.empty())
      columns_.push_back({&column, std::move(labels)});
  }
}

const LabelledRows::Label& LabelledRows::group_of(Value summary) const {
  if (summary == table_.container.parent()) return all_;
  for (const auto& [column, labels] : columns_) {
    const std::string_view own =
        Fields(summary)
            .find([key = column->path.back()](Value field) { return field.key_id() == key; })
            .text();
    for (const Label& label : labels) {
      if (label.cell.text() == own || equals_ignoring_case(label.cell.text(), summary.key())) return label;
    }
  }
  return all_;
}

Stems telling_words(const Receipt& receipt, const Name& name, const Table& table) {
  Stems words;
  for (const std::string& word : name.subject) {
    const Name& meaning = receipt.name(word);
    if (!meaning.is(k_number_of_words) && !meaning.is(k_row_nouns) && !meaning.is(k_filler_words) &&
        !has_stem(receipt.name(table.container).subject, word))
      words.emplace_back(word);
  }
  return words;
}

bool all_among(const Stems& words, const Stems& first, const Stems& second) {
  return std::all_of(words.begin(), words.end(),
                     [&](std::string_view word) { return has_stem(first, word) || has_stem(second, word); });
}

}  // namespace benchaudit::count
