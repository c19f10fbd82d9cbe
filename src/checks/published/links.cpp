#include "checks/published/links.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "checks/provenance/place.h"
#include "checks/published/findings.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::published {
namespace {

const BuiltinRule k_link({
    .id = "published/link",
    .summary = "A `benchaudit:` comment leads to no evidence",
    .explanation =
        R"(A comment such as `<!-- benchaudit: results/run.json $.median_ms -->` promises that a number or a table is checked. If the file is gone, the selector finds nothing, or no row and column of the table is in the file, then nothing is, and that must not pass.)",
    .remedy = "Correct the path or the selector, or word the table's labels and headers as the receipt does.",
});

const BuiltinRule k_missing_file({
    .id = "published/missing-file",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A page cites a result file that does not exist",
    .explanation =
        R"(The section of a table links to `results/run.json`, and there is no such file. It was renamed, deleted or never committed, so a reader cannot check the table.)",
    .remedy = "Commit the file, or correct the link.",
});

/// The path and the selector.
std::pair<std::string_view, std::string_view> parts_of(std::string_view comment) {
  const std::string_view text = trim(comment.substr(read::k_link_mark.size()));
  const std::size_t start = text.starts_with('"') ? 1 : 0;
  const std::size_t end = std::min(start > 0 ? text.find('"', 1) : text.find_first_of(" \t\n"), text.size());
  return {text.substr(start, end - start), trim(text.substr(std::min(end + start, text.size())))};
}

bool is_link(const read::Passage::Comment& comment) {
  return comment.text.starts_with(read::k_link_mark);
}

bool is_left_out(const Receipt& receipt, const std::string& path) {
  try {
    const auto place = provenance::place_of(receipt, parent_path(receipt.path));
    const auto tracked = place && place->is_work_tree ? place->tracked_path(path) : std::nullopt;
    if (!tracked) return false;
    const auto item = place->repository().item(place->history.tip(), *tracked);
    if (!item || !*item) return false;
    return !item->is_file() || !place->repository().blob_size(item->id);
  } catch (const provenance::UnreadableHistory&) {
    return false;
  }
}

/// A page that is copied or included elsewhere keeps the links of its first place.
bool resolves_from_above(const Receipt& receipt, std::string_view target) {
  for (std::string_view folder = parent_path(receipt.path); !folder.empty();) {
    folder = parent_path(folder);
    if (const auto path = link_path(folder, target); path && receipt.source.stat(*path)) return true;
  }
  return false;
}

/// A plan or a list of features has a table of sentences, with a number here and there.
bool is_prose(const read::Block& table) {
  constexpr std::size_t k_longest_usual_cell = 80;
  std::size_t cells = 0;
  std::size_t length = 0;
  for (const auto& row : table.rows) {
    cells += row.size();
    for (const read::Passage& cell : row) length += cell.text.size();
  }
  return length > k_longest_usual_cell * cells;
}

void check_cited_in(Receipt& receipt, const read::Passage& passage, std::set<std::string>& seen) {
  for (const auto& link : passage.links) {
    // A site serves paths with a leading slash from a folder of its own.
    const auto path =
        link.target.starts_with('/') ? std::nullopt : link_path(parent_path(receipt.path), link.target);
    if (!path || !model::is_data_file(*path) || !seen.insert(*path).second) continue;
    const auto entry = receipt.source.stat(*path);
    if (entry || entry.error().kind != Failure::Kind::missing || is_left_out(receipt, *path) ||
        resolves_from_above(receipt, link.target))
      continue;
    receipt.ledger.report(
        k_missing_file, receipt.root(),
        {.message = fmt::format("the page cites `{}`, which does not exist", clip(link.target, 200)),
         .cause = "missing",
         .offset = link.offset});
  }
}

}  // namespace

void report_link(Receipt& receipt, const read::Passage::Comment& comment, std::string message) {
  receipt.ledger.report(k_link, receipt.root(), {.message = std::move(message), .offset = comment.offset});
}

