// CSV and TSV, as a list of records.
#pragma once

#include "read/draft.h"
#include "read/table_layout.h"

namespace benchaudit::read {

Reading read_table(Draft& draft, const TableLayout& layout);

}  // namespace benchaudit::read
