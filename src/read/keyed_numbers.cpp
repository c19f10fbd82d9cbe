#include "read/keyed_numbers.h"

#include "read/number.h"

namespace benchaudit::read {

Meaning KeyedNumbers::meaning(KeyId key) {
  if (key >= meanings_.size()) meanings_.resize(key + 1);
  std::optional<Meaning>& known = meanings_[key];
  if (!known) known = limits_.meaning(builder_.key_text(key));
  return *known;
}

Meaning KeyedNumbers::meaning(Place place) {
  Meaning own = meaning(place.key);
  if (own.dimension != 0 || own.is_statistic || !own.has_subject) return own;
  const Meaning outer = meaning(place.outer_key);
  own.is_identifier |= outer.is_identifier;
  own.is_label |= outer.is_label;
  return own;
}

Printed KeyedNumbers::whole_if_count(const Printed& number, KeyId key) {
  return meaning(key).is_count ? as_count(number) : number;
}

bool KeyedNumbers::add_quoted(std::string_view content, std::size_t offset, Place place) {
  std::optional<Printed> number = plain_number(content);
  std::size_t length = content.size();
  if (number) {
    if (only_looks_like_number(content) || is_kept_as_text(meaning(place), content)) return false;
  } else {
    // "12.5 ms" is a number only under a key whose unit it converts to.
    const auto written = written_number(content);
    if (!written || written->suffix.empty() || written->suffix[0] == '-') return false;
    const Meaning key = meaning(place.key);
    const auto unit = key.dimension != 0 ? unit_named(written->suffix, limits_) : std::nullopt;
    number = plain_number(written->token);
    if (!number || !unit || unit->dimension != key.dimension) return false;
    number = rescaled(*number, unit->scale / key.scale);
    length = unit->scale == key.scale ? written->token.size() : 0;
  }
  number->quoted = true;
  builder_.number(*number, offset, length);
  return true;
}

}  // namespace benchaudit::read
