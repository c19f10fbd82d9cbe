// Files that the repository holds as they were pinned, and that the source shows otherwise or not at all.
#pragma once

#include "checks/provenance/inquiry.h"

namespace benchaudit::provenance {

/// For a file that a sparse checkout leaves out at `path` of the source: takes its digest from HEAD. Returns
/// whether it is left out.
bool read_left_out(const Inquiry& inquiry, Pin& pin, const std::string& path);
/// Under `--rev`: settles the pin of a file whose bytes a checkout would rewrite. Returns whether it did.
bool excuse_rewritten(const Inquiry& inquiry, Pin& pin);
/// Whether the file in the work tree has the pinned digest, and git would store it as `stored`.
bool is_stored_as(const Receipt& receipt, const Pin& pin, const git::Digests& stored);

}  // namespace benchaudit::provenance
