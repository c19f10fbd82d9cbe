#include "tensor/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace benchaudit::tensor {
namespace {

/// Making, scheduling and starting a node takes about as long as this many operations of a product.
constexpr double k_work_per_node = 2e4;
constexpr double k_bytes_per_node = sizeof(Node) + 200;
constexpr double k_bytes_per_operand = 16;
constexpr double k_bytes_per_layout = sizeof(Layout) + 16 * k_most_axes;
/// Offsets into a tensor up to this size are exact as doubles, and products of two extents cannot overflow.
constexpr double k_most_elements = 0x1p48;

void require_possible(const Shape& shape) {
  const double count = kernels::element_count(shape);
  if (shape.size() > k_most_axes) throw Error(fmt::format("a tensor has at most {} axes", k_most_axes));
  if (count == 0 || count > k_most_elements) {
    throw Error(fmt::format("a tensor of the shape {} is {}", kernels::show_shape(shape),
                            count == 0 ? "empty" : "too large"));
  }
}

}  // namespace

std::size_t count_of(const Shape& shape) {
  return static_cast<std::size_t>(kernels::element_count(shape));
}

Layout row_major(const Shape& shape) {
  return repeated(shape, shape);
}

Layout repeated(const Shape& from, const Shape& to) {
  Layout layout{to, std::vector<std::ptrdiff_t>(to.size())};
  std::size_t stride = 1;
  for (std::size_t back = 1; back <= from.size(); stride *= from[from.size() - back++]) {
    if (from[from.size() - back] > 1) layout.strides[to.size() - back] = static_cast<std::ptrdiff_t>(stride);
  }
  return layout;
}

Layout merged(const Layout& layout) {
  Layout result{.offset = layout.offset};
  for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
    const std::size_t extent = layout.shape[axis];
    if (extent == 1) continue;
    if (!result.shape.empty() &&
        result.strides.back() == layout.strides[axis] * static_cast<std::ptrdiff_t>(extent)) {
      result.shape.back() *= extent;
      result.strides.back() = layout.strides[axis];
    } else {
      result.shape.push_back(extent);
      result.strides.push_back(layout.strides[axis]);
    }
  }
  return result.shape.empty() ? Layout{{1}, {1}, layout.offset} : result;
}

Around::Around(const Shape& shape, std::size_t axis) {
  for (std::size_t i = 0; i < shape.size(); ++i) (i < axis ? outer : i == axis ? length : inner) *= shape[i];
}

Term Graph::add(Node node) {
  require_possible(node.shape);
  spend(k_work_per_node, k_bytes_per_node + k_bytes_per_operand * node.operands.size() +
                             k_bytes_per_layout * node.layouts.size());
  node.turn = beside ? beside.id : size();
  nodes_.push_back(std::move(node));
  return {this, size() - 1};
}

Term Graph::constant(double number) {
  return add({.op = Op::constant, .number = number});
}

Term Graph::input(Shape shape, Data described) {
  data.push_back(std::move(described));
  return add({.op = Op::data, .shape = std::move(shape), .axis = data.size() - 1});
}

std::shared_ptr<kernels::Tensor> Graph::allocate(const Shape& shape) {
  require_possible(shape);
  const double count = kernels::element_count(shape);
  spend(count * kernels::k_element_work, count * sizeof(double));
  return std::make_shared<kernels::Tensor>(shape);
}

Term Graph::listed(std::shared_ptr<kernels::Tensor> values) {
  Shape shape = values->shape();
  const bool whole = kernels::is_whole(*values);
  return input(std::move(shape), {.whole = whole, .rounded = !whole, .values = std::move(values)});
}

void Graph::restart_without_shortcuts() {
  nodes_.clear();
  data.clear();
  calls.clear();
  spent_.bytes = 0;
  shortcuts_ = false;
}

void Graph::spend(double work, double bytes) {
  spent_.work += work;
  spent_.bytes += bytes;
  if (spent_.work > limit_.work || spent_.bytes > limit_.bytes) throw OverLimit(spent_);
}

std::vector<bool> needed_for(const Graph& graph, const std::vector<Term>& results) {
  std::vector<bool> needed(graph.size());
  for (const Term result : results) needed[result.id] = true;
  for (Id id = graph.size(); id-- > 0;) {
    if (!needed[id]) continue;
    for (const Id operand : graph[id].operands) needed[operand] = true;
  }
  return needed;
}

}  // namespace benchaudit::tensor
