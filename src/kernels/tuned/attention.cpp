// Attention as matrix products, on blocks of queries and only the keys that they see.
#include <algorithm>
#include <numeric>

#include "kernels/attention_sizes.h"
#include "kernels/parallel.h"
#include "kernels/simd/simd.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels::tuned {
namespace {

constexpr std::size_t k_query_block = 64;

class QueryBlock {
 public:
  QueryBlock(const Call& call, const AttentionSizes& s, std::size_t index)
      : call_(call),
        s_(s),
        head_(index / pieces_of(s.queries, k_query_block)),
        query_(index % pieces_of(s.queries, k_query_block) * k_query_block),
        rows_(std::min(k_query_block, s.queries - query_)),
        seen_(s.visible_to(query_ + rows_ - 1)),
        first_row_(head_ * s.queries + query_),
        first_key_(head_ / s.group * s.keys),
        q_(call.in("q").data() + first_row_ * s.channels, rows_, s.channels),
        k_(call.in("k").data() + first_key_ * s.channels, seen_, s.channels),
        v_(call.in("v").data() + first_key_ * s.value_channels, seen_, s.value_channels),
        weights_({rows_, seen_}) {}

  void forward() {
    multiply_tile({q_, k_.transposed(), weights_.data(), s_.scale}, seen_);
    for (std::size_t i = 0; i < rows_; ++i)
      simd::softmax(&weights_[i * seen_], s_.visible_to(query_ + i), seen_, &weights_[i * seen_]);
    multiply_tile(
        {Matrix(weights_.data(), rows_, seen_), v_, call_.out("y").data() + first_row_ * v_.columns},
        v_.columns);
  }

  /// Adds to dk and dv.
  void backward() {
    const Matrix dy(call_.in("dy").data() + first_row_ * v_.columns, rows_, v_.columns);
    const double* y = call_.out("y").data() + first_row_ * v_.columns;
    Tensor scores({rows_, seen_});
    multiply_tile({dy, v_.transposed(), scores.data()}, seen_);
    for (std::size_t i = 0; i < rows_; ++i) {
      const double mean =
          std::inner_product(y + i * dy.columns, y + (i + 1) * dy.columns, dy.data + i * dy.columns, 0.0);
      for (std::size_t at = i * seen_; at < (i + 1) * seen_; ++at)
        scores[at] = weights_[at] * (scores[at] - mean);
    }
    const Matrix ds(scores.data(), rows_, seen_);
    const Matrix p(weights_.data(), rows_, seen_);
    multiply_tile({ds, k_, call_.out("dq").data() + first_row_ * q_.columns, s_.scale}, q_.columns);
    multiply_tile({ds.transposed(), q_, call_.out("dk").data() + first_key_ * k_.columns, s_.scale, true},
                  k_.columns);
    multiply_tile({p.transposed(), dy, call_.out("dv").data() + first_key_ * v_.columns, 1, true},
                  v_.columns);
  }

 private:
  const Call& call_;
  const AttentionSizes& s_;
  std::size_t head_, query_, rows_, seen_, first_row_, first_key_;
  Matrix q_, k_, v_;
  Tensor weights_;
};

}  // namespace

void attention(const Call& call) {
  const AttentionSizes sizes(call);
  const bool backward = call.flag("backward");
  const std::size_t blocks_per_head = pieces_of(sizes.queries, k_query_block);
  if (backward) {
    call.out("dk").zero();
    call.out("dv").zero();
  }
  // Blocks that add to the same keys stay in one task, and so in one order.
  in_parallel(sizes.heads * blocks_per_head, backward ? sizes.group * blocks_per_head : 1,
              [&](std::size_t begin, std::size_t end) {
                for (std::size_t index = begin; index < end; ++index) {
                  QueryBlock block(call, sizes, index);
                  block.forward();
                  if (backward) block.backward();
                }
              });
}

}  // namespace benchaudit::kernels::tuned
