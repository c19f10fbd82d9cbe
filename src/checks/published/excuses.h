// A number's own value never binds it, but it may excuse it.
#pragma once

#include "checks/published/scale.h"

namespace benchaudit::published {

/// A number is not in a place by chance if it has these bits more than it takes to pick that place.
inline constexpr float k_bits_beyond_chance = 4;

/// Whether the number is beside the value that it is bound to, under the same key, or, if it has the digits
/// to tell, anywhere in that file.
bool is_in_file(const Number& number, const Evidence& bound, const Scale& scale);
/// Whether another row that the subject names has the number. A table may take one row from another run.
bool is_in_other_row(const Number& number, const Evidence& bound, std::span<const Field> fields,
                     std::size_t subject);

}  // namespace benchaudit::published
