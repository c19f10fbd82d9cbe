// BagIt bags (RFC 8493). Each tag file is audited as a receipt of its own, and answers for its own part.
#pragma once

#include "checks/manifest/gather.h"

namespace benchaudit::manifest {

extern const BuiltinRule k_bag;

/// What bagit.txt says, read leniently; `check_bag_tags` judges its form.
struct BagDeclaration {
  bool present = false;
  bool is_version_1 = false;  ///< As opposed to one of the drafts.
};

BagDeclaration declaration_beside(const Receipt& receipt);
/// The names of the payload manifests in the receipt's folder, in order.
std::vector<std::string> payload_manifests(const Receipt& receipt);

bool is_bag_manifest(const Receipt& receipt);
Gathered gather_from_bag_manifest(const Receipt& receipt);
/// Completeness, repeated entries, and the absent files that do not make a bag corrupt.
void check_bag_manifest(Receipt& receipt, References& references);
/// For bagit.txt and bag-info.txt.
void check_bag_tags(Receipt& receipt);

}  // namespace benchaudit::manifest
