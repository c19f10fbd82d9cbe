// OpenBLAS, loaded on first use and kept to the calling thread.
#pragma once

#include <cstddef>
#include <string>

#include "kernels/matrix.h"

namespace benchaudit::kernels::tuned {

/// False, with nothing done, if OpenBLAS cannot be used in this process.
bool multiply_with_blas(const Product& product, std::size_t c_step);
/// The same product through Highway.
void multiply_without_blas(const Product& product, std::size_t c_step);

/// "OpenBLAS (Zen)", or "Highway" and the reason. It loads OpenBLAS.
std::string describe_matrix_products();

}  // namespace benchaudit::kernels::tuned
