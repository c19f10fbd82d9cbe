// What `benchaudit replay` prints.
#pragma once

#include <map>
#include <string>

#include "tensor/formula.h"

namespace benchaudit::cli {

struct SavedFile {
  std::string path;
  std::string sha256;
  std::string member;
};

using SavedFiles = std::map<std::string, SavedFile, std::less<>>;

/// A JSON document with one replay block that claims every output. Tensors that were saved are given as their
/// files.
std::string write_block(const kernels::Problem& problem, const kernels::Outputs& outputs,
                        const SavedFiles& saved_inputs, const SavedFiles& saved_outputs);
std::string write_block(const tensor::Formula& formula, const kernels::Outputs& outputs,
                        const SavedFiles& input_files, const SavedFiles& saved_outputs);

}  // namespace benchaudit::cli
