// Lua's patterns. Lua's own matcher can backtrack for years and cannot be interrupted; this one can.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "packs/sandbox.h"

namespace benchaudit::packs {

class PatternMatcher {
 public:
  static constexpr std::size_t k_no_match = std::string_view::npos;

  /// Both texts must outlive the matcher.
  PatternMatcher(lua_State* lua, std::string_view subject, std::string_view pattern);

  /// Looks for the first match that starts at `from` or later and does not end at `not_ending_at`.
  bool search(std::size_t from, std::size_t not_ending_at = k_no_match);
  std::size_t start() const { return start_; }
  std::size_t end() const { return end_; }
  bool anchored() const { return anchored_; }

  /// Pushes the captures, or with none the whole match, and gives their number.
  int push_captures() const;
  /// Counted from 0.
  void push_capture(int index) const;
  int capture_count() const { return open_; }

 private:
  struct Capture {
    enum State { open, closed, position };
    std::size_t start = 0;
    std::size_t end = 0;
    State state = open;
  };

  // Each takes places in the subject and the pattern, and gives where the match ends.
  std::size_t match(std::size_t s, std::size_t p, int depth);
  std::size_t match_repeated(std::size_t s, std::size_t p, std::size_t after, int depth);
  std::size_t open_capture(std::size_t s, std::size_t p, int depth);
  std::size_t close_capture(std::size_t s, std::size_t p, int depth);
  /// For %b, %f and %1 to %9. Moves `p` past the item, and gives where the item ends.
  std::size_t match_special(std::size_t s, std::size_t& p);

  std::size_t item_end(std::size_t p) const;
  bool item_accepts(char c, std::size_t p, std::size_t after) const;
  bool accepts_at(std::size_t s, std::size_t p, std::size_t after) const;
  char pattern_at(std::size_t p) const { return p < pattern_.size() ? pattern_[p] : '\0'; }

  lua_State* lua_;
  Sandbox& sandbox_;
  std::string_view subject_;
  std::string_view pattern_;
  bool anchored_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  std::array<Capture, 32> captures_;
  int open_ = 0;
};

}  // namespace benchaudit::packs
