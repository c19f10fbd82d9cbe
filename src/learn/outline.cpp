#include "learn/outline.h"

#include <algorithm>

#include "learn/notation.h"
#include "relations/search.h"
#include "util/text.h"

namespace benchaudit::learn {
namespace {

constexpr std::size_t k_most_sites = 400;
constexpr std::size_t k_most_required = 96;
constexpr std::size_t k_deepest_site = 8;
constexpr std::size_t k_most_landmarks = 12;
/// So few like objects are arms or metrics. More may be cases, which the next run can name otherwise.
constexpr std::size_t k_most_fixed_rows = 4;

/// File names, digests, versions and sizes are data, also where they are keys.
bool is_field_name(std::string_view key) {
  return is_quotable(key) && !is_digit(key.front()) && !(contains(key, "/") && contains(key, ".")) &&
         !(key.size() >= 16 && is_hex(key));
}

}  // namespace

class Outline::Reader {
 public:
  explicit Reader(Outline& outline) : outline_(outline) {}

  void visit(Value container, const std::string& selector, std::size_t depth) {
    if (depth > k_deepest_site || selector.size() > 600) return;
    const bool has_rows = places_.has_rows(container);
    if (container.is_object() && !note_fields(container, selector, has_rows)) return;
    const std::string row_selector = selector + (container.is_array() ? "[*]" : ".*");
    for (const Value child : container) {
      if (child.size() == 0 && !child.is_object()) continue;
      if (has_rows) {
        visit(child, row_selector, depth + 1);
      } else if (is_field_name(child.key())) {
        visit(child, selector + selector_step(child.key()), depth + 1);
      }
    }
  }

 private:
  /// False if there is no room for the site.
  bool note_fields(Value object, const std::string& selector, bool has_rows) {
    if (outline_.sites_.size() >= k_most_sites && !outline_.sites_.contains(selector)) return false;
    const auto [entry, added] = outline_.sites_.try_emplace(selector, Site{.order = outline_.sites_.size()});
    Site& site = entry->second;
    ++site.objects;
    site.has_rows = site.has_rows || has_rows;
    if (object.size() > k_most_required) {
      site.keys.clear();
    } else if (added) {
      for (const Value field : object) {
        if (!is_field_name(field.key())) continue;
        if (!has_rows && depth_of(selector) <= 3)
          outline_.features_.insert(selector + selector_step(field.key()));
        if (!field.is_null() && std::ranges::find(site.keys, field.key()) == site.keys.end())
          site.keys.emplace_back(field.key());
      }
    } else {
      std::erase_if(site.keys, [&](const std::string& key) { return !object[key] || object[key].is_null(); });
    }
    return true;
  }

  static std::size_t depth_of(const std::string& selector) {
    return static_cast<std::size_t>(
        std::ranges::count_if(selector, [](char c) { return c == '.' || c == '['; }));
  }

  Outline& outline_;
  Places places_;
};

Outline::Outline(Value root) {
  Reader(*this).visit(root, "$", 0);
  if (!root.is_object() || root.size() > k_most_required) return;
  for (const Value section : root) {
    if (is_quotable(section.key())) sections_.emplace(section.key());
  }
}

bool Outline::resembles(const Outline& other) const {
  const auto shared = static_cast<std::size_t>(
      std::ranges::count_if(features_, [&](const std::string& f) { return other.features_.contains(f); }));
  const auto [least, most] = std::minmax({features_.size(), other.features_.size()});
  return most == 0 || (2 * shared > least && 3 * shared > most);
}

void Outline::narrow_to(const Outline& other) {
  ++receipts_;
  sections_.insert(other.sections_.begin(), other.sections_.end());
  for (const auto& [selector, theirs] : other.sites_) {
    // A site that one receipt lacks lies in an optional field or an empty list; its fields are required if it
    // is there.
    const auto [entry, added] = sites_.try_emplace(selector, theirs);
    if (added) continue;
    Site& site = entry->second;
    site.objects += theirs.objects;
    site.has_rows = site.has_rows || theirs.has_rows;
    const std::vector<std::string>& kept = theirs.keys;
    std::erase_if(site.keys,
                  [&](const std::string& key) { return std::ranges::find(kept, key) == kept.end(); });
  }
}

std::vector<std::pair<std::string, const Outline::Site*>> Outline::sites_with_fields() const {
  std::vector<std::pair<std::string, const Site*>> found;
  for (const auto& [selector, site] : sites_) {
    const bool names_cases = site.has_rows && site.objects == 1 && site.keys.size() > k_most_fixed_rows;
    if (!site.keys.empty() && !names_cases) found.emplace_back(selector, &site);
  }
  std::ranges::stable_sort(found,
                           [](const auto& a, const auto& b) { return a.second->order < b.second->order; });
  return found;
}

std::vector<Check> Outline::required_fields() const {
  std::vector<Check> checks;
  for (const auto& [selector, site] : sites_with_fields()) {
    Check& check =
        checks.emplace_back(Check{.topic = Topic::required, .each = selector, .support = site->objects});
    for (const std::string_view key : site->keys) check.required.push_back(relative_selector({&key, 1}));
  }
  return checks;
}

std::vector<std::string> Outline::landmarks() const {
  std::vector<std::string> all;
  for (const auto& [selector, site] : sites_with_fields()) {
    if (site->objects < receipts_ || site->has_rows) continue;
    for (const std::string& key : site->keys) all.push_back(selector + selector_step(key));
  }
  std::vector<std::string> chosen;
  for (const std::size_t position : relations::spread(all.size(), k_most_landmarks))
    chosen.push_back(all[position]);
  return chosen;
}

std::vector<std::string> Outline::match_selectors() const {
  for (const auto& [selector, site] : sites_with_fields()) {
    if (site->keys.size() < 2 || site->has_rows || site->objects < receipts_) continue;
    const std::span<const std::string> keys(site->keys.data(), std::min<std::size_t>(site->keys.size(), 6));
    const std::size_t half = keys.size() < 4 ? keys.size() : keys.size() / 2;
    std::vector<std::string> selectors{selector + selector_choice(keys.first(half))};
    if (half < keys.size()) selectors.push_back(selector + selector_choice(keys.subspan(half)));
    return selectors.front().size() < 900 && selectors.back().size() < 900 ? selectors
                                                                           : std::vector<std::string>();
  }
  return {};
}

}  // namespace benchaudit::learn
