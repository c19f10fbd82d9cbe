// Gets the reference outputs for one replay block, from a kernel or from a project's program.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "claims/receipt.h"
#include "replay/block.h"
#include "replay/budget.h"
#include "replay/solver.h"
#include "replay/tensor_file.h"

namespace benchaudit::replay {

/// Why claims that are well formed cannot be judged.
struct Obstacle : Error {
  Obstacle(const Rule& rule, Value at, const std::string& message, Severity severity = Severity::warning)
      : Error(message), rule(&rule), at(at), severity(severity) {}
  const Rule* rule;
  Value at;
  Severity severity;
};

/// Every method throws `Obstacle` or `BlockMistake`.
class Reference {
 public:
  /// Checks the block against the kernel's plan, and computes nothing.
  Reference(Receipt& receipt, const Block& block, Budget& budget);

  void compute();
  const kernels::Output& output(const BlockClaim& claim) const;
  /// The same output from runs whose inputs were moved by a few roundings. Empty unless the kernel is
  /// iterative.
  std::vector<const kernels::Output*> nudged(const BlockClaim& claim);
  StoredTensor load(const PinnedFile& file, const kernels::Shape& shape);

  /// "the kernel gemm"
  std::string name() const;
  double doubt() const { return problem_ ? problem_->kernel().doubt : 0; }

 private:
  void charge(const std::string& key, const kernels::Cost& cost);
  kernels::Tensor load_input(const BlockInput& input, const kernels::Shape& shape);
  std::shared_ptr<const kernels::Outputs> run_kernel(int nudge);
  std::shared_ptr<const kernels::Outputs> run_declared_program();

  Receipt& receipt_;
  const Block& block_;
  Budget& budget_;
  std::optional<kernels::Problem> problem_;
  std::shared_ptr<const kernels::Outputs> outputs_;
  std::vector<std::shared_ptr<const kernels::Outputs>> nudged_;
};

}  // namespace benchaudit::replay
