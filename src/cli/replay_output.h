// What `benchaudit replay` prints.
#pragma once

#include <map>
#include <string>

#include "kernels/problem.h"

namespace benchaudit::cli {

struct SavedFile {
  std::string path;
  std::string sha256;
};

using SavedFiles = std::map<std::string, SavedFile, std::less<>>;

/// A JSON document with one replay block that claims every output. Tensors that were saved are given as their
/// files.
std::string write_block(const kernels::Problem& problem, const kernels::Outputs& outputs,
                        const SavedFiles& saved_inputs, const SavedFiles& saved_outputs);

}  // namespace benchaudit::cli
