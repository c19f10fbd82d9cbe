#include "checks/derived/formula.h"

#include <fmt/core.h>

#include <cmath>

#include "util/text.h"

namespace benchaudit::derived {
namespace {

constexpr Interval k_one = Interval::exact(1);

Interval unscaled(Form form, const Interval& b, const Interval& c) {
  switch (form) {
    case Form::copy:
      return b;
    case Form::inverse:
      return k_one / b;
    case Form::excess:
      return b - k_one;
    case Form::inverse_drop:
      return k_one - k_one / b;
    case Form::product:
      return b * c;
    case Form::quotient:
      return b / c;
    case Form::quotient_after_first:
      return (b - k_one) / c;
    case Form::sum:
      return b + c;
    case Form::difference:
      return b - c;
    case Form::midpoint:
      return (b + c) * Interval::exact(0.5);
    case Form::drop:
      return k_one - b / c;
    case Form::rise:
      return b / c - k_one;
    case Form::part_of_total:
      return b / (b + c);
  }
  return b;
}

std::string unscaled_text(Form form, std::string_view b, std::string_view c) {
  switch (form) {
    case Form::copy:
      return std::string(b);
    case Form::inverse:
      return fmt::format("1 / {}", b);
    case Form::excess:
      return fmt::format("{} - 1", b);
    case Form::inverse_drop:
      return fmt::format("1 - 1 / {}", b);
    case Form::product:
      return fmt::format("{} * {}", b, c);
    case Form::quotient:
      return fmt::format("{} / {}", b, c);
    case Form::quotient_after_first:
      return fmt::format("({} - 1) / {}", b, c);
    case Form::sum:
      return fmt::format("{} + {}", b, c);
    case Form::difference:
      return fmt::format("{} - {}", b, c);
    case Form::midpoint:
      return fmt::format("({} + {}) / 2", b, c);
    case Form::drop:
      return fmt::format("1 - {} / {}", b, c);
    case Form::rise:
      return fmt::format("{} / {} - 1", b, c);
    case Form::part_of_total:
      return fmt::format("{0} / ({0} + {1})", b, c);
  }
  return {};
}

bool needs_brackets(Form form) {
  return form == Form::excess || form == Form::inverse_drop || form == Form::sum ||
         form == Form::difference || form == Form::drop || form == Form::rise;
}

}  // namespace

Interval Formula::operator()(const Interval& b, const Interval& c) const {
  const Interval result = unscaled(form, b, c);
  return factor == 1 ? result : result * Interval::exact(factor);
}

std::string Formula::text(std::string_view b, std::string_view c, int factor_digits) const {
  std::string body = unscaled_text(form, b, c);
  const std::string multiplier = show_number(factor, factor_digits);
  if (multiplier == "1") return body;
  if (form == Form::inverse) return fmt::format("{} / {}", multiplier, b);
  if (needs_brackets(form)) body = fmt::format("({})", body);
  const double divisor = std::round(1 / factor);
  if (divisor > 1 && std::abs(divisor * factor - 1) < 1e-14)
    return fmt::format("{} / {}", body, show_number(divisor));
  return fmt::format("{} * {}", multiplier, body);
}

Interval with_float_noise(const Interval& interval) {
  const double noise = 2.5e-7 * std::abs(interval.value);
  return {interval.value, interval.low - noise, interval.high + noise};
}

}  // namespace benchaudit::derived
