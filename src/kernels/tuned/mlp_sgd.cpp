// The batch never changes, so a step W1 -= rate X' D moves P = X W1 by -rate (X X') D. Keeping P in place of
// W1 replaces two products of batch x inputs x hidden by one of batch x batch x hidden. W1 is formed once, at
// the end.
#include <algorithm>
#include <functional>

#include "kernels/parallel.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels::tuned {
namespace {

/// A range of hidden units. Within a step, slices meet only in the sum of their shares of Y.
class HiddenSlice {
 public:
  HiddenSlice(const Call& call, std::size_t first, std::size_t units)
      : call_(call),
        first_(first),
        hidden_(call.size("hidden")),
        rate_(call.real("rate")),
        x_(call.in("x").data(), call.size("batch"), call.size("inputs")),
        w2_(call.out("w2").data() + first * call.size("outputs"), units, call.size("outputs")),
        p_({x_.rows, units}),
        a_(p_.shape()),
        d_(p_.shape()),
        total_d_(Tensor::zeros(p_.shape())),
        share_({x_.rows, w2_.columns}) {}

  const Tensor& share() const { return share_; }

  void start() {
    multiply_tile(
        {x_, Matrix(call_.in("w1").data(), x_.columns, hidden_).part(0, first_, x_.columns, w2_.rows),
         p_.data()},
        w2_.rows);
    forward();
  }

  void step(const Matrix& gram, const Matrix& error, bool last) {
    multiply_tile({error, w2_.transposed(), d_.data()}, w2_.rows);
    for (std::size_t i = 0; i < d_.size(); ++i) total_d_[i] += d_[i] *= a_[i] > 0 ? 1.0 : 0.0;
    multiply_tile({view(a_).transposed(), error, own_rows("w2"), -rate_, true}, w2_.columns);
    multiply_tile({gram, view(d_), p_.data(), -rate_, true}, w2_.rows);
    if (last) {
      multiply_tile({view(a_).transposed(), error, own_rows("dw2")}, w2_.columns);
      multiply_tile({x_.transposed(), view(d_), call_.out("dw1").data() + first_}, hidden_);
      multiply_tile({x_.transposed(), view(total_d_), call_.out("w1").data() + first_, -rate_, true},
                    hidden_);
    }
    forward();
  }

 private:
  Matrix view(const Tensor& tensor) const { return {tensor.data(), x_.rows, w2_.rows}; }
  double* own_rows(std::string_view output) const { return call_.out(output).data() + first_ * w2_.columns; }

  void forward() {
    std::transform(p_.begin(), p_.end(), a_.begin(), [](double p) { return std::max(p, 0.0); });
    multiply_tile({view(a_), w2_, share_.data()}, w2_.columns);
  }

  const Call& call_;
  std::size_t first_, hidden_;
  double rate_;
  Matrix x_, w2_;
  Tensor p_, a_, d_, total_d_, share_;
};

void sum_shares(const std::vector<HiddenSlice>& slices, Tensor& y) {
  y.zero();
  for (const HiddenSlice& slice : slices)
    std::transform(y.begin(), y.end(), slice.share().begin(), y.begin(), std::plus<>());
}

}  // namespace

void mlp_sgd_in_batch_space(const Call& call) {
  for (const char* name : {"w1", "w2"})
    std::copy(call.in(name).begin(), call.in(name).end(), call.out(name).begin());
  const Matrix x(call.in("x").data(), call.size("batch"), call.size("inputs"));
  Tensor gram({x.rows, x.rows});
  multiply({x, x.transposed(), gram.data()});

  const std::size_t hidden = call.size("hidden");
  const std::size_t units = std::max<std::size_t>(128, pieces_of(hidden, 4));
  std::vector<HiddenSlice> slices;
  slices.reserve(pieces_of(hidden, units));
  for (std::size_t first = 0; first < hidden; first += units)
    slices.emplace_back(call, first, std::min(units, hidden - first));
  in_parallel(slices.size(), 1, [&](std::size_t i, std::size_t) { slices[i].start(); });

  const Tensor& target = call.in("target");
  Tensor& y = call.out("y");
  Tensor error(y.shape());
  for (std::size_t left = call.size("steps"); left > 0; --left) {
    sum_shares(slices, y);
    double loss = 0;
    for (std::size_t i = 0; i < y.size(); ++i) {
      error[i] = 2 * (y[i] - target[i]);
      loss += error[i] * error[i] / 4;
    }
    call.out("loss")[0] = loss;
    in_parallel(slices.size(), 1, [&](std::size_t i, std::size_t) {
      slices[i].step(Matrix(gram.data(), x.rows, x.rows), Matrix(error.data(), x.rows, y.shape()[1]),
                     left == 1);
    });
  }
  sum_shares(slices, y);
}

}  // namespace benchaudit::kernels::tuned
