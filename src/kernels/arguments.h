// The values that select one problem of a kernel.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace benchaudit::kernels {

/// A flag is the number 0 or 1.
using Argument = std::variant<double, std::string, std::vector<double>>;

/// By name. The settings of an input's generator follow the input's name and a dot, as in "x.seed".
using Arguments = std::map<std::string, Argument, std::less<>>;

/// From "NAME=VALUE", where the value is a number, true, false, numbers with commas, or a word. Throws
/// `Error`.
void add_assignment(Arguments& arguments, std::string_view assignment);
/// From assignments with spaces between them.
Arguments parse_assignments(std::string_view assignments);

}  // namespace benchaudit::kernels
