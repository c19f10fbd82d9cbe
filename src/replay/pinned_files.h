// Loads the tensors that one block pins, under the replay budget.
#pragma once

#include <optional>

#include "claims/receipt.h"
#include "replay/block.h"
#include "replay/budget.h"
#include "replay/tensor_file.h"

namespace benchaudit::replay {

class PinnedFiles {
 public:
  PinnedFiles(const Receipt& receipt, Budget& budget) : receipt_(receipt), budget_(budget) {}

  /// `name` is the input's or output's, which also selects a member where the block names none. Throws
  /// `Obstacle`.
  StoredTensor load(const PinnedFile& file, std::string_view name, std::optional<kernels::Shape> shape);

 private:
  void open(const PinnedFile& file);
  void afford(const PinnedFile& file, double bytes);

  const Receipt& receipt_;
  Budget& budget_;
  /// One file often holds all the tensors of a block, and is then read and hashed once.
  std::optional<TensorFile> last_;
  std::string last_pin_;
};

}  // namespace benchaudit::replay
