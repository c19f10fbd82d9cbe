#include <fmt/core.h>

#include <limits>

#include "packs/selector.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

constexpr std::size_t k_longest_selector = 1000;

class SelectorParser {
 public:
  explicit SelectorParser(std::string_view text) : text_(trim(text)) {}

  Result<Selector> parse() {
    Selector selector{.text = std::string(text_), .from_root = take("$")};
    if (text_.size() > k_longest_selector) return fail("the selector is too long");
    if (!selector.from_root && !take("@") && peek() != '[') selector.steps.push_back(shorthand());
    while (expected_.empty() && at_ < text_.size()) selector.steps.push_back(step());
    if (expected_.empty()) return selector;
    return fail(
        fmt::format("in the selector `{}`, expected {} at character {}", text_, expected_, failed_at_ + 1));
  }

 private:
  char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  bool take(std::string_view token) {
    if (!text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  void skip_blanks() {
    while (is_space(peek())) ++at_;
  }

  /// Blanks may stand between steps, and around any token inside brackets.
  bool take_spaced(std::string_view token) {
    skip_blanks();
    const bool taken = take(token);
    skip_blanks();
    return taken;
  }

  void expect(bool satisfied, std::string_view what) {
    if (satisfied || !expected_.empty()) return;
    expected_ = what;
    failed_at_ = at_;
  }

  std::string bare_name(std::string_view stops) {
    const std::size_t start = at_;
    at_ = std::min({text_.find_first_of(stops, at_), text_.find_first_of("\t\n\r", at_), text_.size()});
    const std::string_view name = trim(text_.substr(start, at_ - start));
    expect(!name.empty(), "a name");
    skip_blanks();
    return std::string(name);
  }

  bool at_quote() const { return peek() == '\'' || peek() == '"'; }

  std::string quoted() {
    const char quote = text_[at_++];
    std::string name;
    while (at_ < text_.size() && peek() != quote) {
      if (take("\\")) expect(at_quote() || peek() == '\\', "a quote or a backslash");
      if (at_ < text_.size()) name += text_[at_++];
    }
    expect(take({&quote, 1}), "a closing quote");
    return name;
  }

  std::optional<std::int64_t> whole_number() {
    const std::size_t start = at_;
    take("-");
    while (is_digit(peek()) && at_ - start < 12) ++at_;
    const auto number = parse_number(text_.substr(start, at_ - start));
    if (!number) at_ = start;
    return number ? std::optional(static_cast<std::int64_t>(*number)) : std::nullopt;
  }

  Step shorthand() { return take("*") ? Step{.wildcard = true} : Step{.names = {bare_name(".[]*")}}; }

  Step step() {
    skip_blanks();
    const bool descends = take("..");
    Step step;
    if (take_spaced("[")) {
      step = bracket();
    } else {
      expect(descends || take("."), "`.` or `[`");
      step = shorthand();
    }
    step.descends = descends;
    return step;
  }

  Step bracket() {
    Step step;
    if (take_spaced("*")) {
      step.wildcard = true;
    } else if (take_spaced("?")) {
      step.filter = filter();
    } else {
      do {
        choice(step);
      } while (!step.slice && take_spaced(","));
    }
    expect(take_spaced("]"), "`]`");
    return step;
  }

  void choice(Step& step) {
    if (at_quote()) {
      step.names.push_back(quoted());
      return;
    }
    const auto first = whole_number();
    if (take_spaced(":")) {
      step.slice = {first.value_or(0), whole_number().value_or(std::numeric_limits<std::int64_t>::max())};
      return;
    }
    expect(first.has_value(), "a quoted name, an index, `*` or a filter");
    step.indices.push_back(first.value_or(0));
  }

  std::vector<std::vector<Condition>> filter() {
    const bool enclosed = take_spaced("(");
    std::vector<std::vector<Condition>> groups;
    do {
      groups.emplace_back();
      do {
        groups.back().push_back(condition());
      } while (take_spaced("&&"));
    } while (take_spaced("||"));
    if (enclosed) expect(take_spaced(")"), "`)`");
    return groups;
  }

  Condition condition() {
    using enum Condition::Test;
    Condition condition{.test = take_spaced("!") ? absent : exists};
    expect(take_spaced("@"), "`@`");
    while (expected_.empty() && (peek() == '.' || peek() == '[')) {
      if (take(".")) {
        condition.path.push_back(bare_name(".[]()*=!<>&| "));
        continue;
      }
      expect(take_spaced("[") && at_quote(), "a quoted name");
      if (at_quote()) condition.path.push_back(quoted());
      expect(take_spaced("]"), "`]`");
    }
    if (condition.test == absent) return condition;
    for (const auto& [token, test] :
         {std::pair("==", equal), std::pair("!=", unequal), std::pair("<=", at_most),
          std::pair(">=", at_least), std::pair("<", less), std::pair(">", greater)}) {
      if (!take_spaced(token)) continue;
      condition.test = test;
      literal(condition);
      break;
    }
    return condition;
  }

  void literal(Condition& condition) {
    if (at_quote()) {
      condition.kind = Kind::string;
      condition.text = quoted();
    } else if (const bool truth = take("true"); truth || take("false")) {
      condition.kind = Kind::boolean;
      condition.number = truth ? 1 : 0;
    } else if (!take("null")) {
      const auto number = parse_number(bare_name("])&| "));
      expect(number.has_value(), "a number, a quoted string, true, false or null");
      condition.kind = Kind::number;
      condition.number = number.value_or(0);
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::string_view expected_;  ///< Set at the first mistake.
  std::size_t failed_at_ = 0;
};

}  // namespace

Result<Selector> parse_selector(std::string_view text) {
  return SelectorParser(text).parse();
}

}  // namespace benchaudit::packs
