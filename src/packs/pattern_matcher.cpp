#include "packs/pattern_matcher.h"

#include <algorithm>

#include "packs/helpers.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

constexpr int k_deepest_pattern = 200;

/// Whether `c` is in the class written as '%' and `letter`. The locale plays no part.
bool in_class(char c, char letter) {
  const bool visible = c > ' ' && c <= '~';
  bool inside = false;
  switch (to_lower(letter)) {
    case 'a':
      inside = is_letter(c);
      break;
    case 'c':
      inside = static_cast<unsigned char>(c) < ' ' || c == '\x7f';
      break;
    case 'd':
      inside = is_digit(c);
      break;
    case 'g':
      inside = visible;
      break;
    case 'l':
      inside = c >= 'a' && c <= 'z';
      break;
    case 'p':
      inside = visible && !is_letter(c) && !is_digit(c);
      break;
    case 's':
      inside = is_space(c);
      break;
    case 'u':
      inside = c >= 'A' && c <= 'Z';
      break;
    case 'w':
      inside = is_letter(c) || is_digit(c);
      break;
    case 'x':
      inside = is_hex({&c, 1});
      break;
    default:
      return c == letter;
  }
  return inside == (letter == to_lower(letter));
}

}  // namespace

PatternMatcher::PatternMatcher(lua_State* lua, std::string_view subject, std::string_view pattern)
    : lua_(lua),
      sandbox_(Sandbox::of(lua)),
      subject_(subject),
      pattern_(pattern),
      anchored_(pattern.starts_with('^')) {}

bool PatternMatcher::search(std::size_t from, std::size_t not_ending_at) {
  for (start_ = from; start_ <= subject_.size(); ++start_) {
    open_ = 0;
    end_ = match(start_, anchored_ ? 1 : 0, 0);
    if (end_ != k_no_match && end_ != not_ending_at) return true;
    if (anchored_) break;
  }
  return false;
}

std::size_t PatternMatcher::item_end(std::size_t p) const {
  std::size_t end = p + (pattern_[p] == '%' ? 2 : 1);
  if (pattern_[p] == '[') {
    if (pattern_at(end) == '^') ++end;
    do {
      sandbox_.tick();
      end += pattern_at(end) == '%' ? 2 : 1;
    } while (end < pattern_.size() && pattern_[end] != ']');
    ++end;
  }
  if (end > pattern_.size()) luaL_error(lua_, "malformed pattern: it ends inside an item");
  return end;
}

bool PatternMatcher::item_accepts(char c, std::size_t p, std::size_t after) const {
  if (pattern_[p] == '%') return in_class(c, pattern_[p + 1]);
  if (pattern_[p] != '[') return pattern_[p] == '.' || pattern_[p] == c;
  const bool negated = pattern_[p + 1] == '^';
  const auto code = [](char x) { return static_cast<unsigned char>(x); };
  for (p += negated ? 2 : 1; p + 1 < after; ++p) {
    sandbox_.tick();
    bool inside = pattern_[p] == c;
    if (pattern_[p] == '%') {
      inside = in_class(c, pattern_[++p]);
    } else if (pattern_[p + 1] == '-' && p + 3 < after) {
      inside = code(pattern_[p]) <= code(c) && code(c) <= code(pattern_[p + 2]);
      p += 2;
    }
    if (inside) return !negated;
  }
  return negated;
}

bool PatternMatcher::accepts_at(std::size_t s, std::size_t p, std::size_t after) const {
  sandbox_.tick();
  return s < subject_.size() && item_accepts(subject_[s], p, after);
}

std::size_t PatternMatcher::match(std::size_t s, std::size_t p, int depth) {
  if (depth > k_deepest_pattern) luaL_error(lua_, "the pattern is too complex");
  while (s != k_no_match && p < pattern_.size()) {
    sandbox_.tick();
    const char next = pattern_at(p + 1);
    if (pattern_[p] == '(') return open_capture(s, p, depth);
    if (pattern_[p] == ')') return close_capture(s, p, depth);
    if (pattern_[p] == '$' && p + 1 == pattern_.size()) return s == subject_.size() ? s : k_no_match;
    if (pattern_[p] == '%' && (next == 'b' || next == 'f' || is_digit(next))) {
      s = match_special(s, p);
      continue;
    }
    const std::size_t after = item_end(p);
    if (std::string_view("?*+-").find(pattern_at(after)) != std::string_view::npos)
      return match_repeated(s, p, after, depth);
    s = accepts_at(s, p, after) ? s + 1 : k_no_match;
    p = after;
  }
  return s;
}

