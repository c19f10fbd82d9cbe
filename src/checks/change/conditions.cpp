#include "checks/change/conditions.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "checks/change/words.h"
#include "checks/provenance/run_date.h"
#include "claims/run.h"
#include "util/text.h"

namespace benchaudit::change {
namespace {

constexpr std::size_t k_longest_condition = 48;
constexpr std::size_t k_most_words_of_a_key = 3;

bool is_condition(const Place& place) {
  if (place.in_view || place.is_row ||
      (place.kind != Kind::string && place.kind != Kind::boolean && !place.is_number()))
    return false;
  const Name& key = *place.name;
  // `precision: 0.93` and `cpu: 1.2` are results.
  if (key.is(k_condition)) return place.is_whole || !place.is_number();
  // More samples measure the same thing, and harnesses choose the length of their loops anew in each run.
  if (key.has(k_volatile) || key.has(words::k_repetitions) || key.has(words::k_inner_loop)) return false;
  const bool names_a_condition =
      place.kind == Kind::string && place.parent->name->is(k_condition) && place.parent->rows() == nullptr;
  return names_a_condition || place.role == model::Role::setting;
}

std::string shown(Value value) {
  return value.is_string() ? std::string(value.text()) : show(value);
}

/// The conditions in the `#` lines above a table: "# cpu: Apple M2" and "# arch: arm64  os: Darwin".
std::map<std::string_view, std::string_view> conditions_in_comments(const Receipt& receipt) {
  std::map<std::string_view, std::string_view> found;
  for (std::string_view rest = receipt.document.text(); rest.starts_with('#');) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    for (line = trim(line.substr(1)); !line.empty();) {
      const std::string_view entry = line.substr(0, line.find("  "));
      line = trim(line.substr(entry.size()));
      const std::size_t colon = entry.find_first_of(":=");
      if (colon == std::string_view::npos) continue;
      const Name& key = receipt.name(entry.substr(0, colon));
      if (key.ends_with(k_condition) && key.words.size() <= k_most_words_of_a_key)
        found.emplace(trim(entry.substr(0, colon)), trim(entry.substr(colon + 1)));
    }
  }
  return found;
}

}  // namespace

std::vector<std::string> differing_conditions(const Version& before, const Version& after) {
  std::vector<std::string> differences;
  std::set<std::string> said;
  const auto differ = [&](std::string_view key, std::string_view was, std::string_view is) {
    if (was.empty() || is.empty() || was == is) return;
    const std::string values = clip(was, k_longest_condition) + ", now " + clip(is, k_longest_condition);
    if (said.insert(values).second)
      differences.push_back(fmt::format("{}: {}", clip(key, k_longest_condition), values));
  };
  differ("machine", context_of(before.receipt).machine, context_of(after.receipt).machine);
  for (const Place& place : after.search.model().places()) {
    if (!is_condition(place)) continue;
    for (const Value value : place.cells) {
      const std::span<const Value> was = before.at(after.address(value));
      // Among the repetitions of a case, the first speaks for all.
      if (was.empty() || value != after.at(after.address(value)).front() || same_content(was.front(), value))
        continue;
      if (value.is_string() && provenance::latest_moment(value.text())) continue;
      differ(place.parent->name->is(k_condition) ? place.path(place.parent->parent) : std::string(place.key),
             shown(was.front()), shown(value));
      break;
    }
  }
  const auto old_comments = conditions_in_comments(before.receipt);
  for (const auto& [key, text] : conditions_in_comments(after.receipt)) {
    if (const auto was = old_comments.find(key); was != old_comments.end()) differ(key, was->second, text);
  }
  return differences;
}

}  // namespace benchaudit::change
