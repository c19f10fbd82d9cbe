#include "checks/manifest/reference.h"

#include <fmt/core.h>

#include "util/text.h"

namespace benchaudit::manifest {

Value section_of(const Pin& pin) {
  const Value holder = pin.claim.parent();
  return pin.claim.key() == pin.written || !holder.parent() ? holder : holder.parent();
}

std::string quoted(std::string_view text) {
  return fmt::format("`{}`", clip(text, 200));
}

std::string some_of(std::span<const std::string_view> names) {
  constexpr std::size_t k_shown = 3;
  std::string shown;
  for (std::size_t i = 0; i < names.size() && i < k_shown; ++i) {
    if (i > 0) shown += i + 1 == names.size() ? " and " : ", ";
    shown += quoted(names[i]);
  }
  if (names.size() > k_shown) shown += fmt::format(" and {} more", names.size() - k_shown);
  return shown;
}

}  // namespace benchaudit::manifest
