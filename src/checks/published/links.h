// Comments that name the source of a number or a table, and links to result files.
#pragma once

#include "checks/published/binding.h"

namespace benchaudit::published {

/// The comment that ends the block above the table; null if there is none.
const read::Passage::Comment* link_above(const read::Page& page, const Table& table);
/// What the comment names. If that is nothing, it is reported.
std::optional<Sources> follow_link(Receipt& receipt, const read::Passage::Comment& comment);
void report_link(Receipt& receipt, const read::Passage::Comment& comment, std::string message);

void check_linked_numbers(Receipt& receipt, const read::Page& page, const Names& names);
/// Reports the comments that stand neither after a number nor above a table of numbers.
void check_stray_links(Receipt& receipt, const read::Page& page);
/// Reports the links in the section of a table that lead to no data file.
void check_cited_files(Receipt& receipt, const read::Page& page);

}  // namespace benchaudit::published
