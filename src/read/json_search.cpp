#include "read/json_search.h"

#include "read/json_scanner.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

bool opens_comment(std::string_view text) {
  return text.starts_with("//") || text.starts_with("/*") || text.starts_with('#');
}

/// Whether a line outside every value looks like the remains of one.
bool is_fragment(std::string_view line) {
  if (line.find_first_not_of("]}, \t") == std::string_view::npos) return true;
  if (line.starts_with('"') && line.substr(line.find('"', 1) + 1).starts_with(':')) return true;
  return contains(line, "\":") &&
         std::count(line.begin(), line.end(), '}') != std::count(line.begin(), line.end(), '{');
}

std::string_view first_key(std::string_view value) {
  const std::size_t open = std::min(value.find('"'), value.size());
  return value.substr(open, value.find('"', open + 1) - open);
}

class JsonSearch {
 public:
  JsonSearch(Draft& draft, JsonStart start) : draft_(draft), text_(draft.text), start_(start) {}

  FoundJson run() && {
    for (std::size_t at = first_; at < text_.size() && !found_.fault; at = skip_space(at)) {
      if (at > line_end_ || line_end_ == 0) line_end_ = line_end(text_, at);
      at = step(at, trim(Extent{at, line_end_}.in(text_)));
    }
    // A list of numbers alone on a line is more likely a part of a log than a receipt.
    if (found_.values.empty() && !log_line_) found_.values = std::move(plain_lists_);
    if (!found_.fault && !found_.values.empty()) conclude();
    return std::move(found_);
  }

 private:
  std::size_t skip_space(std::size_t at) const {
    while (at < text_.size() && (is_space(text_[at]) || text_[at] == '\0')) ++at;
    return at;
  }

  static void keep_first(std::optional<std::size_t>& first, std::size_t at) { first = first.value_or(at); }

  /// Deals with what starts at `at`, and returns where it ends.
  std::size_t step(std::size_t at, std::string_view line) {
    if (opens_json(line)) return take(at, scan_json(text_, at, draft_.limits), found_.values);
    if (line.starts_with(',') && at == after_value_) {
      keep_first(comma_, at);
      return at + 1;
    }
    if (opens_comment(line)) {
      keep_first(comment_, at);
      return line.starts_with("/*") ? std::min(text_.find("*/", at + 2), text_.size() - 2) + 2 : line_end_;
    }
    if (line.starts_with('{') || line.starts_with('[')) {
      // Only the file's first value may run on without looking like JSON, which keeps the search linear.
      const Scan scan = scan_json(at == first_ ? text_ : text_.substr(0, line_end_), at, draft_.limits);
      if ((scan.fault ? scan.fault->offset : scan.end) > line_end_) return take(at, scan, found_.values);
      if (!scan.fault && scan.end == at + line.size()) return take(at, scan, plain_lists_);
    }
    if (const std::size_t brace = line.find('{'); start_ == JsonStart::after_label &&
                                                  brace != std::string_view::npos &&
                                                  opens_json(line.substr(brace))) {
      keep_first(log_line_, at);
      return at + brace;
    }
    keep_first(is_fence(line) ? fence_ : is_fragment(line) ? fragment_ : log_line_, at);
    return line_end_;
  }

  std::size_t take(std::size_t begin, const Scan& scan, std::vector<Extent>& into) {
    found_.fault = scan.fault;
    if (scan.fault) return begin;
    apply_repairs(draft_, scan);
    into.push_back({begin, scan.end});
    after_value_ = skip_space(scan.end);
    return scan.end;
  }

  /// One indented document among one-line records of another kind is a receipt in a structured log.
  void drop_structured_log() {
    std::vector<Extent>& values = found_.values;
    const auto spans_lines = [&](Extent value) { return contains(value.in(text_), "\n"); };
    if (values.size() < 2 || std::count_if(values.begin(), values.end(), spans_lines) != 1) return;
    const Extent document = *std::find_if(values.begin(), values.end(), spans_lines);
    const std::string_view key = first_key(document.in(text_));
    if (std::count_if(values.begin(), values.end(), [&](Extent v) { return first_key(v.in(text_)) == key; }) >
        1)
      return;
    draft_.repaired("one-line JSON records around the document were skipped as log lines",
                    values[values[0].begin == document.begin ? 1 : 0].begin);
    values = {document};
  }

  void conclude() {
    if (fragment_ && *fragment_ < found_.values.back().begin) {
      found_.fault = remark_at(
          Remark::Kind::unreadable,
          "the JSON is malformed: this line belongs to a value whose start or end is lost", *fragment_);
      return;
    }
    if (fragment_)
      draft_.ambiguous("the JSON ends before this line, which looks like more of it and was not read",
                       *fragment_);
    drop_structured_log();
    if (!plain_lists_.empty()) keep_first(log_line_, plain_lists_.front().begin);
    if (comment_) draft_.repaired(k_comments_skipped, *comment_);
    if (comma_) draft_.repaired(k_commas_skipped, *comma_);
    if (fence_) draft_.repaired(k_fence_skipped, *fence_);
    if (log_line_)
      draft_.repaired("text around the JSON, such as a title or log lines, was skipped", *log_line_);
  }

  Draft& draft_;
  std::string_view text_;
  JsonStart start_;
  std::size_t first_ = skip_space(0);
  std::size_t line_end_ = 0;
  std::size_t after_value_ = std::string_view::npos;
  FoundJson found_;
  std::vector<Extent> plain_lists_;
  std::optional<std::size_t> comment_, comma_, fence_, log_line_, fragment_;  ///< The first of each.
};

}  // namespace

bool opens_json(std::string_view line) {
  if (!line.starts_with('{') && !line.starts_with('[')) return false;
  std::string_view rest = line.substr(std::min(line.find_first_not_of("[ \t"), line.size()));
  const bool object = rest.starts_with('{');
  if (object) rest = trim(rest.substr(1));
  return rest.empty() || rest.starts_with("//") || rest.starts_with("/*") ||
         (object && rest.starts_with('"'));
}

FoundJson find_json(Draft& draft, JsonStart start) {
  return JsonSearch(draft, start).run();
}

}  // namespace benchaudit::read
