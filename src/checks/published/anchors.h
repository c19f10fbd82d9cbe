// The files that a table may come from. They are chosen by names and places, never by their values.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "checks/published/data_files.h"
#include "checks/published/table.h"
#include "claims/receipt.h"

namespace benchaudit::published {

/// How directly a page leads to a file.
enum class Anchor : std::uint8_t {
  linked,    ///< By a comment that says so.
  cited,     ///< Named in the table's section, or of the page's stem.
  named,     ///< Named elsewhere on the page, or in a folder that the section names.
  nearby,    ///< In or below the page's folder, or in a folder that the page names.
  indirect,  ///< Named by or beside a page that it links.
  alike,     ///< Anywhere, with words of the table in its path.
};
inline constexpr std::array k_guessed_anchors{Anchor::cited, Anchor::named, Anchor::nearby, Anchor::indirect,
                                              Anchor::alike};

/// The blocks [first, end) between the headings around a block.
std::pair<std::size_t, std::size_t> section_around(const read::Page& page, std::size_t block);
/// The path in the source that a link of a page in `folder` leads to; nothing for another site.
std::optional<std::string> link_path(std::string_view folder, std::string_view target);

class Anchors {
 public:
  Anchors(const Source& source, const Settings& settings, const std::string& path, const read::Page& page)
      : source_(source), settings_(settings), path_(path), page_(page), names_(settings) {}

  /// The most promising few of the files with that anchor. Other anchors may give them too.
  Files files(const Table& table, Anchor anchor);
  /// Whether `files` had to leave out some that the page names, by themselves or by their folder.
  bool has_left_out_files(const Table& table) const { return cut_block_ == table.block; }
  /// Tells each row the files that it names.
  void tie_rows(Table& table) const;

 private:
  struct Mentions {
    std::vector<std::string> files, folders, pages;
  };
  void add_mentions(const read::Passage& passage, std::string_view folder, Mentions& found) const;
  void add_mention(std::string_view name, std::string_view folder, Mentions& found) const;
  Mentions mentions_in(std::span<const read::Block> blocks, std::string_view folder) const;
  const Mentions& on_page();
  const Mentions& one_link_away();

  const Source& source_;
  const Settings& settings_;
  const std::string& path_;
  const read::Page& page_;
  Names names_;
  std::optional<std::size_t> cut_block_;
  std::optional<Mentions> on_page_, one_link_away_;
};

}  // namespace benchaudit::published
