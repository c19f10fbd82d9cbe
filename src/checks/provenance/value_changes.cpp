#include "checks/provenance/value_changes.h"

#include <algorithm>
#include <unordered_map>

namespace benchaudit::provenance {
namespace {

using ValueChanges = std::vector<ValueChange>;

void compare_values(Value before, Value after, ValueChanges& changes);

void compare_objects(Value before, Value after, ValueChanges& changes) {
  std::unordered_map<std::string_view, Value> old_members;
  std::unordered_map<std::string_view, Value> new_members;
  for (const Value member : before) old_members[member.key()] = member;
  for (const Value member : after) new_members[member.key()] = member;
  // Of a repeated key only the last counts.
  for (const Value member : after) {
    if (new_members[member.key()] == member) compare_values(old_members[member.key()], member, changes);
  }
  for (const Value member : before) {
    if (!new_members.contains(member.key())) changes.push_back({member, {}});
  }
}

/// Drops from both lists the pairs of items to which `identity` gives the same number, and compares them.
void pair_items(std::vector<Value>& before, std::vector<Value>& after, std::uint64_t (*identity)(Value),
                ValueChanges& changes) {
  std::unordered_map<std::uint64_t, std::vector<Value*>> waiting;
  for (auto item = before.rbegin(); item != before.rend(); ++item) waiting[identity(*item)].push_back(&*item);
  for (Value& item : after) {
    const auto twins = waiting.find(identity(item));
    if (twins == waiting.end() || twins->second.empty()) continue;
    compare_values(*twins->second.back(), item, changes);
    item = *twins->second.back() = Value();
    twins->second.pop_back();
  }
  std::erase(before, Value());
  std::erase(after, Value());
}

/// Of a row's first text, which usually names it.
std::uint64_t label_hash(Value row) {
  for (const Value field : row) {
    if (field.is_string()) return content_hash(field);
  }
  return 0;
}

void compare_lists(Value before, Value after, ValueChanges& changes) {
  std::vector<Value> old_items;
  std::vector<Value> new_items;
  old_items.reserve(before.size());
  new_items.reserve(after.size());
  for (const Value item : before) old_items.push_back(item);
  for (const Value item : after) new_items.push_back(item);
  // Samples keep their places. Rows are found again wherever they have moved.
  if (before.size() != after.size() || !before.at(0).is_number()) {
    pair_items(old_items, new_items, &content_hash, changes);
    pair_items(old_items, new_items, &label_hash, changes);
  }
  for (std::size_t i = 0; i < std::max(old_items.size(), new_items.size()); ++i)
    compare_values(i < old_items.size() ? old_items[i] : Value(),
                   i < new_items.size() ? new_items[i] : Value(), changes);
}

void compare_values(Value before, Value after, ValueChanges& changes) {
  if (before.is_object() && after.is_object()) {
    compare_objects(before, after, changes);
  } else if (before.is_array() && after.is_array()) {
    compare_lists(before, after, changes);
  } else if (before.kind() != after.kind() ||
             (before.text() != after.text() ? !same_content(before, after)
                                            : before.is_true() != after.is_true())) {
    changes.push_back({before, after});
  }
}

}  // namespace

std::vector<ValueChange> value_changes(Value before, Value after) {
  ValueChanges changes;
  compare_values(before, after, changes);
  return changes;
}

}  // namespace benchaudit::provenance
