// Finds the file that each reference means, and hashes it.
#pragma once

#include "checks/manifest/reference.h"

namespace benchaudit::manifest {

/// Sets each pin's `path`. Relative paths get one base folder for each section; absolute ones are matched by
/// their longest ending.
void place(Receipt& receipt, Origin origin, References& references);
/// Sets each pin's `state` and `actual`.
void hash_files(Receipt& receipt, Origin origin, References& references);
/// Sets `is_artifact`, and settles each certainty and doubt by how the like references fared.
void weigh(const Receipt& receipt, Origin origin, References& references);

}  // namespace benchaudit::manifest
