// The order in which a graph runs, which of its elementwise nodes run as one loop, and what that costs.
#pragma once

#include <array>
#include <vector>

#include "tensor/graph.h"

namespace benchaudit::tensor {

/// The most nodes in one loop. Each has at most three operands.
inline constexpr std::size_t k_longest_loop = 40;
inline constexpr std::size_t k_most_registers = 3 * k_longest_loop + 1;

/// Computes one tensor in memory.
struct Step {
  Id node = 0;
  std::vector<Id> members;   ///< For a loop, its nodes in order; `node` is the last.
  std::vector<Id> operands;  ///< The nodes whose memory it reads.
  std::vector<Id> last_uses;
};

struct Schedule {
  std::vector<Step> steps;
  std::vector<Id> results;  ///< The node that holds each result.
  kernels::Cost cost;
  double largest_bytes = 0;  ///< Of one tensor.
};

Schedule schedule(const Graph& graph, const std::vector<Term>& results);

/// Registers are numbered through the sources, and then through the instructions.
struct Loop {
  struct Source {
    int operand = -1;  ///< Into `Step::operands`; none for a constant.
    double number = 0;
    Layout layout;  ///< Merged. It has no axes if the operand is read as it lies.
  };
  struct Instruction {
    Op op;
    std::array<std::uint8_t, 3> from{};
  };
  std::vector<Source> sources;
  std::vector<Instruction> code;
};

Loop loop_of(const Graph& graph, const Step& step);

/// A matrix product as its devices see it.
struct Products {
  Products(const Graph& graph, const Node& node);
  std::size_t count, rows, depth, columns;
  Layout batch_a, batch_b;  ///< Which matrix of the operand each product takes.
  double operations() const { return 2.0 * count * rows * depth * columns; }
};

/// Where element `index`, in row-major order, lies.
std::ptrdiff_t offset_of(const Layout& layout, std::size_t index);

}  // namespace benchaudit::tensor
