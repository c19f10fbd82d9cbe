#include "packs/pack_table.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "util/suggest.h"
#include "util/text.h"

namespace benchaudit::packs {

struct PackTable::Place {
  std::shared_ptr<const toml::table> top;
  const toml::table* table;
  Pack* pack;
  const Translator* translator;
};

namespace {

[[noreturn]] void reject_at(const Pack& pack, const toml::source_region& at, std::string_view mistake) {
  throw Error(fmt::format("{}:{}:{}: {}", pack.file, at.begin.line, at.begin.column, mistake));
}

std::string float_literal(double number) {
  if (std::isnan(number)) return "(0/0)";
  return std::isinf(number) ? fmt::format("({}/0)", number < 0 ? -1 : 1) : fmt::format("{:#}", number);
}

Result<std::string> value_as_lua(const toml::node& node, const Translator& translator) {
  if (const auto* text = node.as_string()) return translator.text(text->get());
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* number = node.as_floating_point()) return float_literal(number->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  std::vector<std::pair<std::string, const toml::node*>> items;
  if (const auto* list = node.as_array()) {
    items.reserve(list->size());
    for (const toml::node& item : *list) items.emplace_back("", &item);
  } else if (const auto* table = node.as_table()) {
    items.reserve(table->size());
    for (const auto& [key, item] : *table) items.emplace_back("[" + lua_literal(key.str()) + "]=", &item);
  } else {
    return fail("write a date or a time as a string");
  }
  std::string lua = "{";
  for (const auto& [prefix, item] : items) {
    auto value = value_as_lua(*item, translator);
    if (!value) return value;
    lua += prefix + *value + ",";
  }
  return lua + "}";
}

/// toml++ recurses once for each part of a dotted key, without a limit.
void refuse_deep_keys(const Pack& pack, std::string_view text) {
  constexpr std::ptrdiff_t k_most_dots = 500;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (std::count(line.begin(), line.end(), '.') > k_most_dots)
      throw Error(
          fmt::format("{}:{}:1: the line has over {} dots; break it up", pack.file, number, k_most_dots));
  }
}

}  // namespace

PackTable PackTable::parse(std::string_view text, Pack& pack, const Translator& translator) {
  if (!pack.builtin) refuse_deep_keys(pack, text);
  try {
    const auto top = std::make_shared<const toml::table>(toml::parse(text));
    return PackTable(std::make_shared<Place>(Place{top, top.get(), &pack, &translator}));
  } catch (const toml::parse_error& mistake) {
    reject_at(pack, mistake.source(), mistake.description());
  }
}

int PackTable::line() const {
  return static_cast<int>(place_->table->source().begin.line);
}

bool PackTable::has(std::string_view key) const {
  return place_->table->contains(key);
}

std::vector<std::string> PackTable::keys() const {
  std::vector<std::string> keys;
  keys.reserve(place_->table->size());
  for (const auto& [key, value] : *place_->table) keys.emplace_back(key.str());
  return keys;
}

void PackTable::allow_only(const std::vector<std::string_view>& known) const {
  for (const auto& [key, value] : *place_->table) {
    if (std::find(known.begin(), known.end(), key.str()) != known.end()) continue;
    reject_at(*place_->pack, key.source(),
              fmt::format("unknown key `{}`{}", key.str(), did_you_mean(key.str(), known)));
  }
}

void PackTable::require(std::string_view key) const {
  if (!has(key)) reject(key, fmt::format("this table needs `{}`", key));
}

void PackTable::reject(std::string_view key, std::string_view mistake) const {
  const toml::node* node = place_->table->get(key);
  reject_at(*place_->pack, (node != nullptr ? node : place_->table)->source(), mistake);
}

std::optional<PackTable> PackTable::table(std::string_view key) const {
  if (!has(key)) return {};
  Place inner = *place_;
  inner.table = place_->table->get_as<toml::table>(key);
  if (inner.table == nullptr) reject(key, fmt::format("`{}` must be a table", key));
  return PackTable(std::make_shared<Place>(std::move(inner)));
}

