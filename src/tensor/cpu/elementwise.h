// The innermost loops, on the calling thread and with the best instruction set.
#pragma once

#include <cstddef>

#include "tensor/ops.h"

namespace benchaudit::tensor {

/// `out` may be one of the operands. Those that the primitive does not take are not read.
void elementwise(Op op, const double* a, const double* b, const double* c, std::size_t n, double* out);
double sum_of_row(const double* x, std::size_t n);
/// Not a number if any element is.
double max_of_row(const double* x, std::size_t n);
/// The sum of exp(x - shift). The terms go to `out`, unless that is null.
double sum_of_exponentials(const double* x, double shift, std::size_t n, double* out);

}  // namespace benchaudit::tensor