const read::Passage::Comment* link_above(const read::Page& page, const Table& table) {
  if (table.block == 0) return nullptr;
  const auto& comments = page.blocks[table.block - 1].passage.comments;
  return !comments.empty() && comments.back().after == 0 && is_link(comments.back()) ? &comments.back()
                                                                                     : nullptr;
}

std::optional<Sources> follow_link(Receipt& receipt, const read::Passage::Comment& comment) {
  const auto [name, selector] = parts_of(comment.text);
  const auto refuse = [&, name = clip(name, 200)](std::string_view why) {
    report_link(receipt, comment, fmt::format("the comment names `{}`, {}", name, why));
    return std::nullopt;
  };
  const auto path = link_path(parent_path(receipt.path), name);
  if (!path) return refuse("which is no path inside the audit root");
  if (!receipt.source.stat(*path))
    return is_left_out(receipt, *path) ? std::nullopt : refuse("which does not exist");
  Sources sources{{catalogue_of(receipt.source, receipt.settings, *path)}};
  if (!sources.files.front()) return refuse("which cannot be read as a receipt");
  if (selector.empty()) return sources;
  auto parsed = packs::parse_selector(selector);
  if (!parsed) return refuse("but its selector is malformed: " + parsed.error().message);
  if (!packs::select_first(*parsed, sources.files.front()->document().root()))
    return refuse(fmt::format("in which `{}` selects nothing", clip(selector, 200)));
  sources.selector = std::move(*parsed);
  return sources;
}

void check_linked_numbers(Receipt& receipt, const read::Page& page, const Names& names) {
  for (std::size_t i = 0; i < page.linked.size(); ++i) {
    const auto& [comment, figure] = page.linked[i];
    if (!figure) report_link(receipt, comment, "the comment follows no number");
    const auto sources = figure ? follow_link(receipt, comment) : std::nullopt;
    if (!sources) continue;
    const CataloguePtr& file = sources->files.front();
    std::vector<Evidence> found;
    const Selection selection(*sources);
    const auto match = std::make_shared<const Match>(Match{file});
    for (const Place* place : file->model.numbers.all()) {
      for (const Value value : place->cells) {
        if (!place->in_view && value.is_number() && selection.has(value))
          found.push_back({match, place, value, file->interval(*place, value)});
      }
    }
    if (found.size() != 1) {
      report_link(receipt, comment,
                  fmt::format("the comment leads to {}, and needs a selector that picks one",
                              counted(found.size(), "number")));
      continue;
    }
    const Number number{receipt.root()["linked"].at(i), &*figure, unit_of(*figure, names)};
    const Binding binding{
        found.front(), compare(number, found.front(), all_scales().front()), {}, Anchor::linked, true};
    if (std::isnan(binding.comparison.computed.value)) {
      report_link(receipt, comment,
                  fmt::format("the number is in `{}`, which `{}` cannot be converted to", figure->unit,
                              found.front().place->path()));
    } else {
      report_number(receipt, number, binding);
    }
  }
}

void check_stray_links(Receipt& receipt, const read::Page& page) {
  for (std::size_t block = 0; block < page.blocks.size(); ++block) {
    const auto& comments = page.blocks[block].passage.comments;
    const bool is_above_table =
        std::any_of(page.tables.begin(), page.tables.end(),
                    [&](const read::PageTable& table) { return table.block == block + 1; });
    for (const auto& comment : comments) {
      if (is_link(comment) && comment.after == 0 && !(is_above_table && &comment == &comments.back()))
        report_link(receipt, comment,
                    "the comment stands neither after a number on its line nor above a table of numbers");
    }
  }
}

void check_cited_files(Receipt& receipt, const read::Page& page) {
  std::set<std::string> seen;
  std::size_t done = 0;
  for (const read::PageTable& table : page.tables) {
    if (is_prose(page.blocks[table.block])) continue;
    const auto [first, end] = section_around(page, table.block);
    for (done = std::max(done, first); done < end; ++done) {
      check_cited_in(receipt, page.blocks[done].passage, seen);
      for (const auto& row : page.blocks[done].rows) {
        for (const read::Passage& cell : row) check_cited_in(receipt, cell, seen);
      }
    }
  }
}

}  // namespace benchaudit::published