std::size_t PatternMatcher::match_repeated(std::size_t s, std::size_t p, std::size_t after, int depth) {
  const char quantifier = pattern_[after];
  if (quantifier == '-') {
    for (;; ++s) {
      const std::size_t end = match(s, after + 1, depth + 1);
      if (end != k_no_match || !accepts_at(s, p, after)) return end;
    }
  }
  std::size_t count = 0;
  while ((quantifier != '?' || count == 0) && accepts_at(s + count, p, after)) ++count;
  for (++count; count > (quantifier == '+' ? 1U : 0U); --count) {
    if (const std::size_t end = match(s + count - 1, after + 1, depth + 1); end != k_no_match) return end;
  }
  return k_no_match;
}

std::size_t PatternMatcher::open_capture(std::size_t s, std::size_t p, int depth) {
  if (open_ == static_cast<int>(captures_.size())) luaL_error(lua_, "too many captures");
  const bool position = pattern_at(p + 1) == ')';
  captures_[open_++] = {s, s, position ? Capture::position : Capture::open};
  const std::size_t end = match(s, p + (position ? 2 : 1), depth + 1);
  if (end == k_no_match) --open_;
  return end;
}

std::size_t PatternMatcher::close_capture(std::size_t s, std::size_t p, int depth) {
  int index = open_ - 1;
  while (index >= 0 && captures_[index].state != Capture::open) --index;
  if (index < 0) return luaL_error(lua_, "malformed pattern: a `)` closes nothing");
  captures_[index].end = s;
  captures_[index].state = Capture::closed;
  const std::size_t end = match(s, p + 1, depth + 1);
  if (end == k_no_match) captures_[index].state = Capture::open;
  return end;
}

std::size_t PatternMatcher::match_special(std::size_t s, std::size_t& p) {
  const char kind = pattern_[p + 1];
  p += 2;
  if (kind == 'f') {
    if (pattern_at(p) != '[') luaL_error(lua_, "malformed pattern: `%%f` needs a set");
    const std::size_t set = std::exchange(p, item_end(p));
    const char before = s > 0 ? subject_[s - 1] : '\0';
    const char here = s < subject_.size() ? subject_[s] : '\0';
    return !item_accepts(before, set, p) && item_accepts(here, set, p) ? s : k_no_match;
  }
  if (kind == 'b') {
    p += 2;
    if (p > pattern_.size()) luaL_error(lua_, "malformed pattern: `%%b` needs two characters");
    if (s >= subject_.size() || subject_[s] != pattern_[p - 2]) return k_no_match;
    for (std::size_t level = 1; ++s < subject_.size();) {
      sandbox_.tick();
      if (subject_[s] == pattern_[p - 1]) {
        if (--level == 0) return s + 1;
      } else if (subject_[s] == pattern_[p - 2]) {
        ++level;
      }
    }
    return k_no_match;
  }
  const int index = kind - '1';
  if (index < 0 || index >= open_ || captures_[index].state != Capture::closed)
    return luaL_error(lua_, "malformed pattern: no such capture");
  sandbox_.check_limits();
  const std::string_view earlier =
      subject_.substr(captures_[index].start, captures_[index].end - captures_[index].start);
  return subject_.substr(s).starts_with(earlier) ? s + earlier.size() : k_no_match;
}

void PatternMatcher::push_capture(int index) const {
  if (index == 0 && open_ == 0) return push_string(lua_, subject_.substr(start_, end_ - start_));
  if (index >= open_ || captures_[index].state == Capture::open)
    luaL_error(lua_, "malformed pattern: no such capture");
  const Capture& capture = captures_[index];
  if (capture.state == Capture::position)
    return lua_pushinteger(lua_, static_cast<lua_Integer>(capture.start) + 1);
  push_string(lua_, subject_.substr(capture.start, capture.end - capture.start));
}

int PatternMatcher::push_captures() const {
  const int count = std::max(open_, 1);
  luaL_checkstack(lua_, count, nullptr);
  for (int index = 0; index < count; ++index) push_capture(index);
  return count;
}

}  // namespace benchaudit::packs