std::vector<PackTable> PackTable::tables(std::string_view key) const {
  if (!has(key)) return {};
  const toml::array* list = place_->table->get_as<toml::array>(key);
  if (list == nullptr || !list->is_array_of_tables())
    reject(key, fmt::format("write `{0}` as `[[{0}]]`", key));
  std::vector<PackTable> tables;
  tables.reserve(list->size());
  for (const toml::node& item : *list) {
    Place inner = *place_;
    inner.table = item.as_table();
    tables.push_back(PackTable(std::make_shared<Place>(std::move(inner))));
  }
  return tables;
}

std::optional<std::int64_t> PackTable::integer(std::string_view key) const {
  const auto value = (*place_->table)[key].value_exact<std::int64_t>();
  if (!value && has(key)) reject(key, fmt::format("`{}` must be a whole number", key));
  return value;
}

bool PackTable::boolean(std::string_view key, bool fallback) const {
  const auto value = (*place_->table)[key].value_exact<bool>();
  if (!value && has(key)) reject(key, fmt::format("`{}` must be true or false", key));
  return value.value_or(fallback);
}

std::string PackTable::string(std::string_view key) const {
  auto value = (*place_->table)[key].value_exact<std::string>();
  if (!value && has(key)) reject(key, fmt::format("`{}` must be a string", key));
  return std::move(value).value_or("");
}

std::vector<std::string> PackTable::strings(std::string_view key) const {
  if (!has(key)) return {};
  const toml::array* list = place_->table->get_as<toml::array>(key);
  if (list == nullptr) return {string(key)};
  std::vector<std::string> strings;
  strings.reserve(list->size());
  for (const toml::node& item : *list) {
    if (!item.is_string())
      reject_at(*place_->pack, item.source(), fmt::format("`{}` must hold strings", key));
    strings.push_back(item.as_string()->get());
  }
  return strings;
}

std::optional<Selector> PackTable::selector(std::string_view key) const {
  if (!has(key)) return {};
  auto selector = parse_selector(string(key));
  if (!selector) reject(key, selector.error().message);
  return std::move(*selector);
}

std::vector<Selector> PackTable::selectors(std::string_view key) const {
  std::vector<Selector> selectors;
  for (const std::string& text : strings(key)) {
    auto selector = parse_selector(text);
    if (!selector) reject(key, selector.error().message);
    selectors.push_back(std::move(*selector));
  }
  return selectors;
}

Expression PackTable::add_code(std::string_view key, Result<std::string> lua) const {
  if (!lua) reject(key, lua.error().message);
  const toml::node& node = *place_->table->get(key);
  std::string written = node.is_string() ? node.as_string()->get() : *lua;
  // TOML drops a line break that follows the opening quotes, so count back from the end.
  const auto breaks = static_cast<int>(std::count(written.begin(), written.end(), '\n'));
  const int first = static_cast<int>(node.source().begin.line);
  const int line = std::clamp(static_cast<int>(node.source().end.line) - breaks, first, first + 1);
  place_->pack->code.push_back({std::move(written), std::move(*lua), line});
  return {static_cast<int>(place_->pack->code.size()) - 1};
}

Expression PackTable::expression(std::string_view key) const {
  const toml::node* node = place_->table->get(key);
  if (node == nullptr) return {};
  const Translator& translator = *place_->translator;
  return add_code(key,
                  node->is_string() ? translator.expression(string(key)) : value_as_lua(*node, translator));
}

Expression PackTable::text(std::string_view key) const {
  if (!has(key)) return {};
  const std::string written = string(key);
  const Expression expression = add_code(key, place_->translator->text(written));
  place_->pack->code.back().is_literal = written.find_first_of("{}") == std::string::npos;
  return expression;
}

Expression PackTable::script(std::string_view key) const {
  return has(key) ? add_code(key, string(key)) : Expression();
}

Scope PackTable::scope() const {
  return {.each = selector("each").value_or(Selector{.text = "$"}),
          .fields = selectors("field"),
          .when = expression("when"),
          .line = line()};
}

}  // namespace benchaudit::packs
