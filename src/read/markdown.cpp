#include "read/markdown.h"

#include <md4c.h>

#include <algorithm>
#include <array>
#include <exception>
#include <functional>
#include <utility>

#include "util/text.h"

namespace benchaudit::read {
namespace {

bool is_table_rule(std::string_view line) {
  return line.find_first_not_of("|-: \t>") == std::string_view::npos && contains(line, "|") &&
         contains(line, "-");
}

std::string_view entity_text(std::string_view entity) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 9> k_entities{{{"&lt;", "<"},
                                                                                            {"&gt;", ">"},
                                                                                            {"&le;", "<"},
                                                                                            {"&ge;", ">"},
                                                                                            {"&plusmn;", "±"},
                                                                                            {"&times;", "×"},
                                                                                            {"&minus;", "-"},
                                                                                            {"&micro;", "µ"},
                                                                                            {"&mu;", "µ"}}};
  for (const auto& [name, text] : k_entities) {
    if (name == entity) return text;
  }
  return " ";
}

class PageParser {
 public:
  /// On GitHub a table may follow a line of prose directly, and one dash may underline a header. md4c needs a
  /// blank line and three dashes, so it gets them.
  explicit PageParser(std::string_view text) : text_(text) {
    std::string_view last;
    Lines lines(text);
    while (const auto line = lines.next()) {
      const std::string_view above = std::exchange(last, *line);
      if (above.empty() || above.starts_with('>') || !is_table_rule(*line)) continue;
      const std::size_t header = text.rfind('\n', offset_in(text, above)) + 1;
      // A row of dashes within a table is no second header.
      const std::string_view before = text.substr(0, header > 0 ? header - 1 : 0);
      if (contains(before.substr(before.rfind('\n') + 1), "|")) continue;
      insert(header, "\n");
      for (std::size_t at = line->find('-'); at != std::string_view::npos;
           at = line->find('-', line->find('|', at)))
        insert(offset_in(text, *line) + at, "--");
    }
    insert(text.size(), "");
  }

  std::vector<Block> parse() && {
    const MD_PARSER parser{.flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH,
                           .enter_block = &relay<&PageParser::enter_block, MD_BLOCKTYPE, void*>,
                           .leave_block = &relay<&PageParser::leave_block, MD_BLOCKTYPE, void*>,
                           .enter_span = &relay<&PageParser::enter_span, MD_SPANTYPE, void*>,
                           .leave_span = &relay<&PageParser::leave_span, MD_SPANTYPE, void*>,
                           .text = &relay<&PageParser::add_text, MD_TEXTTYPE, const MD_CHAR*, MD_SIZE>};
    md_parse(input_.data(), static_cast<MD_SIZE>(input_.size()), &parser, this);
    if (thrown_) std::rethrow_exception(thrown_);
    return std::move(blocks_);
  }

 private:
  /// Copies the text up to `at`, and then `addition`.
  void insert(std::size_t at, std::string_view addition) {
    const std::size_t copied = input_.size() - added_.size();
    input_.append(text_.substr(copied, std::max(at, copied) - copied));
    for (const char c : addition) {
      added_.push_back(input_.size());
      input_ += c;
    }
  }

  /// No exception may pass through md4c.
  template <auto method, typename... Arguments>
  static int relay(Arguments... arguments, void* self) {
    auto& parser = *static_cast<PageParser*>(self);
    try {
      (parser.*method)(arguments...);
      return 0;
    } catch (...) {
      parser.thrown_ = std::current_exception();
      return -1;
    }
  }

  void open(Block::Kind kind, unsigned level = 0) {
    blocks_.push_back({.kind = kind, .level = level});
    is_open_ = true;
  }

  /// The items of a tight list have text without a paragraph.
  Passage& passage() {
    if (!is_open_) open(Block::Kind::prose);
    Block& block = blocks_.back();
    return block.rows.empty() || block.rows.back().empty() ? block.passage : block.rows.back().back();
  }

  void enter_block(MD_BLOCKTYPE type, void* detail) {
    hidden_ = 0;
    if (type == MD_BLOCK_H) {
      open(Block::Kind::heading, static_cast<MD_BLOCK_H_DETAIL*>(detail)->level);
    } else if (type == MD_BLOCK_CODE || type == MD_BLOCK_TABLE) {
      open(type == MD_BLOCK_CODE ? Block::Kind::code : Block::Kind::table);
    } else if (type == MD_BLOCK_TR) {
      blocks_.back().rows.emplace_back();
    } else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
      blocks_.back().rows.back().emplace_back();
    } else if (type < MD_BLOCK_TABLE) {
      is_open_ = false;
    }
  }

