#include "checks/published/published.h"

#include <algorithm>
#include <set>

#include "checks/published/findings.h"
#include "checks/published/links.h"
#include "checks/published/ratios.h"
#include "checks/published/shortlist.h"
#include "checks/published/stale.h"

namespace benchaudit::published {
namespace {

const BuiltinRule k_search_limit({
    .id = "published/search-limit",
    .severity = Severity::note,
    .summary = "A bound of the search for a table's source was reached",
    .explanation =
        R"(For each table, a step of the search looks at the most promising files only (`max_page_files`, and 8 MB), and the whole search at a million values. Numbers whose source lies beyond that are not checked.)",
    .remedy = "Name the source in the table's section, or in a `<!-- benchaudit: FILE -->` comment above it.",
});

constexpr std::size_t k_longest_guessed_history = 500'000;
/// With fewer bits in all its numbers, a table could only be bound by names, which takes a cited file.
constexpr float k_least_bits_of_a_table = 16;

bool is_bound_to(const Bindings& bindings, const CataloguePtr& file) {
  return std::ranges::any_of(
      bindings, [&](const auto& binding) { return binding && binding->evidence.match->file == file; });
}

bool has_few_digits(const Table& table) {
  std::set<double> seen;
  float bits = 0;
  for (const Number& number : table.numbers)
    bits += seen.insert(number.value.number()).second ? information(number.value) : 0;
  return bits < k_least_bits_of_a_table;
}

/// Whether most numbers are accounted for, and none is in doubt. Files that are further away can then add
/// little.
bool is_explained(const Bindings& bindings) {
  return is_mostly_bound(bindings) && std::none_of(bindings.begin(), bindings.end(), is_wrong);
}

void bind_to(const Receipt& receipt, const read::Page& page, const Table& table, const Sources& sources,
             Anchor anchor, Budget& budget, Bindings& bindings) {
  Sources fitting = bind_table(table, sources, anchor, receipt.settings, budget, bindings);
  if (anchor == Anchor::linked) fitting = sources;
  // Git is slow to unpack a large file, and such a file has the labels of many tables.
  std::erase_if(fitting.files, [&](const CataloguePtr& file) {
    return anchor != Anchor::linked && file->document().text().size() > k_longest_guessed_history &&
           (is_explained(bindings) || (anchor > Anchor::cited && !is_bound_to(bindings, file)));
  });
  if (!std::ranges::all_of(bindings, is_settled) && !fitting.files.empty())
    find_outdated(receipt, page.blocks[table.block], table, fitting, anchor, budget, bindings);
}

void bind_by_anchors(const Receipt& receipt, const read::Page& page, const Table& table, Anchors& anchors,
                     Budget& budget, Bindings& bindings) {
  Sources sources;
  std::unordered_set<const DataFiles::File*> seen;
  for (const Anchor anchor : k_guessed_anchors) {
    if (budget.is_spent() || (anchor > Anchor::cited && has_few_digits(table))) return;
    Files files = anchors.files(table, anchor);
    std::erase_if(files, [&](const DataFiles::File* file) { return !seen.insert(file).second; });
    const Files chosen = shortlist(receipt, table, bindings, files, anchor);
    if (chosen.empty()) continue;
    // What has bound nothing so far would only be tried in vain again.
    std::erase_if(sources.files, [&](const CataloguePtr& file) { return !is_bound_to(bindings, file); });
    for (const DataFiles::File* file : chosen) {
      if (CataloguePtr catalogue = catalogue_of(receipt.source, receipt.settings, file->path))
        sources.files.push_back(std::move(catalogue));
    }
    sources.chosen_from = static_cast<float>(files.size()) / static_cast<float>(chosen.size());
    bind_to(receipt, page, table, sources, anchor, budget, bindings);
    if (is_explained(bindings)) return;
  }
}

void check_table(Receipt& receipt, const read::Page& page, Table table, Anchors& anchors) {
  Bindings bindings(table.numbers.size());
  Budget budget;
  const read::Passage::Comment* comment = link_above(page, table);
  if (comment != nullptr) {
    const auto sources = follow_link(receipt, *comment);
    if (!sources) return;
    bind_to(receipt, page, table, *sources, Anchor::linked, budget, bindings);
    if (!budget.is_spent() && std::ranges::none_of(bindings, &std::optional<Binding>::has_value))
      report_link(receipt, *comment,
                  "no row and column of the table below was found in the file that the comment names");
  } else if (!table.numbers.empty()) {
    anchors.tie_rows(table);
    bind_by_anchors(receipt, page, table, anchors, budget, bindings);
  }
  bind_ratios(table, receipt.settings, bindings);
  if ((budget.is_spent() || anchors.has_left_out_files(table)) && !is_mostly_bound(bindings)) {
    receipt.ledger.report(k_search_limit, receipt.root(),
                          {.message = "the search for the source of this table was cut short",
                           .cause = "cut",
                           .offset = page.blocks[table.block].extent.begin});
  }
  // A number with a comment of its own has been held to that.
  std::unordered_set<std::uint32_t> linked;
  for (const auto& [own_comment, figure] : page.linked)
    linked.insert(figure ? figure->offset : own_comment.offset);
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    const Number& number = table.numbers[i];
    if (linked.contains(number.figure->offset)) {
      bindings[i].reset();
    } else if (comment != nullptr && !bindings[i]) {
      report_unbound(receipt, number);
    }
  }
  report_table(receipt, page, table, bindings);
}

}  // namespace

void check(Receipt& receipt, const read::Page& page) {
  const Names names(receipt.settings);
  check_linked_numbers(receipt, page, names);
  check_stray_links(receipt, page);
  check_cited_files(receipt, page);
  Anchors anchors(receipt.source, receipt.settings, receipt.path, page);
  for (std::size_t index = 0; index < page.tables.size(); ++index)
    check_table(receipt, page, table_of(page, index, names), anchors);
}

std::vector<std::string> files_in_reach(const Receipt& receipt, const read::Page& page) {
  const Names names(receipt.settings);
  Anchors anchors(receipt.source, receipt.settings, receipt.path, page);
  std::vector<std::string> all;
  for (std::size_t index = 0; index < page.tables.size(); ++index) {
    const Table table = table_of(page, index, names);
    for (const Anchor anchor : k_guessed_anchors) {
      for (const DataFiles::File* file : anchors.files(table, anchor)) all.push_back(file->path);
    }
  }
  return all;
}

}  // namespace benchaudit::published
