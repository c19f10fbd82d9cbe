// Gets the reference outputs for one replay block: from a kernel, from its formula, or from a project's
// program.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "claims/receipt.h"
#include "replay/formula_run.h"
#include "replay/obstacle.h"
#include "replay/pinned_files.h"

namespace benchaudit::replay {

/// What a block replayed, to hold against what was timed beside it.
struct Workload {
  kernels::Arguments parameters;  ///< A kernel's include its defaults.
  std::vector<kernels::Shape> shapes;
  std::vector<const ElementType*> types;  ///< Of the input files.
  std::optional<tensor::Operations> operations;
  bool has_backward = false;
  bool claims_gradient = false;
};

/// Every method throws `Obstacle` or `BlockMistake`.
class Reference {
 public:
  /// Checks the block against the kernel's plan, and computes nothing.
  Reference(Receipt& receipt, const Block& block, Budget& budget);

  void compute();
  const kernels::Output& output(const BlockClaim& claim) const;
  /// The same output from runs whose inputs were each moved by a share of up to `nudge_size`.
  std::vector<const kernels::Output*> nudged(const BlockClaim& claim);
  double nudge_size() const;
  StoredTensor load(const BlockClaim& claim) {
    return files_.load(*claim.file, claim.output, output(claim).shape());
  }

  /// "the kernel gemm"
  std::string name() const;
  /// Whether it trains, which can amplify rounding without limit.
  bool is_iterative() const {
    return problem_ ? problem_->kernel().iterative : program_ && program_->trains();
  }
  double doubt() const;
  const Workload& workload() const { return workload_; }

 private:
  using OutputsPtr = std::shared_ptr<const kernels::Outputs>;

  void charge(const std::string& key, const kernels::Cost& cost);
  /// The inputs that the block gives as files and, unless it names a kernel, those that it generates.
  kernels::Inputs load_inputs();
  kernels::Tensor generate(const BlockInput& input);
  void write_formula();
  [[noreturn]] void refuse(const Failure& why) const;
  OutputsPtr run(int nudge);
  OutputsPtr run_declared_program(int nudge);
  /// Generates what a kernel still lacks, and moves the inputs of a nudged run.
  void complete(kernels::Inputs& inputs, int nudge) const;

  Receipt& receipt_;
  const Block& block_;
  Budget& budget_;
  PinnedFiles files_;
  std::optional<kernels::Problem> problem_;
  tensor::Formula formula_;
  ProgramPtr program_;  ///< Also for a kernel that has a formula.
  Workload workload_;
  OutputsPtr outputs_;
  std::vector<OutputsPtr> nudged_;
};

}  // namespace benchaudit::replay
