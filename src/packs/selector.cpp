#include "packs/selector.h"

#include <algorithm>
#include <compare>
#include <span>

#include "packs/keys.h"
#include "util/function_ref.h"

namespace benchaudit::packs {
namespace {

/// Returns true to stop.
using Visitor = FunctionRef<bool(Value)>;

bool satisfies(Value value, const Condition& condition) {
  using enum Condition::Test;
  for (const std::string& name : condition.path) value = member_named(value, name);
  if (condition.test == exists || condition.test == absent) return bool(value) == (condition.test == exists);
  std::partial_ordering order = std::partial_ordering::unordered;
  if (value.kind() == condition.kind) {
    order = value.is_string() ? value.text() <=> std::string_view(condition.text)
            : value.is_null() ? std::partial_ordering::equivalent
                              : value.node().number <=> condition.number;
    // As in RFC 9535, false is not less than true.
    if (value.is_boolean() && std::is_neq(order)) order = std::partial_ordering::unordered;
  }
  switch (condition.test) {
    case equal:
      return std::is_eq(order);
    case unequal:
      return std::is_neq(order);
    case less:
      return std::is_lt(order);
    case at_most:
      return std::is_lteq(order);
    case greater:
      return std::is_gt(order);
    default:
      return std::is_gteq(order);
  }
}

bool passes_filter(Value value, const Step& step) {
  return std::any_of(step.filter.begin(), step.filter.end(), [&](const auto& group) {
    return std::all_of(group.begin(), group.end(), [&](const Condition& c) { return satisfies(value, c); });
  });
}

bool visit_children(const Step& step, Value parent, Visitor visit) {
  if (step.wildcard || !step.filter.empty()) {
    for (const Value child : parent) {
      if ((step.wildcard || passes_filter(child, step)) && visit(child)) return true;
    }
  }
  for (const std::string& name : step.names) {
    if (const Value child = member_named(parent, name); child && visit(child)) return true;
  }
  if (!parent.is_array()) return false;
  const auto size = static_cast<std::int64_t>(parent.size());
  const auto from_start = [&](std::int64_t index) { return index < 0 ? index + size : index; };
  for (const std::int64_t index : step.indices) {
    if (const Value child = parent.at(from_start(index)); child && visit(child)) return true;
  }
  if (!step.slice) return false;
  const std::int64_t end = std::min(from_start(step.slice->second), size);
  for (std::int64_t i = std::max<std::int64_t>(from_start(step.slice->first), 0); i < end; ++i) {
    if (visit(parent.at(i))) return true;
  }
  return false;
}

bool visit_path(std::span<const Step> steps, Value value, Visitor visit) {
  if (steps.empty()) return visit(value);
  return visit_children(steps.front(), value,
                        [&](Value child) { return visit_path(steps.subspan(1), child, visit); });
}

/// Whether two routes may lead to one value, so that repeats could multiply from step to step.
bool may_repeat(const Selector& selector) {
  return std::any_of(selector.steps.begin(), selector.steps.end(), [](const Step& step) {
    return step.descends || step.names.size() + step.indices.size() + (step.slice ? 1 : 0) > 1;
  });
}

std::vector<Value> with_descendants(std::vector<Value> pending) {
  if (pending.empty()) return pending;
  std::vector<bool> seen(pending.front().document()->node_count());
  std::vector<Value> all;
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    if (!value.is_container() || seen[value.id()]) continue;
    seen[value.id()] = true;
    all.push_back(value);
    for (const Value child : value) pending.push_back(child);
  }
  return all;
}

std::vector<Value> select_by_levels(const Selector& selector, Value start) {
  std::vector<Value> level{start};
  for (const Step& step : selector.steps) {
    if (step.descends) level = with_descendants(std::move(level));
    std::vector<Value> next;
    for (const Value parent : level) {
      visit_children(step, parent, [&](Value child) {
        next.push_back(child);
        return false;
      });
    }
    std::sort(next.begin(), next.end(),
              [](Value a, Value b) { return std::pair(a.offset(), a.id()) < std::pair(b.offset(), b.id()); });
    next.erase(std::unique(next.begin(), next.end()), next.end());
    level = std::move(next);
  }
  return level;
}

void visit_selected(const Selector& selector, Value current, Visitor visit) {
  if (!current) return;
  const Value start = selector.from_root ? current.document()->root() : current;
  if (selector.steps.size() == 1 && selector.steps[0].is_one_name()) {
    if (const Value member = member_named(start, selector.steps[0].names[0])) visit(member);
    return;
  }
  if (!may_repeat(selector)) {
    visit_path(selector.steps, start, visit);
    return;
  }
  for (const Value value : select_by_levels(selector, start)) {
    if (visit(value)) return;
  }
}

}  // namespace

void select(const Selector& selector, Value current, std::vector<Value>& found) {
  visit_selected(selector, current, [&](Value value) {
    found.push_back(value);
    return false;
  });
}

std::vector<Value> select(const Selector& selector, Value current) {
  std::vector<Value> found;
  select(selector, current, found);
  return found;
}

Value select_first(const Selector& selector, Value current) {
  Value first;
  visit_selected(selector, current, [&](Value value) {
    first = value;
    return true;
  });
  return first;
}

}  // namespace benchaudit::packs
