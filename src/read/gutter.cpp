#include "read/gutter.h"

#include <charconv>
#include <string>
#include <utility>

#include "util/text.h"

namespace benchaudit::read {
namespace {

/// A gutter starts within this many lines of the top: a title or a path may come before it.
constexpr int k_most_title_lines = 20;

/// The length of the line number `number`, with its separator, if `line` starts with it.
std::size_t gutter_width(std::string_view line, std::string_view number) {
  if (!line.starts_with(number)) return 0;
  const std::size_t after = std::min(line.find_first_not_of(' ', number.size()), line.size());
  for (const std::string_view separator : {"\t", "|", ":", "\u2502", "\u2192", ". "}) {
    if (line.substr(after).starts_with(separator)) return after + separator.size();
  }
  return line.substr(after) == "." ? line.size() : number.size();
}

/// The numbers of the lines from `from` on, for as long as they count up from `first`.
std::vector<Extent> numbered_lines(std::string_view text, std::size_t from, std::size_t first) {
  std::vector<Extent> gutter;
  Lines lines(text, from);
  bool on_own_lines = false;
  bool content_is_due = false;
  while (const auto line = lines.next()) {
    const std::string number = std::to_string(first + gutter.size());
    if (gutter.empty()) on_own_lines = *line == number;
    if (std::exchange(content_is_due, false) && *line != number) continue;
    if (on_own_lines && *line != number) break;
    content_is_due = on_own_lines;
    const std::size_t width = gutter_width(*line, number);
    if (width == 0) break;
    gutter.push_back({offset_in(text, *line), offset_in(text, *line) + width});
  }
  return gutter;
}

/// Finds the line numbers in JSON whose line breaks were lost. A number there may be glued to the value
/// before it: in `"rss": 3.2519  }` with 19 due, the value is 3.25.
class GluedGutter {
 public:
  GluedGutter(std::string_view line, std::size_t offset, std::size_t first)
      : line_(line), offset_(offset), due_(first) {}

  /// JSON that is still open at the end of the line must be cut off there, or it has kept some line breaks.
  std::vector<Extent> find(bool is_last_line) && {
    for (std::size_t at = 0; at < line_.size(); ++at) {
      const char c = line_[at];
      if (c == '"') at = string_end(at);
      if (c == '{' || c == '[') numbers_at_open_.push_back(gutter_.size());
      if ((c == '}' || c == ']') && !numbers_at_open_.empty()) numbers_at_open_.pop_back();
      if (!is_digit(c)) continue;
      const Extent digits{at, std::min(line_.find_first_not_of("0123456789", at), line_.size())};
      // Digits that can only be a line number but are not the one due: the sequence is broken.
      if (starts_line(digits.end) && !take(digits)) return {};
      at = digits.end - 1;
    }
    if (!numbers_at_open_.empty() && !is_last_line) return {};
    return std::move(gutter_);
  }

 private:
  std::size_t string_end(std::size_t at) const {
    for (++at; at < line_.size() && line_[at] != '"'; ++at) at += line_[at] == '\\' ? 1 : 0;
    return at;
  }

  /// Whether a new line must begin at `at`, which follows digits.
  bool starts_line(std::size_t at) const {
    const std::size_t next = line_.find_first_not_of(" \t", at);
    if (next == std::string_view::npos) return numbers_at_open_.empty();
    const char c = line_[next];
    // A container that was opened on this line may also close on it.
    if (c == '}' || c == ']') return !numbers_at_open_.empty() && numbers_at_open_.back() < gutter_.size();
    return c == '"' || c == '{' || c == '[' || (next > at && c != ',');
  }

  bool take(Extent digits) {
    constexpr std::size_t k_most_blank_lines = 3;
    std::string numbers;
    for (std::size_t count = 1; count <= k_most_blank_lines + 1; ++count) {
      numbers += std::to_string(due_ + count - 1);
      if (!digits.in(line_).ends_with(numbers)) continue;
      gutter_.push_back({offset_ + digits.end - numbers.size(), offset_ + digits.end});
      due_ += count;
      return true;
    }
    return false;
  }

  std::string_view line_;
  std::size_t offset_;
  std::size_t due_;
  std::vector<Extent> gutter_;
  std::vector<std::size_t>
      numbers_at_open_;  ///< For each open container, how many line numbers came before it.
};

}  // namespace

std::vector<Extent> find_gutter(std::string_view text) {
  Lines lines(text);
  for (int index = 0; index < k_most_title_lines; ++index) {
    const auto line = lines.next();
    if (!line || line->starts_with('{')) break;
    std::uint32_t first = 0;
    const auto [digits_end, problem] = std::from_chars(line->data(), line->data() + line->size(), first);
    if (problem != std::errc()) continue;
    const std::size_t offset = offset_in(text, *line);
    const std::size_t width = gutter_width(*line, {line->data(), digits_end});
    const std::string_view content = trim(text.substr(offset + width));
    const bool json = content.starts_with('{') || content.starts_with('[');
    // Below a header, rising numbers are a table's first column.
    const bool at_top = index == 0 && first == 1 && !content.starts_with(',') && !content.starts_with(';');
    if (!json && !at_top) continue;
    std::vector<Extent> gutter = numbered_lines(text, offset, first);
    if (gutter.size() == 1 && json) {
      if (auto glued = GluedGutter(*line, offset, first).find(!Lines(lines).next()); glued.size() > 1)
        return glued;
      if (index == 0 && first == 1 && !lines.next()) return gutter;
    }
    if (gutter.size() > 1) return gutter;
  }
  return {};
}

}  // namespace benchaudit::read
