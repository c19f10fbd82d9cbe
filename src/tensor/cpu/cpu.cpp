// The primitives on the CPU. Work is cut into pieces by sizes alone, so any number of threads gives the same
// bits.
#include <algorithm>
#include <cmath>

#include "kernels/hardware.h"
#include "kernels/parallel.h"
#include "kernels/tuned/tuned.h"
#include "tensor/cpu/elementwise.h"
#include "tensor/device.h"

namespace benchaudit::tensor {
namespace {

using kernels::in_parallel;
using kernels::Tensor;

/// The elements of one register. A loop's registers stay in the first-level cache.
constexpr std::size_t k_chunk = 256;
/// Fewer elements than this are done sooner than another thread wakes.
constexpr std::size_t k_piece = 128 * k_chunk;

double* elements(const Memory& memory) {
  return static_cast<Tensor*>(memory.get())->data();
}

std::size_t rows_per_piece(std::size_t length) {
  return 1 + k_piece / length;
}

/// Calls `body(offset, done, count)` for each stretch of the last axis among `n` elements from `first` on.
template <typename Body>
void each_stretch(const Layout& layout, std::size_t first, std::size_t n, const Body& body) {
  const std::size_t last = layout.shape.size() - 1;
  std::array<std::size_t, k_most_axes> at{};
  std::ptrdiff_t offset = offset_of(layout, first);
  for (std::size_t axis = last + 1; axis-- > 0; first /= layout.shape[axis])
    at[axis] = first % layout.shape[axis];
  for (std::size_t done = 0; done < n;) {
    const std::size_t count = std::min(n - done, layout.shape[last] - at[last]);
    body(offset, done, count);
    done += count;
    for (std::size_t axis = last; axis > 0; --axis) {
      offset += layout.strides[axis - 1] - static_cast<std::ptrdiff_t>(at[axis]) * layout.strides[axis];
      at[axis] = 0;
      if (++at[axis - 1] < layout.shape[axis - 1]) break;
    }
  }
}

/// The elements where they lie, if they lie in a row; otherwise gathered into `spare`.
const double* read_chunk(const double* x, const Layout& layout, std::size_t first, std::size_t n,
                         double* spare) {
  if (layout.shape.empty()) return x + first;
  const std::ptrdiff_t stride = layout.strides.back();
  if (stride == 1 && first % layout.shape.back() + n <= layout.shape.back())
    return x + offset_of(layout, first);
  each_stretch(layout, first, n, [&](std::ptrdiff_t offset, std::size_t done, std::size_t count) {
    const double* from = x + offset;
    double* to = spare + done;
    if (stride == 0) {
      std::fill_n(to, count, *from);
    } else if (stride == 1) {
      std::copy_n(from, count, to);
    } else {
      for (std::size_t i = 0; i < count; ++i) to[i] = from[static_cast<std::ptrdiff_t>(i) * stride];
    }
  });
  return spare;
}

void run_loop(const Loop& loop, std::span<const Memory> operands, std::size_t count, double* out) {
  in_parallel(count, k_piece, [&](std::size_t begin, std::size_t end) {
    thread_local Tensor spare({k_most_registers, k_chunk});
    std::array<const double*, k_most_registers> registers;
    const std::size_t sources = loop.sources.size();
    for (std::size_t r = 0; r < sources + loop.code.size(); ++r) {
      registers[r] = &spare[r * k_chunk];
      if (r < sources && loop.sources[r].operand < 0)
        std::fill_n(&spare[r * k_chunk], std::min(k_chunk, count), loop.sources[r].number);
    }
    for (std::size_t first = begin; first < end; first += k_chunk) {
      const std::size_t n = std::min(k_chunk, end - first);
      for (std::size_t r = 0; r < sources; ++r) {
        if (const Loop::Source& source = loop.sources[r]; source.operand >= 0)
          registers[r] =
              read_chunk(elements(operands[source.operand]), source.layout, first, n, &spare[r * k_chunk]);
      }
      for (std::size_t i = 0; i < loop.code.size(); ++i) {
        const auto& [op, from] = loop.code[i];
        elementwise(op, registers[from[0]], registers[from[1]], registers[from[2]], n,
                    i + 1 == loop.code.size() ? out + first : &spare[(sources + i) * k_chunk]);
      }
    }
  });
}

/// An operand that dies here and is read element for element can hold the result. Fresh pages cost more than
/// most loops.
Memory reusable(const Loop& loop, std::span<const Memory> operands) {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const auto is_moved = [&](const Loop::Source& source) {
      return source.operand == static_cast<int>(i) && !source.layout.shape.empty();
    };
    if (operands[i].use_count() == 1 && std::ranges::none_of(loop.sources, is_moved)) return operands[i];
  }
  return nullptr;
}

void add_placed(const double* part, const Layout& layout, double* out) {
  const std::ptrdiff_t stride = layout.strides.back();
  in_parallel(count_of(layout.shape), k_piece, [&](std::size_t begin, std::size_t end) {
    each_stretch(layout, begin, end - begin, [&](std::ptrdiff_t offset, std::size_t done, std::size_t count) {
      const double* from = part + begin + done;
      for (std::size_t i = 0; i < count; ++i)
        out[offset + static_cast<std::ptrdiff_t>(i) * stride] += from[i];
    });
  });
}

void run_rows(Op op, const double* x, const Around& rows, double* out) {
  const std::size_t n = rows.length;
  in_parallel(rows.outer, rows_per_piece(n), [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const double* from = x + row * n;
      const double found = op == Op::sum ? sum_of_row(from, n) : max_of_row(from, n);
      if (op == Op::softmax) {
        double* to = out + row * n;
        const double factor = 1 / sum_of_exponentials(from, found, n, to);
        for (std::size_t i = 0; i < n; ++i) to[i] *= factor;
      } else {
        const bool shifts = op == Op::logsumexp && std::isfinite(found);
        out[row] = shifts ? found + std::log(sum_of_exponentials(from, found, n, nullptr)) : found;
      }
    }
  });
}

