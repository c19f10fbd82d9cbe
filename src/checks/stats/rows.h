// Picks the rows of a table that a summary is about.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "claims/receipt.h"

namespace benchaudit::stats {

/// Something that identifies a summary: a field beside it, or a key or a word on the way to it.
struct Label {
  std::uint64_t hash = 0;
  std::string_view key;   ///< The field's key; empty for a key on the path.
  std::string_view text;  ///< For a key on the path, its text.
  bool is_text = true;    ///< A number or a flag is a label only under the same key.
};

struct Selection {
  const std::vector<std::uint32_t>* rows = nullptr;
  std::vector<std::size_t> columns;    ///< Those that the rows were chosen by.
  std::vector<std::string_view> used;  ///< The path keys and words that chose them.
};

class RowIndex {
 public:
  RowIndex(const Receipt& receipt, const Table& table);

  const Table& table() const { return table_; }
  const std::vector<std::uint32_t>& all() const { return all_; }
  /// All rows first, then the groups that the labels select.
  std::vector<Selection> select(const std::vector<Label>& labels);
  /// Whether the rows fall into groups by a label, so that a summary of some of them is as likely as of all.
  bool is_mixed(const std::vector<std::uint32_t>& rows) const;
  /// The field that marks the row as a warm-up, if it has one.
  Value warmup_mark(std::uint32_t row) const;
  bool has_warmups() const { return !warmup_columns_.empty(); }

 private:
  using Groups = std::unordered_map<std::uint64_t, std::vector<std::uint32_t>>;
  const Groups& groups_by(const std::vector<std::size_t>& columns);
  bool marks_warmup(Value cell) const;
  void select_by_key(const std::vector<Label>& labels, std::vector<Selection>& selections);
  void add_selection(const std::vector<std::pair<std::size_t, const Label*>>& chosen,
                     std::vector<Selection>& selections);

  const Receipt& receipt_;
  const Table& table_;
  std::vector<std::uint32_t> all_;
  std::vector<std::size_t> warmup_columns_;
  std::map<std::vector<std::size_t>, Groups> groups_;
  std::optional<Groups> by_key_;
};

}  // namespace benchaudit::stats
