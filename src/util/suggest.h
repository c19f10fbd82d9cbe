#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace benchaudit {

/// "; did you mean `x`?" for the known word closest to a mistyped one, or "" if none is close.
std::string did_you_mean(std::string_view typed, const std::vector<std::string_view>& known);

}  // namespace benchaudit
