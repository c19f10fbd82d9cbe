// A replay block as it is written in a receipt. docs/replay.md describes the format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benchaudit/status.h"
#include "document/document.h"
#include "kernels/arguments.h"
#include "kernels/precision.h"
#include "kernels/tensor.h"
#include "replay/element_type.h"

namespace benchaudit::replay {

inline constexpr int k_block_version = 1;

/// Something in a block that cannot be understood.
struct BlockMistake : Error {
  BlockMistake(Value at, const std::string& message) : Error(message), at(at) {}
  Value at;
};

struct PinnedFile {
  Value path;                         ///< From the receipt's folder.
  std::string sha256;                 ///< In lower case.
  const ElementType* type = nullptr;  ///< See `TensorRequest`.
  std::string_view member;
};

struct BlockInput {
  Value entry;  ///< Its key is the input's name.
  std::optional<PinnedFile> file;
  kernels::Arguments recipe;  ///< If there is no file.
  std::optional<kernels::Shape> shape;
  bool whole = false;  ///< Generated labels or positions, which no precision rounds.
};

struct BlockClaim {
  Value entry;
  std::string output;
  std::optional<kernels::Reduction> reduction;
  std::optional<kernels::Shape> index;
  Value value;
  Value values;
  std::optional<PinnedFile> file;
  Value max_error;
  Value atol;
  Value rtol;

  /// What stands for the whole tensor, if that is claimed.
  Value tensor() const { return file ? file->path : values; }
};

struct Block {
  Value at;
  Value kernel;  ///< One of these three is present.
  Value formula;
  Value program;
  kernels::Precision precision = kernels::Precision::fp64;
  Value parameters;
  std::vector<BlockInput> inputs;
  std::vector<BlockClaim> claims;

  Value reference() const { return kernel ? kernel : formula ? formula : program; }
};

/// Other tools use the key `replay` too, so a block is known by its keys.
bool looks_like_block(Value value);
/// Throws `BlockMistake`.
Block read_block(Value value);
/// A formula is a string, or a list of its lines.
std::string formula_text(Value formula);
/// The members of an object as arguments. Throws `BlockMistake`.
kernels::Arguments read_arguments(Value object);
/// The numbers in nested lists, in order; nothing if anything else is there.
std::optional<std::vector<Value>> flatten_numbers(Value value);

}  // namespace benchaudit::replay
