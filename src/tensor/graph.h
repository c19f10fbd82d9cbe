// A computation, written down before any of it runs. Its cost is then known in advance, gradients and
// tolerances are more nodes of it, and any device can run it.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "benchaudit/status.h"
#include "kernels/problem.h"
#include "tensor/ops.h"

namespace benchaudit::tensor {

using kernels::Shape;
using Id = std::uint32_t;

inline constexpr std::size_t k_most_axes = 12;

/// The graph could not be written, and trying has taken `spent`.
struct Unfinished : Error {
  Unfinished(const std::string& message, const kernels::Cost& spent) : Error(message), spent(spent) {}
  kernels::Cost spent;
};

struct OverLimit : Unfinished {
  explicit OverLimit(const kernels::Cost& spent) : Unfinished("the formula is over its limit", spent) {}
};

/// Element [i, j, ...] of `shape` lies at offset + i strides[0] + j strides[1] + ...
struct Layout {
  Shape shape;
  std::vector<std::ptrdiff_t> strides;
  std::ptrdiff_t offset = 0;

  bool operator==(const Layout&) const = default;
};

Layout row_major(const Shape& shape);
/// Reads a row-major tensor of the shape `from` as if it were repeated to the shape `to`.
Layout repeated(const Shape& from, const Shape& to);
/// The same elements in the same order, with as few axes as can be, and at least one.
Layout merged(const Layout& layout);
std::size_t count_of(const Shape& shape);

/// The extents before an axis, of it, and after it.
struct Around {
  Around(const Shape& shape, std::size_t axis);
  std::size_t outer = 1, length = 1, inner = 1;
};

struct Data {
  std::string name;  ///< Of an input; empty where `values` has the numbers.
  bool whole = false;
  bool rounded = false;  ///< The measured code had to round it to its precision.
  std::shared_ptr<kernels::Tensor> values;
};

struct KernelCall {
  kernels::Problem problem;
  std::vector<std::string> inputs;  ///< The name of each operand.
  std::string output;
};

struct Node {
  Op op = Op::constant;
  Shape shape;
  std::vector<Id> operands;
  double number = 0;     ///< Of a constant.
  std::size_t axis = 0;  ///< For `data` and `kernel`, the index into the graph's list of them; for `reshape`,
                         ///< the node that holds the memory.
  std::vector<Layout> layouts;
  bool turn_a = false;  ///< A product takes this operand transposed.
  bool turn_b = false;
  bool overlaps = false;  ///< The parts that are placed may fall on each other.
  bool bypassed = false;  ///< Some node that was made from it reads its operands instead.
  int line = 0;           ///< In the formula, where an index may turn out to be wrong.
  Id turn = 0;            ///< Nodes run in the order of this, and then of their ids.
};

class Graph;

/// A handle to a node. One that is empty stands for a zero that need not be computed.
struct Term {
  Graph* graph = nullptr;
  Id id = 0;

  explicit operator bool() const { return graph != nullptr; }
  const Node* operator->() const;
  Term operand(std::size_t index) const { return {graph, (*this)->operands[index]}; }
  bool is(double number) const { return (*this)->op == Op::constant && (*this)->number == number; }
};

class Graph {
 public:
  explicit Graph(const kernels::Cost& limit) : limit_(limit) {}

  /// Throws `Error` for a shape that is empty or far too large, and `OverLimit`.
  Term add(Node node);
  Term constant(double number);
  Term input(Shape shape, Data data);
  /// The caller fills the tensor, and then calls `listed`.
  std::shared_ptr<kernels::Tensor> allocate(const Shape& shape);
  Term listed(std::shared_ptr<kernels::Tensor> values);

  const Node& operator[](Id id) const { return nodes_[id]; }
  Id size() const { return static_cast<Id>(nodes_.size()); }
  /// Counts what writing the graph takes. Throws `OverLimit`.
  void spend(double work, double bytes = 0);
  const kernels::Cost& spent() const { return spent_; }

  /// Whether a new node may read the operands of `x` in its place. If so, that is noted.
  bool bypass(Term x) { return shortcuts_ && (nodes_[x.id].bypassed = true); }
  /// Forgets all nodes, and allows no bypass from now on. What has been spent stays spent.
  void restart_without_shortcuts();

  std::vector<Data> data;
  std::vector<KernelCall> calls;
  /// If set, new nodes run right after this one, while its operands are still in memory.
  Term beside;

 private:
  std::deque<Node> nodes_;
  kernels::Cost limit_;
  kernels::Cost spent_;
  bool shortcuts_ = true;
};

inline const Node* Term::operator->() const {
  return &(*graph)[id];
}

/// Which nodes `results` depend on, themselves included.
std::vector<bool> needed_for(const Graph& graph, const std::vector<Term>& results);

}  // namespace benchaudit::tensor
