#include "kernels/arguments.h"

#include <fmt/core.h>

#include "benchaudit/status.h"
#include "util/text.h"

namespace benchaudit::kernels {
namespace {

Argument parse_argument(std::string_view text) {
  if (text == "true" || text == "false") return text == "true" ? 1.0 : 0.0;
  if (const auto number = parse_number(text)) return *number;
  std::vector<double> list;
  for (const std::string_view part : split(text, ',')) {
    const auto number = parse_number(part);
    if (!number) return std::string(text);
    list.push_back(*number);
  }
  return list;
}

}  // namespace

void add_assignment(Arguments& arguments, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos)
    throw Error(fmt::format("`{}` should have the form NAME=VALUE", clip(assignment, 40)));
  arguments[std::string(assignment.substr(0, equals))] = parse_argument(assignment.substr(equals + 1));
}

Arguments parse_assignments(std::string_view assignments) {
  Arguments arguments;
  for (const std::string_view assignment : split(assignments, ' ')) {
    if (!assignment.empty()) add_assignment(arguments, assignment);
  }
  return arguments;
}

}  // namespace benchaudit::kernels
