// Whose a pinned file is, which decides whether anyone should have kept it.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::manifest {

/// A model, a data set, a tool, a build product or a dependency's file: none is expected in the repository.
bool is_external(const Receipt& receipt, const Pin& pin);
/// Whether its keys or its path say that the run wrote the file.
bool is_called_output(const Receipt& receipt, const Pin& pin);
/// Whether the extension is that of source code.
bool is_code(std::string_view path);

}  // namespace benchaudit::manifest
