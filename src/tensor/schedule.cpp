#include "tensor/schedule.h"

#include <algorithm>
#include <cmath>

namespace benchaudit::tensor {
namespace {

constexpr Id k_unclaimed = -1;
constexpr Id k_in_memory = -2;

// For each element, in the operations of a matrix product.
constexpr double k_register_work = 6;
constexpr double k_memory_work = 20;
constexpr double k_exponential_work = 40;
constexpr double k_scattered_work = 200;
/// To find and start one short row, or one small product of a batch.
constexpr double k_row_work = 400;

bool runs_in_loop(Op op) {
  return is_elementwise(op) || op == Op::view || op == Op::constant;
}

Id holder_of(const Graph& graph, Id id) {
  return graph[id].op == Op::reshape ? static_cast<Id>(graph[id].axis) : id;
}

double work_per_element(Op op) {
  using enum Op;
  if (op == exp || op == sigmoid || op == tanh || op == sqrt || op == divide) return k_exponential_work;
  const bool from_libm = op == expm1 || op == log || op == log1p || op == erf || op == sin || op == cos;
  return from_libm || op == power ? kernels::k_libm_work : k_register_work;
}

double work_of(const Graph& graph, const Step& step) {
  const Node& node = graph[step.node];
  const double count = kernels::element_count(node.shape);
  double read = 0;
  for (const Id id : step.operands) read += kernels::element_count(graph[id].shape);
  if (runs_in_loop(node.op)) {
    double work = k_memory_work * (1 + step.operands.size());
    for (const Id id : step.members) work += work_per_element(graph[id].op);
    return count * work;
  }
  const double moving = k_memory_work * (count + read);
  switch (node.op) {
    case Op::matmul: {
      const Products p(graph, node);
      const double packed = static_cast<double>(p.depth) * static_cast<double>(p.rows + p.columns);
      return p.operations() + k_memory_work * count + p.count * (k_memory_work * packed + 5 * k_row_work);
    }
    case Op::softmax:
    case Op::logsumexp:
      return moving + read * (k_exponential_work + k_row_work / graph[node.operands[0]].shape.back());
    case Op::take:
    case Op::scatter_add:
      return moving + k_scattered_work * std::max(count, read) / Around(node.shape, node.axis).inner;
    case Op::argsort:
      return count * k_scattered_work * (1 + std::log2(node.shape.back()));
    case Op::kernel:
      return graph.calls[node.axis].problem.cost().work;
    case Op::data:
      return 0;
    default:
      return 2 * moving;
  }
}

/// For each node, the node in whose loop it runs: itself if it has to be in memory, or `k_unclaimed`.
std::vector<Id> assign_loops(const Graph& graph, const std::vector<Term>& results) {
  std::vector<Id> loops(graph.size(), k_unclaimed);
  std::vector<std::uint8_t> lengths(graph.size());
  for (const Term result : results) loops[result.id] = k_in_memory;
  for (Id id = graph.size(); id-- > 0;) {
    if (loops[id] == k_unclaimed) continue;
    if (loops[id] == k_in_memory || lengths[loops[id]] == k_longest_loop) loops[id] = id;
    ++lengths[loops[id]];
    const Node& node = graph[id];
    for (const Id operand : node.operands) {
      const Node& x = graph[operand];
      if (is_elementwise(node.op) && x.op == Op::constant) continue;
      const bool joins = is_elementwise(node.op) && runs_in_loop(x.op) && x.shape == node.shape &&
                         (loops[operand] == k_unclaimed || loops[operand] == loops[id]);
      loops[operand] = joins ? loops[id] : k_in_memory;
    }
  }
  return loops;
}

std::vector<Step> steps_of(const Graph& graph, const std::vector<Id>& loops) {
  std::vector<Step> steps;
  std::vector<Id> step_of(graph.size());
  for (Id id = 0; id < graph.size(); ++id) {
    if (loops[id] == id && graph[id].op != Op::reshape) steps.push_back({id});
  }
  std::stable_sort(steps.begin(), steps.end(),
                   [&](const Step& a, const Step& b) { return graph[a.node].turn < graph[b.node].turn; });
  for (Id i = 0; i < steps.size(); ++i) step_of[steps[i].node] = i;
  for (Id id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (loops[id] == k_unclaimed || node.op == Op::reshape) continue;
    Step& step = steps[step_of[loops[id]]];
    if (runs_in_loop(node.op)) step.members.push_back(id);
    for (const Id operand : node.operands) {
      const Id holder = holder_of(graph, operand);
      const bool at_hand =
          is_elementwise(node.op) && (graph[operand].op == Op::constant || loops[operand] == loops[id]);
      const bool listed = runs_in_loop(node.op) && std::ranges::count(step.operands, holder) > 0;
      if (!at_hand && !listed) step.operands.push_back(holder);
    }
  }
  return steps;
}

}  // namespace

Schedule schedule(const Graph& graph, const std::vector<Term>& results) {
  Schedule plan{steps_of(graph, assign_loops(graph, results))};
  const auto bytes_of = [&](Id id) { return kernels::element_count(graph[id].shape) * sizeof(double); };
  std::vector<bool> used_later(graph.size());
  // A result that shares its memory with another is copied.
  double bytes = 0;
  for (const Term result : results) {
    plan.results.push_back(holder_of(graph, result.id));
    if (used_later[plan.results.back()]) bytes += bytes_of(result.id);
    used_later[plan.results.back()] = true;
  }
  for (auto step = plan.steps.rbegin(); step != plan.steps.rend(); ++step) {
    for (const Id id : step->operands) {
      if (!used_later[id]) step->last_uses.push_back(id);
      used_later[id] = true;
    }
  }
  for (const Step& step : plan.steps) {
    const Node& node = graph[step.node];
    const double scratch = node.op == Op::kernel ? graph.calls[node.axis].problem.cost().bytes : 0;
    bytes += bytes_of(step.node);
    plan.cost.work += work_of(graph, step);
    plan.cost.bytes = std::max(plan.cost.bytes, bytes + scratch);
    plan.largest_bytes = std::max(plan.largest_bytes, bytes_of(step.node));
    for (const Id id : step.last_uses) bytes -= bytes_of(id);
  }
  return plan;
}

Loop loop_of(const Graph& graph, const Step& step) {
  const Shape& shape = graph[step.node].shape;
  Loop loop;
  std::vector<Id> in_registers;
  const auto index_in = [](const std::vector<Id>& ids, Id id) {
    return std::ranges::find(ids, id) - ids.begin();
  };
  const auto is_computed = [&](Id id) {
    return is_elementwise(graph[id].op) && std::ranges::binary_search(step.members, id);
  };
  const auto load = [&](Id id) {
    if (is_computed(id) || std::ranges::count(in_registers, id) > 0) return;
    const Node& x = graph[id];
    const bool in_place = x.op == Op::view && std::ranges::binary_search(step.members, id);
    Loop::Source source{.number = x.number};
    if (x.op != Op::constant)
      source.operand =
          static_cast<int>(index_in(step.operands, holder_of(graph, in_place ? x.operands[0] : id)));
    if (in_place) {
      source.layout = merged(x.layouts[0]);
    } else if (x.op != Op::constant && count_of(x.shape) != count_of(shape)) {
      source.layout = merged(repeated(x.shape, shape));
    }
    in_registers.push_back(id);
    loop.sources.push_back(std::move(source));
  };
  if (!is_computed(step.node)) {
    load(step.node);
    loop.code.push_back({Op::copy});
    return loop;
  }
  for (const Id id : step.members) {
    if (is_computed(id)) std::ranges::for_each(graph[id].operands, load);
  }
  for (const Id id : step.members) {
    if (!is_computed(id)) continue;
    Loop::Instruction instruction{graph[id].op};
    std::ranges::transform(graph[id].operands, instruction.from.begin(), [&](Id operand) {
      return static_cast<std::uint8_t>(index_in(in_registers, operand));
    });
    loop.code.push_back(instruction);
    in_registers.push_back(id);
  }
  return loop;
}

Products::Products(const Graph& graph, const Node& node) {
  const auto batch_of = [](const Shape& shape) { return Shape(shape.begin(), shape.end() - 2); };
  const Shape& a = graph[node.operands[0]].shape;
  const Shape batch = batch_of(node.shape);
  count = count_of(batch);
  rows = node.shape[batch.size()];
  depth = a[a.size() - (node.turn_a ? 2 : 1)];
  columns = node.shape.back();
  batch_a = repeated(batch_of(a), batch);
  batch_b = repeated(batch_of(graph[node.operands[1]].shape), batch);
}

std::ptrdiff_t offset_of(const Layout& layout, std::size_t index) {
  std::ptrdiff_t offset = layout.offset;
  for (std::size_t axis = layout.shape.size(); axis-- > 0; index /= layout.shape[axis])
    offset += static_cast<std::ptrdiff_t>(index % layout.shape[axis]) * layout.strides[axis];
  return offset;
}

}  // namespace benchaudit::tensor
