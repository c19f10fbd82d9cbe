#include "packs/keys.h"

#include "util/text.h"

namespace benchaudit::packs {
namespace {

/// With more keys than this they are data, such as the paths of a manifest.
constexpr std::size_t k_most_folded_keys = 2000;
constexpr std::size_t k_small_object = 48;

bool same_when_folded(std::string_view a, std::string_view b) {
  const auto skip_separators = [](std::string_view text, std::size_t& at) {
    while (at < text.size() && (text[at] == '_' || text[at] == '-' || text[at] == ' ')) ++at;
  };
  for (std::size_t i = 0, j = 0;; ++i, ++j) {
    skip_separators(a, i);
    skip_separators(b, j);
    if (i == a.size() || j == b.size()) return i == a.size() && j == b.size();
    if (to_lower(a[i]) != to_lower(b[j])) return false;
  }
}

}  // namespace

std::optional<KeyId> resolve_key(const Document& document, std::string_view name) {
  if (const auto exact = document.find_key(name)) return exact;
  if (document.key_count() > k_most_folded_keys || name.empty() || !is_letter(name.front())) return {};
  if (contains(name, "/")) return {};
  const char initial = to_lower(name.front());
  for (KeyId key = 1; key < document.key_count(); ++key) {
    const std::string_view spelled = document.key(key);
    if (!spelled.empty() && to_lower(spelled.front()) == initial && same_when_folded(spelled, name))
      return key;
  }
  return {};
}

Value member_of(Value object, KeyId key) {
  if (!object.is_object()) return {};
  if (object.size() <= k_small_object) return object.member(key);
  const auto everywhere = object.document()->members(key);
  if (everywhere.size() >= object.size()) return object.member(key);
  for (auto id = everywhere.rbegin(); id != everywhere.rend(); ++id) {
    if (const Value member = object.document()->value(*id); member.parent() == object) return member;
  }
  return {};
}

Value member_named(Value object, std::string_view name) {
  if (!object.is_object()) return {};
  if (object.size() <= k_small_object) {
    if (const Value exact = object[name]) return exact;
  }
  const auto key = resolve_key(*object.document(), name);
  return key ? member_of(object, *key) : Value();
}

}  // namespace benchaudit::packs