/// Calls `body(outer, first, count)` on pieces of the inner extent that `steps` passes will go over.
template <typename Body>
void each_band(const Around& around, std::size_t steps, const Body& body) {
  const std::size_t width = std::min(around.inner, 4 * k_chunk);
  const std::size_t bands = kernels::pieces_of(around.inner, width);
  in_parallel(around.outer * bands, rows_per_piece(steps * width), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      body(i / bands, i % bands * width, std::min(width, around.inner - i % bands * width));
  });
}

/// sum, max or cumsum, a slice at a time.
void run_slices(Op op, const double* x, const Around& s, double* out) {
  const std::size_t step = op == Op::cumsum ? s.inner : 0;
  each_band(s, s.length, [&](std::size_t outer, std::size_t first, std::size_t n) {
    const double* from = x + outer * s.length * s.inner + first;
    double* to = out + outer * (op == Op::cumsum ? s.length : 1) * s.inner + first;
    std::copy_n(from, n, to);
    for (std::size_t k = 1; k < s.length; ++k, to += step) {
      from += s.inner;
      if (op == Op::max) {
        elementwise(Op::maximum, to, from, nullptr, n, to);
      } else {
        for (std::size_t i = 0; i < n; ++i) to[step + i] = to[i] + from[i];
      }
    }
  });
}

/// `listed` has the axis that goes with the indices, and `length` is that of the axis that they point into.
void run_indexed(Op op, const double* x, const double* indices, const Around& listed, std::size_t length,
                 double* out) {
  each_band(listed, listed.length, [&](std::size_t outer, std::size_t first, std::size_t n) {
    for (std::size_t k = 0; k < listed.length; ++k) {
      const auto index = static_cast<std::size_t>(indices[k] < 0 ? indices[k] + length : indices[k]);
      const std::size_t in_order = (outer * listed.length + k) * listed.inner + first;
      const std::size_t pointed = (outer * length + index) * listed.inner + first;
      if (op == Op::take) {
        std::copy_n(x + pointed, n, out + in_order);
      } else {
        for (std::size_t i = 0; i < n; ++i) out[pointed + i] += x[in_order + i];
      }
    }
  });
}

void run_products(const Node& node, const Products& p, const double* a, const double* b, double* out) {
  const auto matrix = [](const double* data, std::ptrdiff_t index, std::size_t rows, std::size_t columns,
                         bool turn) {
    data += index * rows * columns;
    return turn ? kernels::Matrix(data, columns, rows).transposed() : kernels::Matrix(data, rows, columns);
  };
  const std::size_t size = p.rows * p.columns;
  in_parallel(p.count, rows_per_piece(1 + size * p.depth / 32), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      kernels::tuned::multiply({matrix(a, offset_of(p.batch_a, i), p.rows, p.depth, node.turn_a),
                                matrix(b, offset_of(p.batch_b, i), p.depth, p.columns, node.turn_b),
                                out + i * size});
    }
  });
}

class Cpu final : public Device {
 public:
  std::string name() const override { return kernels::describe_hardware(); }
  Memory upload(HostMemory tensor) override { return tensor; }
  HostMemory download(const Memory& memory, std::size_t) override {
    return std::static_pointer_cast<Tensor>(memory);
  }

  Memory run(const Graph& graph, const Step& step, std::span<const Memory> operands) override {
    const Node& node = graph[step.node];
    const std::size_t count = count_of(node.shape);
    const Loop loop = step.members.empty() ? Loop{} : loop_of(graph, step);
    Memory result = !step.members.empty() || node.op == Op::softmax ? reusable(loop, operands) : nullptr;
    if (!result) result = std::make_shared<Tensor>(node.shape);
    double* out = elements(result);
    if (!step.members.empty()) {
      run_loop(loop, operands, count, out);
      return result;
    }
    if (node.op == Op::place || node.op == Op::scatter_add) {
      in_parallel(count, k_piece,
                  [&](std::size_t begin, std::size_t end) { std::fill(out + begin, out + end, 0.0); });
    }
    const double* x = elements(operands[0]);
    const Around of_x(graph[node.operands[0]].shape, node.axis);
    const Around of_result(node.shape, node.axis);
    if (node.op == Op::place) {
      for (std::size_t i = 0; i < operands.size(); ++i)
        add_placed(elements(operands[i]), merged(node.layouts[i]), out);
    } else if (node.op == Op::matmul) {
      run_products(node, Products(graph, node), x, elements(operands[1]), out);
    } else if (node.op == Op::take) {
      run_indexed(node.op, x, elements(operands[1]), of_result, of_x.length, out);
    } else if (node.op == Op::scatter_add) {
      run_indexed(node.op, x, elements(operands[1]), of_x, of_result.length, out);
    } else if (node.op == Op::cumsum || of_x.inner > 1) {
      run_slices(node.op, x, of_x, out);
    } else {
      run_rows(node.op, x, of_x, out);
    }
    return result;
  }
};

}  // namespace

Device& cpu() {
  static Cpu device;
  return device;
}

}  // namespace benchaudit::tensor
