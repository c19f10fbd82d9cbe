#include "checks/stats/rows.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "checks/stats/words.h"
#include "util/text.h"

namespace benchaudit::stats {
namespace {

constexpr std::size_t k_most_groupings = 128;
constexpr std::size_t k_longest_label = 24;

}  // namespace

RowIndex::RowIndex(const Receipt& receipt, const Table& table)
    : receipt_(receipt), table_(table), all_(table.rows.size()) {
  std::iota(all_.begin(), all_.end(), 0);
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    const Column& column = table.columns[c];
    if (column.path.size() > 1 || column.kind == Kind::array) continue;
    // Warm-ups come first, so the first row shows whether a column marks them.
    if (marks_warmup(table.cell(column, 0))) warmup_columns_.push_back(c);
  }
}

bool RowIndex::marks_warmup(Value cell) const {
  if (cell.is_string() && cell.text().size() <= k_longest_label &&
      receipt_.name(cell.text()).is(k_warmup_words))
    return true;
  const Name& name = receipt_.name(cell);
  return name.ends_with(k_warmup_words) && (cell.is_true() || equals_ignoring_case(cell.text(), "true") ||
                                            (cell.number() == 1 && name.words.front() == "is"));
}

Value RowIndex::warmup_mark(std::uint32_t row) const {
  for (const std::size_t c : warmup_columns_) {
    if (const Value cell = table_.cell(table_.columns[c], row); marks_warmup(cell)) return cell;
  }
  return {};
}

const RowIndex::Groups& RowIndex::groups_by(const std::vector<std::size_t>& columns) {
  static const Groups k_no_groups;
  if (const auto known = groups_.find(columns); known != groups_.end()) return known->second;
  if (groups_.size() == k_most_groupings) return k_no_groups;
  Groups& groups = groups_[columns];
  for (const std::uint32_t row : all_) {
    std::uint64_t hash = 0;
    for (const std::size_t c : columns) hash = combine(hash, label_hash(table_.cell(table_.columns[c], row)));
    groups[hash].push_back(row);
  }
  return groups;
}

void RowIndex::add_selection(const std::vector<std::pair<std::size_t, const Label*>>& chosen,
                             std::vector<Selection>& selections) {
  Selection selection;
  std::uint64_t hash = 0;
  for (const auto& [column, label] : chosen) {
    selection.columns.push_back(column);
    if (label->key.empty()) selection.used.push_back(label->text);
    hash = combine(hash, label->hash);
  }
  if (chosen.empty()) return;
  const Groups& groups = groups_by(selection.columns);
  const auto group = groups.find(hash);
  if (group == groups.end()) return;
  selection.rows = &group->second;
  for (Selection& earlier : selections) {
    if (earlier.rows->size() != selection.rows->size() || *earlier.rows != *selection.rows) continue;
    if (earlier.columns.empty()) earlier = std::move(selection);
    return;
  }
  selections.push_back(std::move(selection));
}

/// The rows "fast-cold-1" and "fast-cold-2" of a map are runs of "fast" and of "fast-cold".
void RowIndex::select_by_key(const std::vector<Label>& labels, std::vector<Selection>& selections) {
  if (!by_key_) {
    by_key_.emplace();
    for (const std::uint32_t row : all_) {
      const std::string_view key = table_.rows[row].key();
      const std::size_t stem = key.find_last_not_of("0123456789") + 1;
      if (stem == 0 || stem == key.size() || stem > 2 * k_longest_label) continue;
      for (std::size_t end = 1; end <= stem; ++end) {
        if (is_separator(key[end - 1]) || (end < stem && !is_separator(key[end]))) continue;
        (*by_key_)[label_hash(key.substr(0, end))].push_back(row);
      }
    }
  }
  for (const Label& label : labels) {
    const auto group = label.is_text ? by_key_->find(label.hash) : by_key_->end();
    if (group != by_key_->end() && group->second.size() < all_.size())
      selections.push_back({.rows = &group->second, .used = {label.text}});
  }
}

std::vector<Selection> RowIndex::select(const std::vector<Label>& labels) {
  std::vector<Selection> selections{{.rows = &all_}};
  if (labels.empty()) return selections;
  const Document& document = *table_.rows.front().document();
  std::vector<std::pair<std::size_t, const Label*>> chosen;
  for (std::size_t c = 0; c < table_.columns.size(); ++c) {
    const Column& column = table_.columns[c];
    if (column.path.size() > 2) continue;
    const std::string_view key = document.key(column.path.back());
    const Name& name = receipt_.name(key);
    const Label* best = nullptr;
    for (const Label& label : labels) {
      const bool same_key = label.key == key;
      // A key such as "1024" may stand for a number in a column of sizes, but a count that happens to be
      // equal may not.
      const bool numeric_key = label.key.empty() && !label.text.empty() && is_digit(label.text.front());
      const bool eligible =
          same_key ? name.statistic == Statistic::none || name.statistic == Statistic::maximum
          : column.kind == Kind::string
              ? label.is_text
              : numeric_key && column.kind == Kind::number && name.unit.dimension != Dimension::time;
      if (!eligible || (best != nullptr && !same_key)) continue;
      if (groups_by({c}).contains(combine(0, label.hash))) best = &label;
    }
    if (best != nullptr) chosen.emplace_back(c, best);
  }
  add_selection(chosen, selections);
  // A number under the same key may be a result that some row shares by chance.
  std::erase_if(chosen, [&](const auto& pair) {
    return !pair.second->is_text && receipt_.name(pair.second->key).unit.dimension != Dimension::none;
  });
  add_selection(chosen, selections);
  auto by_key = chosen;
  std::erase_if(chosen, [](const auto& pair) { return !pair.second->is_text; });
  add_selection(chosen, selections);
  // One label may also occur, by chance, in a column that is about something else.
  std::erase_if(by_key, [&](const auto& pair) {
    return pair.second->key != document.key(table_.columns[pair.first].path.back());
  });
  add_selection(by_key, selections);
  if (table_.container.is_object()) select_by_key(labels, selections);
  return selections;
}

bool RowIndex::is_mixed(const std::vector<std::uint32_t>& rows) const {
  constexpr std::size_t k_rows_looked_at = 64;
  const std::size_t looked_at = std::min(rows.size(), k_rows_looked_at);
  for (std::size_t c = 0; c < table_.columns.size(); ++c) {
    const Column& column = table_.columns[c];
    if (column.kind != Kind::string && column.kind != Kind::boolean) continue;
    if (std::find(warmup_columns_.begin(), warmup_columns_.end(), c) != warmup_columns_.end()) continue;
    std::unordered_set<std::uint64_t> labels;
    for (std::size_t i = 0; i < looked_at; ++i)
      labels.insert(label_hash(table_.cell(column, rows[i * rows.size() / looked_at])));
    if (labels.size() > 1 && labels.size() < looked_at) return true;
  }
  return false;
}

}  // namespace benchaudit::stats
