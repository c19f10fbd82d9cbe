// Turns bindings into claims and findings, one finding for each cause.
#pragma once

#include "checks/published/binding.h"

namespace benchaudit::published {

void report_table(Receipt& receipt, const read::Page& page, const Table& table, const Bindings& bindings);
/// A comment promises that its table is checked, so the numbers that were not are claims too.
void report_unbound(Receipt& receipt, const Number& number);
/// For a number with a comment of its own.
void report_number(Receipt& receipt, const Number& number, const Binding& binding);

}  // namespace benchaudit::published
