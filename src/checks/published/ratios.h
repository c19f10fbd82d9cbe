// Columns that are ratios or changes of bound columns.
#pragma once

#include "checks/published/binding.h"

namespace benchaudit::published {

void bind_ratios(const Table& table, const Settings& settings, Bindings& bindings);

}  // namespace benchaudit::published
