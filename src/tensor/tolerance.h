// How far an honest kernel may be from each element, from the sizes of the terms that made it.
#pragma once

#include <vector>

#include "kernels/precision.h"
#include "tensor/graph.h"

namespace benchaudit::tensor {

/// For each output, a term of its shape. The kernel is taken to round after every primitive, and to add in
/// float32 or better, in any order; one that fuses them is only closer.
std::vector<Term> tolerances(const std::vector<Term>& outputs, kernels::Precision precision);

}  // namespace benchaudit::tensor
