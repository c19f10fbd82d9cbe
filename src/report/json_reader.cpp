#include "report/json_reader.h"

#include <simdjson.h>

#include <charconv>
#include <limits>

namespace benchaudit::report {

struct JsonObject::Members {
  simdjson::dom::object object;
};

namespace {

template <typename T>
T typed(const auto& element, std::string_view key) {
  T value{};
  if (element.get(value) != simdjson::SUCCESS) JsonObject::reject(key);
  return value;
}

std::uint64_t from_hex_digits(std::string_view digits, std::string_view key) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
  if (error != std::errc() || end != digits.data() + digits.size()) JsonObject::reject(key);
  return value;
}

double number_or_non_finite(simdjson::dom::element element, std::string_view key) {
  if (!element.is_string()) return typed<double>(element, key);
  const auto word = typed<std::string_view>(element, key);
  if (word == "NaN") return std::numeric_limits<double>::quiet_NaN();
  if (word != "Infinity" && word != "-Infinity") JsonObject::reject(key);
  return (word == "Infinity" ? 1 : -1) * std::numeric_limits<double>::infinity();
}

}  // namespace

void JsonObject::parse(std::string_view text, FunctionRef<void(const JsonObject&)> visit) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.empty()) throw Error("it is empty");
  simdjson::dom::parser parser;
  Members top;
  const simdjson::error_code error = parser.parse(text.data(), text.size()).get(top.object);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error != simdjson::SUCCESS) throw Error("it is not a complete JSON object");
  visit(JsonObject(top));
}

bool JsonObject::has(std::string_view key) const {
  return members_.object[key].error() == simdjson::SUCCESS;
}

std::string JsonObject::string(std::string_view key) const {
  return std::string(typed<std::string_view>(members_.object[key], key));
}

std::string JsonObject::path(std::string_view key) const {
  const std::string hex_key = std::string(key) + "_hex";
  if (!has(hex_key)) return string(key);
  const std::string digits = string(hex_key);
  std::string bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes += static_cast<char>(from_hex_digits(std::string_view(digits).substr(i, 2), hex_key));
  }
  return bytes;
}

bool JsonObject::boolean(std::string_view key) const {
  return typed<bool>(members_.object[key], key);
}

std::size_t JsonObject::count(std::string_view key) const {
  return typed<std::uint64_t>(members_.object[key], key);
}

int JsonObject::position(std::string_view key) const {
  const std::size_t value = count(key);
  if (value > static_cast<std::size_t>(std::numeric_limits<int>::max())) reject(key);
  return static_cast<int>(value);
}

std::uint64_t JsonObject::hash(std::string_view key) const {
  return from_hex_digits(string(key), key);
}

Scalar JsonObject::scalar(std::string_view key) const {
  const auto element = typed<simdjson::dom::element>(members_.object[key], key);
  if (element.is_null()) return {};
  if (element.is_bool()) return typed<bool>(element, key);
  if (element.is_string()) return string(key);
  return typed<double>(element, key);
}

std::vector<std::string> JsonObject::strings(std::string_view key) const {
  const auto items = typed<simdjson::dom::array>(members_.object[key], key);
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const simdjson::dom::element item : items) texts.emplace_back(typed<std::string_view>(item, key));
  return texts;
}

std::vector<double> JsonObject::numbers(std::string_view key) const {
  const auto items = typed<simdjson::dom::array>(members_.object[key], key);
  std::vector<double> values;
  values.reserve(items.size());
  for (const simdjson::dom::element item : items) values.push_back(number_or_non_finite(item, key));
  return values;
}

void JsonObject::object(std::string_view key, FunctionRef<void(const JsonObject&)> visit) const {
  const Members members{typed<simdjson::dom::object>(members_.object[key], key)};
  visit(JsonObject(members));
}

void JsonObject::objects(std::string_view key, FunctionRef<void(const JsonObject&)> visit) const {
  for (const simdjson::dom::element item : typed<simdjson::dom::array>(members_.object[key], key)) {
    const Members members{typed<simdjson::dom::object>(item, key)};
    visit(JsonObject(members));
  }
}

void JsonObject::reject(std::string_view key) {
  throw Error("`" + std::string(key) + "` is missing or not valid");
}

}  // namespace benchaudit::report
