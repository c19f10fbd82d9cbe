#include "checks/derived/rows.h"

#include <algorithm>

#include "checks/derived/words.h"

namespace benchaudit::derived {
namespace {

constexpr std::size_t k_compared_fields = 64;
constexpr std::size_t k_rows_to_show_a_constant = 4;
constexpr std::size_t k_longest_label = 48;

bool is_setting(Value field) {
  return field.is_string() || field.is_integer() || field.is_boolean();
}

std::size_t shared_settings(Value a, Value b) {
  std::size_t shared = 0;
  for (std::size_t i = 0; i < std::min({a.size(), b.size(), k_compared_fields}); ++i) {
    if (is_setting(a.at(i)) && a.at(i).key_id() == b.at(i).key_id() && same_content(a.at(i), b.at(i)))
      ++shared;
  }
  return shared;
}

Value counterpart(Value field, Value object) {
  const Value same_place = object.at(field.index());
  if (same_place.key_id() == field.key_id()) return same_place;
  return object.size() <= 4 * k_compared_fields ? object.member(field.key_id()) : Value();
}

bool same_setting(Value a, Value b) {
  if (a.kind() != b.kind()) return false;
  return a.is_container() ? a.is_object() || a.size() == b.size() : !a || same_content(a, b);
}

bool differs_from_all(Value row, std::span<const Value> others, std::span<const Value> operands, int depth) {
  for (std::size_t i = 0; i < std::min(row.size(), k_compared_fields); ++i) {
    const Value field = row.at(i);
    if (std::find(operands.begin(), operands.end(), field) != operands.end()) continue;
    // A few rows can share a measurement by chance.
    if (field.is_number() && !field.is_integer() && others.size() < k_rows_to_show_a_constant) continue;
    const Value usual = counterpart(field, others.front());
    if (field.is_object() && usual.is_object() && depth > 0) {
      std::vector<Value> inner;
      inner.reserve(others.size());
      for (const Value other : others) inner.push_back(counterpart(field, other));
      if (differs_from_all(field, inner, operands, depth - 1)) return true;
    } else if (!same_setting(field, usual) && std::all_of(others.begin(), others.end(), [&](Value other) {
                 return same_setting(counterpart(field, other), usual);
               })) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool BaselineRows::is_label(std::string_view text) const {
  if (text.empty() || text.size() > k_longest_label) return false;
  const Name& label = receipt_.name(text);
  const std::vector<std::string>& words = receipt_.name(like_.named).words;
  if (receipt_.name(like_.named).has(k_versus_words) || receipt_.name(like_.named).has(k_ratio_words)) {
    if (!label.words.empty() && label.words.size() < words.size() &&
        std::equal(label.words.rbegin(), label.words.rend(), words.rbegin()))
      return true;
  }
  return label.is(k_baseline_words) && text.size() > 1;
}

bool BaselineRows::is_named_setting(Value field) const {
  const Name& claim = receipt_.name(like_.named);
  if (!field.is_integer() || !claim.has(k_versus_words)) return false;
  const std::vector<std::string>& key = receipt_.name(field).subject;
  const auto number = std::find(claim.words.begin(), claim.words.end(), field.text());
  return number != claim.words.end() && number + 1 != claim.words.end() &&
         std::any_of(key.begin(), key.end(),
                     [&](const std::string& word) { return same_stem(word, number[1]); });
}

const BaselineRows::Found& BaselineRows::table_of(Value owner) {
  const Value table = owner.parent();
  const auto [entry, added] = tables_.try_emplace(table.id());
  Found& found = entry->second;
  if (!added) return found;
  const double neutral_value = like_.role == Role::change || like_.role == Role::difference ? 0 : 1;
  std::vector<Value> neutral;
  Value first;
  std::size_t peers = 0;
  for (const Value row : table) {
    if (!are_peers(owner, row)) continue;
    if (peers++ == 0) first = row;
    bool labelled = is_label(row.key());
    for (const Value field : row) {
      // A field that is called "baseline" names another row.
      labelled = labelled || is_named_setting(field) ||
                 (receipt_.name(field).has(k_baseline_words) ? field.is_true()
                                                             : field.is_string() && is_label(field.text()));
    }
    if (labelled) found.rows.push_back(row);
    const Value stated = row.member(like_.named.key_id());
    if (!stated || stated.is_null() || stated.number() == neutral_value) neutral.push_back(row);
  }
  found.labelled = !found.rows.empty() && found.rows.size() < peers;
  if (!found.labelled) found.rows = neutral.empty() ? std::vector{first} : std::move(neutral);
  if (peers < 2) found = {};
  return found;
}

bool BaselineRows::is_labelled(Value owner) {
  const Found& found = table_of(owner);
  return found.labelled && found.rows.size() == 1;
}

Value BaselineRows::pick(Value owner, Anchor anchor) {
  constexpr std::ptrdiff_t k_reach = 32;
  const std::span<const Value> rows = of(owner);
  if (rows.empty()) return {};
  if (anchor == Anchor::first_baseline || rows.size() == 1) return rows.front();
  const auto after =
      std::upper_bound(rows.begin(), rows.end(), owner, [](Value a, Value b) { return a.id() < b.id(); });
  Value best = after == rows.begin() ? rows.front() : after[-1];
  if (anchor == Anchor::latest_baseline) return best;
  std::size_t most = shared_settings(owner, best);
  const auto end = after + std::min(k_reach, rows.end() - after);
  for (auto row = after - std::min(k_reach, after - rows.begin()); row != end; ++row) {
    const std::size_t shared = shared_settings(owner, *row);
    if (shared > most) std::tie(most, best) = std::pair(shared, *row);
  }
  return best;
}

bool stands_apart(Value row, std::span<const Value> others, std::span<const Value> operands) {
  return !others.empty() && differs_from_all(row, others, operands, 2);
}

bool sums_up_rows(const Receipt& receipt, Value row) {
  const auto is_aggregate = [&](std::string_view text) {
    if (text.empty() || text.size() > k_longest_label) return false;
    const Name& label = receipt.name(text);
    return label.is(k_aggregate_words) || (label.statistic != Statistic::none && label.subject.empty());
  };
  // Elsewhere in a table, "sum" and "max" are more often the names of operations.
  if (row.index() > 0 && row.index() + 4 < row.parent().size()) return false;
  if (is_aggregate(row.key())) return true;
  for (std::size_t i = 0; i < std::min(row.size(), k_compared_fields); ++i) {
    if (row.at(i).is_string() && is_aggregate(row.at(i).text())) return true;
  }
  return false;
}

FailedRows::FailedRows(const Receipt& receipt) {
  rows_.reserve(receipt.facts.failed_rows.size());
  for (const Value row : receipt.facts.failed_rows) {
    if (row != receipt.root()) rows_.push_back(row.id());
  }
  std::sort(rows_.begin(), rows_.end());
}

bool FailedRows::hold(Value value) const {
  for (; value && !rows_.empty(); value = value.parent()) {
    if (std::binary_search(rows_.begin(), rows_.end(), value.id())) return true;
  }
  return false;
}

}  // namespace benchaudit::derived