  void leave_block(MD_BLOCKTYPE type, void* /*detail*/) {
    if (type == MD_BLOCK_TR) blocks_.back().rows.back().resize(blocks_.back().rows.front().size());
    if (type <= MD_BLOCK_TABLE) is_open_ = false;
    comment_.reset();
  }

  void enter_span(MD_SPANTYPE type, void* detail) {
    if (type == MD_SPAN_DEL || type == MD_SPAN_IMG) ++hidden_;
    if (type != MD_SPAN_A) return;
    const MD_ATTRIBUTE& target = static_cast<MD_SPAN_A_DETAIL*>(detail)->href;
    passage().links.push_back({target.size > 0 ? std::string(target.text, target.size) : "", offset_});
    starts_link_ = true;
  }

  void leave_span(MD_SPANTYPE type, void* /*detail*/) {
    if ((type == MD_SPAN_DEL || type == MD_SPAN_IMG) && hidden_ > 0) --hidden_;
  }

  void add_text(MD_TEXTTYPE type, const MD_CHAR* bytes, MD_SIZE size) {
    const std::string_view text(bytes, size);
    Passage& into = passage();
    // Line breaks and indents are md4c's own strings.
    const bool is_source =
        !std::less<>()(bytes, input_.data()) && std::less<>()(bytes, input_.data() + input_.size());
    if (is_source) advance_to(text);
    if (std::exchange(starts_link_, false) && !into.links.empty()) into.links.back().offset = offset_;
    if (type == MD_TEXT_HTML) {
      add_html(text, into);
    } else if (hidden_ == 0) {
      append(type == MD_TEXT_ENTITY ? entity_text(text) : is_source ? text : " ", into);
    }
  }

  void advance_to(std::string_view text) {
    const std::size_t at = offset_in(input_, text);
    const auto added = std::lower_bound(added_.begin(), added_.end(), at) - added_.begin();
    offset_ = static_cast<std::uint32_t>(at - static_cast<std::size_t>(added));
    Extent& extent = blocks_.back().extent;
    extent = {extent.end == 0 ? offset_ : extent.begin, offset_ + text.size()};
  }

  void append(std::string_view text, Passage& into) const {
    into.text += text;
    for (std::uint32_t i = 0; i < text.size(); ++i) into.offsets.push_back(offset_ + i);
  }

  /// A tag, or one line of a block of HTML.
  void add_html(std::string_view html, Passage& into) {
    if (const std::size_t start = html.find("<!--"); !comment_ && start != std::string_view::npos) {
      comment_ = {.offset = offset_ + static_cast<std::uint32_t>(start), .after = into.text.size()};
      html.remove_prefix(start + 4);
    }
    if (comment_) {
      comment_->text += html.substr(0, html.find("-->"));
      if (!contains(html, "-->")) return;
      comment_->text = std::string(trim(comment_->text));
      into.comments.push_back(*std::exchange(comment_, std::nullopt));
    } else if (html == "<sup>" || html == "<del>" || html == "<s>") {
      // The 10 of a power of ten is no number of its own.
      if (into.text.ends_with("10")) append("^", into);
      ++hidden_;
    } else if (html == "</sup>" || html == "</del>" || html == "</s>") {
      hidden_ = std::max(hidden_ - 1, 0);
    } else if (html.starts_with("<br")) {
      append(" ", into);
    }
  }

  std::string_view text_;
  std::string input_;
  std::vector<std::size_t> added_;  ///< Where `input_` has a byte that the file has not.
  std::vector<Block> blocks_;
  std::optional<Passage::Comment> comment_;
  std::uint32_t offset_ = 0;
  int hidden_ = 0;
  bool is_open_ = false;
  bool starts_link_ = false;
  std::exception_ptr thrown_;
};

}  // namespace

bool may_have_table(std::string_view text) {
  for (std::size_t at = text.find('|'); at != std::string_view::npos;
       at = text.find('|', line_end(text, at))) {
    const std::size_t start = text.rfind('\n', at) + 1;
    if (is_table_rule(trim(Extent{start, line_end(text, at)}.in(text)))) return true;
  }
  return false;
}

std::vector<Block> parse_markdown(std::string_view text) {
  return PageParser(text).parse();
}

}  // namespace benchaudit::read
