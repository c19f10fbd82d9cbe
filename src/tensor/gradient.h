// Reverse-mode differentiation. A gradient is more nodes of the graph, so it can be differentiated again.
#pragma once

#include <vector>

#include "tensor/graph.h"

namespace benchaudit::tensor {

/// A gradient was asked for by a node that later nodes bypass. The graph has to be written without shortcuts.
struct Bypassed : Error {
  using Error::Error;
};

struct Seed {
  Term output;
  Term weight;  ///< Broadcast to the output's shape.
};

/// For each of `by`, the gradient of the sum of all outputs times their weights; empty where none depends on
/// it. Throws `Error` if the way leads through a kernel that has no derivative, and `Bypassed`.
std::vector<Term> gradients(const std::vector<Seed>& seeds, const std::vector<Term>& by);

/// `factor` times the derivative of an elementwise node by one operand; empty if that is zero.
Term times_slope(Term y, std::size_t operand, Term factor);

}  // namespace benchaudit::tensor
