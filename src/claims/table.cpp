#include "claims/table.h"

#include <algorithm>
#include <array>

namespace benchaudit {
namespace {

constexpr std::size_t k_most_columns = 256;
constexpr std::size_t k_deepest_field = 4;

/// A column has a cell for every row, so very many sparse rows would take far more memory than their text.
std::size_t affordable_columns(const Table& table) {
  if (table.rows.size() < 1000) return k_most_columns;
  std::size_t fields = 0;
  for (const Value row : table.rows) fields += row.size();
  return std::clamp<std::size_t>(32 * fields / table.rows.size(), 4, k_most_columns);
}

/// Sorts the fields of each row into columns, through a trie of their keys.
class ColumnSorter {
 public:
  explicit ColumnSorter(Table& table) : table_(table), most_columns_(affordable_columns(table)) {
    const std::size_t fields = table.rows.empty() ? 0 : std::min(table.rows.front().size(), most_columns_);
    table.columns.reserve(fields);
    tallies_.reserve(fields);
    branches_.reserve(fields + 1);
    branches_.front().children.reserve(fields);
  }

  void add(Value object, std::size_t row, std::size_t branch = 0) {
    std::size_t guess = 0;
    for (const Value field : object) {
      const std::size_t child = find_branch(branch, field.key_id(), guess);
      if (child == 0) continue;
      if (!field.is_object()) {
        put(child, field, row);
      } else if (path_.size() + 1 < k_deepest_field) {
        path_.push_back(field.key_id());
        add(field, row, child);
        path_.pop_back();
      }
    }
  }

  void settle_kinds() {
    for (std::size_t c = 0; c < tallies_.size(); ++c) {
      const auto* most =
          std::max_element(tallies_[c].begin() + static_cast<int>(Kind::boolean), tallies_[c].end());
      table_.columns[c].filled = *most;
      if (*most > 0) table_.columns[c].kind = static_cast<Kind>(most - tallies_[c].begin());
    }
  }

 private:
  struct Branch {
    std::size_t column = k_most_columns;
    std::vector<std::pair<KeyId, std::uint32_t>> children;
  };

  /// 0 once the trie is full. Rows mostly repeat their key order, so the search starts after the last hit.
  std::size_t find_branch(std::size_t parent, KeyId key, std::size_t& guess) {
    auto& children = branches_[parent].children;
    for (std::size_t step = 0; step < children.size(); ++step, ++guess) {
      if (guess >= children.size()) guess = 0;
      if (children[guess].first == key) return children[guess++].second;
    }
    if (branches_.size() > 2 * k_most_columns) return 0;
    children.emplace_back(key, branches_.size());
    branches_.emplace_back();
    return branches_.size() - 1;
  }

  void add_column(KeyId key) {
    path_.push_back(key);
    table_.columns.push_back({.path = path_, .cells = std::vector<NodeId>(table_.rows.size(), k_no_node)});
    path_.pop_back();
    tallies_.emplace_back();
  }

  void put(std::size_t branch, Value field, std::size_t row) {
    std::size_t& column = branches_[branch].column;
    if (column == k_most_columns) {
      if (table_.columns.size() == most_columns_) return;
      column = table_.columns.size();
      add_column(field.key_id());
    }
    NodeId& cell = table_.columns[column].cells[row];
    if (cell == k_no_node) ++tallies_[column][static_cast<std::size_t>(field.kind())];
    cell = field.id();
  }

  Table& table_;
  std::size_t most_columns_;
  std::vector<Branch> branches_{1};
  std::vector<KeyId> path_;
  std::vector<std::array<std::size_t, static_cast<std::size_t>(Kind::object) + 1>> tallies_;
};

void collect_tables(Value value, std::vector<Table>& tables) {
  // Most containers are flat records and lists of samples.
  Value::Iterator child = value.begin();
  while (child != value.end() && !(*child).is_container()) ++child;
  if (child == value.end()) return;
  if (is_table(value)) {
    std::vector<Value> rows;
    rows.reserve(value.size());
    for (const Value row : value) {
      if (row.is_object()) rows.push_back(row);
    }
    tables.push_back(make_table(value, std::move(rows)));
  }
  for (; child != value.end(); ++child) {
    if ((*child).is_container()) collect_tables(*child, tables);
  }
}

}  // namespace

std::string Table::label(const Column& column) const {
  std::string text;
  for (const KeyId key : column.path) {
    if (!text.empty()) text += '.';
    text += rows.front().document()->key(key);
  }
  return text;
}

bool are_alike(Value a, Value b) {
  constexpr std::size_t k_most_compared = 32;
  const std::size_t compared = std::min(a.size(), k_most_compared);
  std::size_t shared = 0;
  for (std::size_t i = 0; i < compared; ++i) {
    const std::string_view key = a.at(i).key();
    if (b.at(i).key() == key || (b.size() <= k_most_columns && b[key])) ++shared;
  }
  return shared > 0 && 2 * shared >= std::max(compared, std::min(b.size(), k_most_compared));
}

bool is_table(Value container) {
  std::size_t objects = 0;
  std::size_t alike = 0;
  Value previous;
  for (const Value row : container) {
    if (!row.is_object()) {
      if (!row.is_null() && container.is_array()) return false;
      continue;
    }
    ++objects;
    if (previous && container.is_object() && are_alike(previous, row)) ++alike;
    previous = row;
  }
  if (container.is_array()) return objects > 0;
  return objects >= 2 && 4 * objects >= 3 * container.size() && 2 * alike >= objects;
}

Table make_table(Value container, std::vector<Value> rows) {
  Table table{.container = container, .rows = std::move(rows)};
  ColumnSorter sorter(table);
  for (std::size_t row = 0; row < table.rows.size(); ++row) sorter.add(table.rows[row], row);
  sorter.settle_kinds();
  return table;
}

std::vector<Table> find_tables(const Document& document) {
  std::vector<Table> tables;
  collect_tables(document.root(), tables);
  return tables;
}

}  // namespace benchaudit
