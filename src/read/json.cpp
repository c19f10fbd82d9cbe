#include "read/json.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <cstring>
#include <limits>

#include "util/text.h"

namespace benchaudit::read {
namespace {

namespace ondemand = simdjson::ondemand;
using simdjson::error_code;

/// A parser holds several times the size of its largest input, so only a small one is kept for reuse.
constexpr std::size_t k_kept_parser_bytes = std::size_t{1} << 20;

std::string_view without_trailing_space(std::string_view token) {
  while (!token.empty() && is_space(token.back())) token.remove_suffix(1);
  return token;
}

class JsonWalker {
 public:
  JsonWalker(const char* text, DocumentBuilder& builder, const Limits& limits)
      : text_(text), builder_(builder), limits_(limits) {}

  error_code walk(ondemand::value value) {
    const std::string_view token = value.raw_json_token();
    offset_ = static_cast<std::size_t>(token.data() - text_);
    if (token.empty()) return simdjson::TAPE_ERROR;
    if (token[0] == '"') return add_string(value, without_trailing_space(token));
    if (token[0] != '{' && token[0] != '[') return add_scalar(value, without_trailing_space(token));
    if (builder_.depth() >= limits_.depth) return simdjson::DEPTH_ERROR;
    return token[0] == '{' ? add_object(value) : add_array(value);
  }

  std::size_t offset() const { return offset_; }

 private:
  error_code add_object(ondemand::value& value) {
    ondemand::object object;
    SIMDJSON_TRY(value.get_object().get(object));
    builder_.begin_object(offset_);
    for (auto member : object) {
      ondemand::field field;
      SIMDJSON_TRY(std::move(member).get(field));
      const char* const first = field.key().raw();
      const char* last = first;
      while (*last != '"' && *last != '\\') ++last;
      std::string_view key(first, static_cast<std::size_t>(last - first));
      if (*last == '\\') SIMDJSON_TRY(field.unescaped_key().get(key));
      builder_.key(key);
      SIMDJSON_TRY(walk(field.value()));
    }
    builder_.end();
    return simdjson::SUCCESS;
  }

  error_code add_array(ondemand::value& value) {
    ondemand::array array;
    SIMDJSON_TRY(value.get_array().get(array));
    builder_.begin_array(offset_);
    for (auto element : array) {
      ondemand::value item;
      SIMDJSON_TRY(std::move(element).get(item));
      SIMDJSON_TRY(walk(item));
    }
    builder_.end();
    return simdjson::SUCCESS;
  }

  error_code add_string(ondemand::value& value, std::string_view token) {
    std::string_view content = token.substr(1, token.size() - 2);
    if (content.find('\\') != std::string_view::npos) {
      SIMDJSON_TRY(value.get_string().get(content));
      builder_.string(content, offset_);
      return simdjson::SUCCESS;
    }
    builder_.string_in_text(offset_ + 1, content.size(), offset_);
    return value.get_raw_json_string().error();
  }

  error_code add_scalar(ondemand::value& value, std::string_view token) {
    constexpr double k_infinity = std::numeric_limits<double>::infinity();
    if (double number = 0; is_digit(token.back())) {
      SIMDJSON_TRY(value.get_double().get(number));
      builder_.number(printed_as(number, token), offset_, token.size());
    } else if (token == "true" || token == "false") {
      builder_.boolean(token[0] == 't', offset_);
    } else if (token == "null") {
      builder_.null(offset_);
    } else if (token == "NaN") {
      builder_.number({.value = std::numeric_limits<double>::quiet_NaN()}, offset_, token.size());
    } else if (token == "Infinity" || token == "-Infinity") {
      builder_.number({.value = token[0] == '-' ? -k_infinity : k_infinity}, offset_, token.size());
    } else {
      return simdjson::TAPE_ERROR;
    }
    return simdjson::SUCCESS;
  }

  const char* text_;
  DocumentBuilder& builder_;
  const Limits& limits_;
  std::size_t offset_ = 0;
};

}  // namespace

std::optional<Remark> parse_json(std::string& text, std::span<const Extent> extents, DocumentBuilder& builder,
                                 const Limits& limits) {
  text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  thread_local ondemand::parser kept_parser;
  ondemand::parser own_parser;
  ondemand::parser& parser = text.size() <= k_kept_parser_bytes ? kept_parser : own_parser;
  JsonWalker walker(text.data(), builder, limits);
  for (const Extent extent : extents) {
    ondemand::document document;
    ondemand::value root;
    error_code error =
        parser.iterate(text.data() + extent.begin, extent.end - extent.begin, text.capacity() - extent.begin)
            .get(document);
    if (!error) error = document.get_value().get(root);
    if (!error) error = walker.walk(root);
    if (!error && !document.current_location().error()) error = simdjson::TRAILING_CONTENT;
    if (!error) continue;
    const auto offset = static_cast<std::uint32_t>(std::max(walker.offset(), extent.begin));
    if (error == simdjson::DEPTH_ERROR)
      return Remark{Remark::Kind::over_limit, fmt::format("it nests deeper than {} levels", limits.depth),
                    offset};
    return Remark{Remark::Kind::unreadable, simdjson::error_message(error), offset};
  }
  return std::nullopt;
}

}  // namespace benchaudit::read
