#include "checks/published/excuses.h"

#include <algorithm>
#include <cmath>

namespace benchaudit::published {
namespace {

float bits_to_pick_from(std::size_t count) {
  return std::log2(static_cast<float>(count));
}

}  // namespace

bool is_in_file(const Number& number, const Evidence& bound, const Scale& scale) {
  const Catalogue& file = *bound.match->file;
  const Digits digits(number);
  if (!digits.fit_any(file.phases)) return false;
  return std::ranges::any_of(file.model.numbers.all(), [&](const Place* place) {
    const float needed =
        bits_to_pick_from(place->key == bound.place->key ? 2 * place->cells.size() : file.phases.size());
    return std::ranges::any_of(place->cells, [&](Value value) {
      if (!value.is_number() || !digits.fit(phase_of(value.number()))) return false;
      const Evidence other{bound.match, place, value, file.interval(*place, value)};
      Agreement found = compare(number, other, all_scales().front()).agreement;
      if (!found.holds) found = compare(number, other, scale).agreement;
      return found.holds && (value.parent() == bound.value.parent() || found.bits >= needed);
    });
  });
}

bool is_in_other_row(const Number& number, const Evidence& bound, std::span<const Field> fields,
                     std::size_t subject) {
  const std::size_t candidates = candidates_of(subject, fields);
  return std::ranges::any_of(fields, [&](const Field& field) {
    const std::vector<Evidence>& rows = field.by_subject[subject];
    return std::ranges::any_of(rows, [&](const Evidence& other) {
      // The neighbouring field of its own row is a slip in copying.
      if (other.match == bound.match) return false;
      const Agreement found = compare(number, other, all_scales().front()).agreement;
      return found.holds &&
             found.bits >=
                 k_bits_beyond_chance +
                     bits_to_pick_from(other.place->key == bound.place->key ? rows.size() : candidates);
    });
  });
}

}  // namespace benchaudit::published
