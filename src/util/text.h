// Small string helpers. None depends on the locale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace benchaudit {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::string to_lower(std::string_view text);
std::string_view trim(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);
bool contains(std::string_view text, std::string_view part);
/// True for one or more decimal digits.
bool is_decimal(std::string_view text);
/// True for one or more hexadecimal digits, in either case.
bool is_hex(std::string_view text);
std::string to_hex(std::string_view bytes);

/// Keeps empty parts.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// At most `limit` bytes, cut between code points and ended with "..." if anything was dropped.
std::string clip(std::string_view text, std::size_t limit);
/// "1 file", "2 files".
std::string counted(std::size_t count, std::string_view singular, std::string_view plural = {});
/// For messages: whole numbers in full, others to `digits` significant digits.
std::string show_number(double value, int digits = 9);
/// The whole of `text` as a decimal number.
std::optional<double> parse_number(std::string_view text);

/// FNV-1a. It is stored in baselines and decides shards, so it must never change.
std::uint64_t stable_hash(std::string_view bytes, std::uint64_t seed = 0xcbf29ce484222325);
/// "run-.log" for "run-12.log": what the names of a numbered series have in common.
std::string without_digits(std::string_view text);

}  // namespace benchaudit
