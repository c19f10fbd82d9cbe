// The checks that run on references once their files are hashed. Each settles the pins that it has judged.
#pragma once

#include "checks/manifest/reference.h"

namespace benchaudit::manifest {

void check_malformed(Receipt& receipt, Origin origin, References& references);
/// Finds the differing digests that are no mismatch: of decompressed or contained content, or of a file in
/// Git LFS.
void explain_differences(Receipt& receipt, Origin origin, References& references);
void check_conflicts(Receipt& receipt, References& references);
void check_sizes(Receipt& receipt, const References& references);
/// Reports the files that a seal, or a manifest of most of a folder, leaves out.
void check_inventory(Receipt& receipt, Origin origin, const References& references);
/// Compares digests that were taken before and after the run.
void check_before_and_after(Receipt& receipt);
/// Lists of two versions of one folder, such as a model before and after quantisation, lie beside the files
/// of one.
void doubt_other_version(const Receipt& receipt, References& references);

}  // namespace benchaudit::manifest
