#include "packs/translator.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "packs/helpers.h"
#include "util/suggest.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

using Tokens = std::vector<std::string_view>;

bool is_name_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_';
}

bool is_name(std::string_view token) {
  return is_name_character(token.front()) && !is_digit(token.front());
}

bool is_keyword(std::string_view name) {
  return contains(
      " and break do else elseif end false for function goto if in local nil not or repeat return then "
      "true until while ",
      fmt::format(" {} ", name));
}

/// The length of a string such as [==[...]==] at the start of `rest`, or 0.
std::size_t long_bracket_length(std::string_view rest) {
  if (!rest.starts_with('[')) return 0;
  const std::size_t inner = rest.find_first_not_of('=', 1);
  if (inner == std::string_view::npos || rest[inner] != '[') return 0;
  const std::size_t close = rest.find("]" + std::string(inner - 1, '=') + "]", inner);
  return close == std::string_view::npos ? rest.size() : close + inner + 1;
}

std::size_t token_length(std::string_view rest) {
  std::size_t length = 1;
  if (rest.starts_with("--")) {
    const std::size_t block = long_bracket_length(rest.substr(2));
    length = block > 0 ? block + 2 : rest.find('\n');
  } else if (rest.front() == '"' || rest.front() == '\'') {
    while (length < rest.size() && rest[length] != rest.front()) length += rest[length] == '\\' ? 2 : 1;
    ++length;
  } else if (is_name_character(rest.front())) {
    while (length < rest.size() && is_name_character(rest[length])) ++length;
  } else if (rest.starts_with("..") || rest.starts_with("==")) {
    length = 2;
  } else {
    length = std::max(length, long_bracket_length(rest));
  }
  return std::min(length, rest.size());
}

/// Views of `source`, without blanks and comments. Mistakes are left for Lua to report.
Tokens tokenize(std::string_view source) {
  Tokens tokens;
  while (!source.empty()) {
    const std::string_view token = source.substr(0, token_length(source));
    if (!is_space(token.front()) && !token.starts_with("--")) tokens.push_back(token);
    source.remove_prefix(token.size());
  }
  return tokens;
}

/// The variables, loop variables and parameters that the tokens declare.
std::unordered_set<std::string_view> declared_names(const Tokens& tokens) {
  std::unordered_set<std::string_view> names;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i] != "local" && tokens[i] != "for" && tokens[i] != "function") continue;
    std::size_t at = i + 1;
    if (tokens[i] == "function") {
      if (is_name(tokens[at])) names.insert(tokens[at++]);
      ++at;
    }
    for (; at < tokens.size() && is_name(tokens[at]); at += 2) {
      names.insert(tokens[at]);
      if (at + 1 == tokens.size() || tokens[at + 1] != ",") break;
    }
  }
  return names;
}

/// Where the `}` that closes the `{` at the start of `rest` is.
std::size_t closing_brace(std::string_view rest) {
  int depth = 0;
  for (std::size_t at = 0; at < rest.size(); at += token_length(rest.substr(at))) {
    depth += rest[at] == '{' ? 1 : 0;
    if (rest[at] == '}' && --depth == 0) return at;
  }
  return std::string_view::npos;
}

}  // namespace

Translator::Translator(std::string_view functions) {
  const Tokens tokens = tokenize(functions);
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i] == "function" && is_name(tokens[i + 1]) && (i == 0 || tokens[i - 1] != "local"))
      own_.emplace_back(tokens[i + 1]);
  }
  std::sort(own_.begin(), own_.end());
}

Result<std::string> Translator::expression(std::string_view source) const {
  const Tokens tokens = tokenize(source);
  const auto declared = declared_names(tokens);
  std::string lua;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view name = tokens[i];
    const std::string_view before = i > 0 ? tokens[i - 1] : " ";
    const std::string_view after = i + 1 < tokens.size() ? tokens[i + 1] : " ";
    if (!is_name(name) || before == "." || before == ":" || after == "=" || declared.contains(name)) continue;
    const bool called = after == "(" || after == "{" || after.front() == '"' || after.front() == '\'';
    const bool own = std::binary_search(own_.begin(), own_.end(), name);
    const bool library = after == "." && (name == "math" || name == "string" || name == "table");
    if (!(called || own || library) || is_keyword(name)) continue;
    if (!own && !library && !is_helper(name)) {
      std::vector<std::string_view> known = helper_names();
      known.insert(known.end(), own_.begin(), own_.end());
      return fail(fmt::format("there is no function `{}`{}", name, did_you_mean(name, known)));
    }
    const auto start = static_cast<std::size_t>(name.data() - source.data());
    lua.append(source.substr(copied, start - copied)).append("_H.");
    copied = start;
  }
  return lua.append(source.substr(copied));
}

Result<std::string> Translator::text(std::string_view source) const {
  std::vector<std::string> parts;
  std::string literal;
  while (!source.empty()) {
    const bool doubled = source.starts_with("{{") || source.starts_with("}}");
    if (doubled || source.front() != '{') {
      literal += source.front();
      source.remove_prefix(doubled ? 2 : 1);
      continue;
    }
    const std::size_t close = closing_brace(source);
    if (close == std::string_view::npos)
      return fail("a `{` is never closed; write `{{` for the character itself");
    auto inner = expression(source.substr(1, close - 1));
    if (!inner) return inner;
    if (!literal.empty()) parts.push_back(lua_literal(std::exchange(literal, {})));
    parts.push_back("(" + *inner + ")");
    source.remove_prefix(close + 1);
  }
  if (!literal.empty() || parts.empty()) parts.push_back(lua_literal(literal));
  return parts.size() == 1 ? parts.front() : "_H.text(" + join(parts, ",") + ")";
}

std::string lua_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ') {
      literal += fmt::format("\\{:03}", static_cast<int>(c));
    } else {
      literal += c;
    }
  }
  return literal + '"';
}

}  // namespace benchaudit::packs
