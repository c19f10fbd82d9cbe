#include "read/json_scanner.h"

#include <fmt/core.h>

#include "read/json.h"
#include "read/number.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

bool is_json_number(std::string_view token) {
  std::size_t at = token.starts_with('-') ? 1 : 0;
  const auto take = [&](std::string_view any_of) {
    const bool found = at < token.size() && any_of.find(token[at]) != std::string_view::npos;
    at += found ? 1 : 0;
    return found;
  };
  const auto take_digits = [&] {
    const std::size_t first = at;
    while (at < token.size() && is_digit(token[at])) ++at;
    return at > first;
  };
  if (!take("0") && !take_digits()) return false;
  if (take(".") && !take_digits()) return false;
  if (take("eE")) {
    take("+-");
    if (!take_digits()) return false;
  }
  return at == token.size();
}

/// Each step returns false once it has recorded a fault.
class JsonScanner {
 public:
  JsonScanner(std::string_view text, std::size_t begin, const Limits& limits)
      : text_(text), at_(begin), limits_(limits) {}

  Scan scan() && {
    if (value(0)) scan_.end = at_;
    return std::move(scan_);
  }

 private:
  char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  /// A crash can leave a file's unwritten blocks as zeros.
  bool only_padding_from(std::size_t at) const {
    return text_.find_first_not_of(std::string_view(" \t\r\n\0", 5), at) == std::string_view::npos;
  }

  bool stop(std::string message, std::size_t offset) {
    scan_.fault = remark_at(Remark::Kind::unreadable, std::move(message), offset);
    return false;
  }

  bool cut_off(std::string_view inside) {
    const std::size_t last = text_.find_last_not_of(std::string_view(" \t\r\n\0", 5));
    return stop(fmt::format("the file is cut off: it ends inside {}", inside), last + 1);
  }

  std::string_view word() const {
    const std::size_t end = text_.find_first_of(std::string_view(" \t\r\n,:[]{}\"/#\0", 14), at_);
    return text_.substr(at_, std::min(end, text_.size()) - at_);
  }

  bool expected(std::string_view what) {
    if (only_padding_from(at_ + word().size())) return cut_off(inside_);
    const std::string found =
        peek() == '"' ? "a string"
        : static_cast<unsigned char>(peek()) < ' '
            ? "a control character"
            : fmt::format("`{}`", clip(word().empty() ? text_.substr(at_, 1) : word(), 30));
    const bool conflict = word().starts_with("<<<<<<<");
    return stop(fmt::format("the JSON is malformed: expected {}, found {}", what,
                            conflict ? "the marker of a merge conflict" : found),
                at_);
  }

  void skip_space() {
    while (true) {
      while (peek() == ' ' || peek() == '\n' || peek() == '\t' || peek() == '\r') ++at_;
      const std::string_view rest = text_.substr(at_);
      std::size_t end = at_;
      if (rest.starts_with("//") || rest.starts_with('#')) end = line_end(text_, at_);
      if (rest.starts_with("/*")) end = std::min(text_.find("*/", at_ + 2), text_.size() - 2) + 2;
      if (end == at_) return;
      scan_.comments.push_back({at_, end});
      at_ = end;
    }
  }

  bool value(std::size_t depth) {
    if (peek() == '"') return string();
    if (peek() == '{' || peek() == '[') return container(depth);
    const std::string_view token = word();
    if (!is_json_number(token) && token != "true" && token != "false" && token != "null" &&
        !non_finite(token))
      return expected("a value");
    at_ += token.size();
    return true;
  }

  bool string() {
    for (++at_; peek() != '"'; ++at_) {
      if (static_cast<unsigned char>(peek()) < ' ') {
        if (only_padding_from(at_)) return cut_off("a string");
        return stop(fmt::format("the JSON is malformed: a string {}",
                                peek() == '\n' || peek() == '\r' ? "is not closed on its line"
                                                                 : "holds a raw tab or control character"),
                    at_);
      }
      if (peek() != '\\') continue;
      ++at_;
      if (text_.size() - at_ < 5 && text_.find('"', at_) == std::string_view::npos)
        return cut_off("a string");
      const bool known =
          peek() == 'u' ? is_hex(text_.substr(at_ + 1, 4)) : contains("\"\\/bfnrt", text_.substr(at_, 1));
      if (!known) return stop("the JSON is malformed: a backslash in a string starts no escape", at_ - 1);
    }
    ++at_;
    return true;
  }

  bool key() {
    if (peek() != '"') return expected("a key in double quotes");
    if (!string()) return false;
    skip_space();
    if (peek() != ':') return expected("`:` after the key");
    ++at_;
    skip_space();
    return true;
  }

  bool container(std::size_t depth) {
    if (depth >= limits_.depth) {
      scan_.fault = nested_too_deeply(limits_, at_);
      return false;
    }
    const bool object = text_[at_++] == '{';
    const char closer = object ? '}' : ']';
    const std::string_view name = object ? "an object" : "a list";
    for (skip_space(); peek() != closer;) {
      inside_ = name;
      if ((object && !key()) || !value(depth + 1)) return false;
      inside_ = name;
      skip_space();
      if (peek() == closer) break;
      if (peek() != ',') return expected(object ? "`,` or `}`" : "`,` or `]`");
      const std::size_t comma = at_++;
      skip_space();
      if (peek() == closer) scan_.trailing_commas.push_back(comma);
    }
    ++at_;
    return true;
  }

  std::string_view text_;
  std::size_t at_;
  const Limits& limits_;
  std::string_view inside_;
  Scan scan_;
};

}  // namespace

Scan scan_json(std::string_view text, std::size_t begin, const Limits& limits) {
  return JsonScanner(text, begin, limits).scan();
}

void apply_repairs(Draft& draft, const Scan& scan) {
  for (const Extent comment : scan.comments) draft.blank(comment);
  for (const std::size_t comma : scan.trailing_commas) draft.blank({comma, comma + 1});
  if (!scan.comments.empty()) draft.repaired(k_comments_skipped, scan.comments.front().begin);
  if (!scan.trailing_commas.empty()) draft.repaired(k_commas_skipped, scan.trailing_commas.front());
}

}  // namespace benchaudit::read
