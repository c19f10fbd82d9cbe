// Finds the digests in a receipt, and the file that each is about.
#pragma once

#include "checks/manifest/reference.h"

namespace benchaudit::manifest {

struct Gathered {
  References references;
  std::vector<Value> unnamed;  ///< Digests that name no file.
};

/// By the conventions of home-grown receipts.
Gathered gather_from_receipt(const Receipt& receipt);
/// From a document in `read::k_checksums_format`.
Gathered gather_from_list(const Receipt& receipt);

}  // namespace benchaudit::manifest
