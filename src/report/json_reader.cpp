#include "report/json_reader.h"

#include <simdjson.h>

#include <charconv>
#include <limits>

namespace benchaudit::report {

struct JsonObject::Members {
  simdjson::dom::object object;
  std::string_view long_list;
  std::vector<std::string_view> long_list_items;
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

void require_json(simdjson::error_code error) {
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error != simdjson::SUCCESS) throw Error("it is not a complete JSON object");
}

/// The text of each item of the list `key`, not yet validated. `text` has the capacity that simdjson needs.
std::vector<std::string_view> list_item_texts(const std::string& text, std::string_view key) {
  simdjson::ondemand::parser parser;
  simdjson::ondemand::document document;
  require_json(parser.iterate(text.data(), text.size(), text.capacity()).get(document));
  std::vector<std::string_view> items;
  simdjson::ondemand::array list;
  // What is wrong is said when the whole text is parsed.
  if (document[key].get(list) != simdjson::SUCCESS) return items;
  for (auto item : list) {
    simdjson::ondemand::object object;
    require_json(item.get(object));
    require_json(object.raw_json().get(items.emplace_back()));
  }
  return items;
}

}  // namespace

void JsonObject::parse(std::string text, std::string_view long_list,
                       FunctionRef<void(const JsonObject&)> visit) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.empty()) throw Error("it is empty");
  text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  Members top{.long_list = long_list, .long_list_items = list_item_texts(text, long_list)};
  const auto& items = top.long_list_items;
  const std::string rest =
      items.empty() ? text
                    : std::string(text.c_str(), items.front().data()) +
                          std::string(items.back().data() + items.back().size(), text.c_str() + text.size());
  simdjson::dom::parser parser;
  require_json(parser.parse(rest).get(top.object));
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
  if (key == members_.long_list) {
    simdjson::dom::parser parser;
    for (const std::string_view item : members_.long_list_items) {
      Members members;
      require_json(parser.parse(item.data(), item.size()).get(members.object));
      visit(JsonObject(members));
    }
  }
  for (const simdjson::dom::element item : typed<simdjson::dom::array>(members_.object[key], key)) {
    const Members members{typed<simdjson::dom::object>(item, key)};
    visit(JsonObject(members));
  }
}

void JsonObject::reject(std::string_view key) {
  throw Error("`" + std::string(key) + "` is missing or not valid");
}

}  // namespace benchaudit::report
