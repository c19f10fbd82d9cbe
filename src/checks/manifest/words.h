// The word lists that several `manifest` files share; see rules/vocabulary/manifest.toml.
#pragma once

#include "claims/vocabulary.h"

namespace benchaudit::manifest {

inline const WordList k_digest_words("manifest.digest");
inline const WordList k_path_words("manifest.path");
inline const WordList k_source_words("manifest.source");
inline const WordList k_output_words("manifest.output");
inline const WordList k_byte_words("manifest.bytes");

}  // namespace benchaudit::manifest
