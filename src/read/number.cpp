#include "read/number.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>

#include "util/text.h"

namespace benchaudit::read {
namespace {

constexpr std::string_view k_minus_sign = "\u2212";

std::size_t sign_length(std::string_view text) {
  if (text.starts_with(k_minus_sign)) return k_minus_sign.size();
  return text.starts_with('-') || text.starts_with('+') ? 1 : 0;
}

std::size_t digits_at(std::string_view text, std::size_t at) {
  std::size_t end = at;
  while (end < text.size() && is_digit(text[end])) ++end;
  return end - at;
}

/// The length of the space, of any width, that `text` starts with.
std::size_t space_length(std::string_view text) {
  static constexpr std::array<std::string_view, 4> k_spaces{" ", "\u00A0", "\u202F", "\u2009"};
  for (const std::string_view space : k_spaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

/// Where the groups of three digits that start at `at` end.
std::size_t groups_end(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  const bool punctuation = rest.starts_with(',') || rest.starts_with('.') || rest.starts_with('\'');
  const std::string_view separator = rest.substr(0, punctuation ? 1 : space_length(rest));
  while (!separator.empty() && text.substr(at).starts_with(separator) &&
         digits_at(text, at + separator.size()) == 3)
    at += separator.size() + 3;
  return at;
}

std::size_t exponent_end(std::string_view text, std::size_t at) {
  if (at + 1 >= text.size() || to_lower(text[at]) != 'e') return at;
  const std::size_t first = at + (text[at + 1] == '-' || text[at + 1] == '+' ? 2 : 1);
  const std::size_t digits = digits_at(text, first);
  return digits > 0 && digits <= 3 ? first + digits : at;
}

DecimalMark mark_of(char c) {
  return c == '.' ? DecimalMark::point : c == ',' ? DecimalMark::comma : DecimalMark::unknown;
}

}  // namespace

std::optional<Printed> non_finite(std::string_view token) {
  constexpr double k_infinity = std::numeric_limits<double>::infinity();
  const std::string_view word = token.substr(token.starts_with('-') || token.starts_with('+') ? 1 : 0);
  if (word.size() < 3 || (to_lower(word[0]) != 'n' && to_lower(word[0]) != 'i')) return std::nullopt;
  if (equals_ignoring_case(word, "nan") || word == "nan(ind)" || word == "nan(snan)")
    return Printed{.value = std::numeric_limits<double>::quiet_NaN()};
  if (equals_ignoring_case(word, "inf") || equals_ignoring_case(word, "infinity"))
    return Printed{.value = token[0] == '-' ? -k_infinity : k_infinity};
  return std::nullopt;
}

std::optional<Printed> plain_number(std::string_view token) {
  if (const auto value = parse_number(token); value && std::isfinite(*value))
    return printed_as(*value, token);
  return non_finite(token);
}

bool only_looks_like_number(std::string_view token) {
  constexpr std::size_t k_longest_count = 19;
  const std::size_t digits = digits_at(token, 0);
  if (digits > 1 && token[0] == '0') return true;
  if (digits == token.size()) return digits > k_longest_count;
  constexpr std::size_t k_shortest_id = 6;
  return token.size() >= k_shortest_id && is_hex(token);
}

bool is_kept_as_text(const Meaning& key, std::string_view token) {
  constexpr std::size_t k_shortest_id = 7;
  return key.is_label || (key.is_identifier && token.size() >= k_shortest_id && is_hex(token));
}

std::optional<WrittenNumber> written_number(std::string_view text) {
  const auto char_at = [&](std::size_t at) { return at < text.size() ? text[at] : '\0'; };
  const std::size_t first = sign_length(text);
  const std::size_t leading = digits_at(text, first);
  if (leading == 0 && (char_at(first) != '.' || digits_at(text, first + 1) == 0)) return std::nullopt;
  const std::size_t group = first + leading;
  // Nearly every cell is a whole number, or has a point that cannot be a thousands separator.
  if (group == text.size()) return WrittenNumber{text};
  if (const std::size_t decimals = text[group] == '.' ? digits_at(text, group + 1) : 0;
      decimals > 0 && decimals != 3 && group + 1 + decimals == text.size())
    return WrittenNumber{text, {}, DecimalMark::point};
  WrittenNumber number;
  std::size_t end = leading > 0 && leading <= 3 && text[first] != '0' ? groups_end(text, group) : group;
  const DecimalMark grouping = end > group ? mark_of(text[group]) : DecimalMark::unknown;
  const bool one_group = end == group + 4;
  number.grouped = end > group;
  if (const DecimalMark mark = mark_of(char_at(end));
      mark != DecimalMark::unknown && digits_at(text, end + 1) > 0) {
    if (mark == grouping) return std::nullopt;
    number.mark = mark;
    end += 1 + digits_at(text, end + 1);
  } else if (grouping != DecimalMark::unknown && one_group) {
    number.grouped = false;
    if (exponent_end(text, end) > end) {
      number.mark = grouping;
    } else {
      number.doubtful = text[group];
    }
  } else if (grouping != DecimalMark::unknown) {
    number.mark = grouping == DecimalMark::point ? DecimalMark::comma : DecimalMark::point;
  } else if (char_at(end) == '.' && end + 1 == text.size()) {
    ++end;
  }
  end = exponent_end(text, end);
  number.token = text.substr(0, end);
  number.suffix = text.substr(end + space_length(text.substr(end)));
  return number;
}

Printed WrittenNumber::value(DecimalMark assumed) const {
  const char decimal = (doubtful != 0 ? assumed : mark) == DecimalMark::comma ? ',' : '.';
  if (decimal == '.' && !grouped && doubtful != ',') {
    if (const auto number = plain_number(token)) return *number;
  }
  std::string plain = token.starts_with(k_minus_sign) ? "-" : "";
  for (const char c : token) {
    if (c == decimal) plain += '.';
    if (is_digit(c) || is_letter(c) || c == '-') plain += c;
  }
  return printed_as(parse_number(plain).value_or(std::numeric_limits<double>::quiet_NaN()), plain);
}

std::optional<Meaning> unit_named(std::string_view text, const Limits& limits) {
  constexpr std::size_t k_longest_unit = 16;
  const auto is_unit_character = [](char c) {
    return is_letter(c) || contains("%/ ", {&c, 1}) || (c & 0x80) != 0;
  };
  if (text.empty() || text.size() > k_longest_unit ||
      !std::all_of(text.begin(), text.end(), is_unit_character))
    return std::nullopt;
  // The vocabulary takes a lone "s" for a unit only after another word.
  const Meaning meaning = limits.meaning("value " + std::string(text));
  const bool is_one_word = !contains(text, " ");
  if (meaning.dimension == 0 || meaning.is_statistic || (meaning.has_subject && !is_one_word))
    return std::nullopt;
  return meaning;
}

Printed as_count(Printed number) {
  if (number.last_digit >= 0 || number.value != std::floor(number.value)) return number;
  return {.value = number.value, .integer = true, .quoted = number.quoted};
}

Printed rescaled(Printed number, double factor) {
  if (factor == 1) return number;
  constexpr double k_rounding = 1e-9;
  number.value *= factor;
  number.last_digit += static_cast<int>(std::ceil(std::log10(factor) - k_rounding));
  number.integer = false;
  return number;
}

}  // namespace benchaudit::read
