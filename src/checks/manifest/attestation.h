// Seals, and other tools' in-toto statements, as receipts.
#pragma once

#include "checks/manifest/envelope.h"
#include "checks/manifest/gather.h"

namespace benchaudit::manifest {

extern const BuiltinRule k_signature;

/// Whether the root is an attestation, or a list of them as in a .intoto.jsonl file.
bool holds_attestations(Value root);
/// Their subjects. Also judges their form and their signatures.
Gathered gather_from_attestations(Receipt& receipt, Origin origin);
/// In-toto matches a subject by its digest, and GitHub gives it no more than the file's base name. So each
/// subject that is not at its path is looked for under that name.
void match_subjects_by_digest(const Receipt& receipt, References& references);
/// Why no seal that is signed with the key vouches for the receipt as it is; empty if one does.
std::string why_unsealed(const Receipt& receipt);

}  // namespace benchaudit::manifest
