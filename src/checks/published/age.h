// Whether a page says that its numbers are not the present ones.
#pragma once

#include "checks/published/table.h"

namespace benchaudit::published {

enum class Age : std::uint8_t {
  present,
  dated,       ///< It is the record of a day or a commit. It may be out of date, but not wrong.
  superseded,  ///< It quotes earlier numbers on purpose.
};

Age age_of(const read::Page& page, std::string_view path, const Table& table);
/// By the header of its column and the label of its row: "Before", "v0.4".
bool is_called_old(const read::Page& page, const Table& table, const Number& number);

}  // namespace benchaudit::published
