#include "checks/derived/role.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "checks/derived/scope.h"
#include "checks/derived/words.h"

namespace benchaudit::derived {
namespace {

/// Equal for claims that the same operands should explain.
std::uint64_t likeness(const Receipt& receipt, const Claim& claim) {
  std::uint64_t hash = 0;
  const auto mix = [&](std::uint64_t part) { hash = mixed(hash, part); };
  mix(claim.value.key_id());
  mix(claim.named.key_id());
  const Value owner = claim.owner();
  // The first keys tell shapes apart well enough, and keep the cost of a huge object linear.
  for (std::size_t i = 0; i < std::min<std::size_t>(owner.size(), 48); ++i) {
    const Value field = owner.at(i);
    if (field.is_number()) mix(field.key_id());
  }
  mix(std::hash<double>()(receipt.unit(owner).scale));
  for (Value above = owner; above; above = above.parent()) mix(above.is_array() ? 1 : 2);
  return hash;
}

/// A quick test for the usual case: the next item of a list, or the same field of the next record.
bool follows(const Claim& previous, const Claim& claim) {
  if (claim.named.is_array()) return previous.named == claim.named;
  const Value a = previous.owner();
  const Value b = claim.owner();
  if (claim.value != claim.named || previous.value.key_id() != claim.value.key_id() ||
      previous.value != previous.named || a.parent() != b.parent() || !a.parent().is_array() ||
      a.size() != b.size() || a.size() > 48)
    return false;
  const Node* x = &a.at(0).node();
  const Node* y = &b.at(0).node();
  return std::equal(x, x + a.size(), y,
                    [](const Node& m, const Node& n) { return m.key == n.key && m.kind == n.kind; });
}

/// Among many like objects with no baseline, "diff" or "delta" is the name of one more case.
bool is_one_of_many_cases(const Receipt& receipt, Value object) {
  constexpr std::size_t k_many = 5;
  const Value parent = object.parent();
  std::size_t cases = 0;
  for (std::size_t i = 0; i < std::min(parent.size(), 4 * k_many); ++i) {
    const Value sibling = parent.at(i);
    const Name& name = receipt.name(sibling);
    if (name.has(k_baseline_words)) return false;
    if (cases < k_many && sibling.size() == object.size() && are_peers(object, sibling) &&
        !compares(role_of(name)))
      ++cases;
  }
  return cases == k_many;
}

}  // namespace

bool is_scatter(Statistic statistic) {
  using enum Statistic;
  return statistic == deviation || statistic == variance || statistic == standard_error || statistic == mad ||
         statistic == cv || statistic == range || statistic == iqr;
}

Role role_of(const Name& name) {
  if (is_scatter(name.statistic)) return Role::none;
  const Dimension dimension = name.unit.dimension;
  const bool percent = dimension == Dimension::percent;
  const bool measured = dimension != Dimension::none && !percent;
  if (name.has(k_speedup_words)) return percent ? Role::change : Role::speedup;
  if (name.has(k_change_words)) return measured ? Role::difference : Role::change;
  if (name.has(k_ratio_words) && (!measured || name.ends_with(k_ratio_words))) return Role::ratio;
  if (name.has(k_versus_words) && !measured) return percent ? Role::change : Role::ratio_hint;
  if (dimension == Dimension::rate) return Role::rate;
  if (dimension == Dimension::time) return name.has(k_per_words) ? Role::time_per_item : Role::none;
  if (percent || name.has(k_share_words)) return Role::share;
  if (!measured && name.has(k_throughput_words)) return Role::rate;
  const bool hinted = name.ends_with(k_ratio_hints) || name.starts_with(k_ratio_hints);
  return hinted && !measured && !(name.words.size() == 1 && name.words[0].size() == 1) ? Role::ratio_hint
                                                                                       : Role::none;
}

bool is_wish(const Receipt& receipt, Value value) {
  for (int level = 0; value && level < 3; ++level, value = value.parent()) {
    const Name& name = receipt.name(value);
    if (level == 0 ? name.has(k_not_a_result) : name.ends_with(k_not_a_result)) return true;
  }
  return false;
}

std::vector<std::vector<Claim>> find_claims(const Receipt& receipt) {
  std::vector<std::vector<Claim>> groups;
  std::unordered_map<std::uint64_t, std::size_t> by_likeness;
  std::size_t last = 0;
  const auto add = [&](const Claim& claim) {
    if (!std::isfinite(claim.value.number()) ||
        is_wish(receipt, claim.named.is_array() ? claim.named : claim.value))
      return;
    if (groups.empty() || !follows(groups[last].back(), claim)) {
      const auto [entry, added] = by_likeness.try_emplace(likeness(receipt, claim), groups.size());
      if (added) groups.emplace_back();
      last = entry->second;
    }
    groups[last].push_back(claim);
  };
  for (KeyId key = 1; key < receipt.document.key_count(); ++key) {
    const Role role = role_of(receipt.name(key));
    if (role == Role::none) continue;
    for (const NodeId id : receipt.document.members(key)) {
      const Value named = receipt.document.value(id);
      if (named.is_number()) add({named, named, role});
      if (named.is_array() && named.size() > 2 && role != Role::ratio_hint && role != Role::share) {
        for (const Value item : named) add({item, named, role});
      }
      if (!named.is_object() || !compares(role) || role == Role::ratio_hint) continue;
      if (role != Role::speedup && role != Role::ratio && is_one_of_many_cases(receipt, named)) continue;
      for (const Value inner : named) {
        const Name& name = receipt.name(inner);
        const bool is_arm = name.has(k_baseline_words) && !name.has(k_versus_words);
        if (inner.is_number() && !inner.is_integer() && !compares(role_of(name)) && !is_arm &&
            !is_scatter(name.statistic))
          add({inner, named, role});
      }
    }
  }
  return groups;
}

}  // namespace benchaudit::derived
