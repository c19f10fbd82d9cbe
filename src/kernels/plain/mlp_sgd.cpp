// A two-layer perceptron without biases, trained on one batch by gradient descent.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/matrix.h"
#include "kernels/plain/families.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels {
namespace {

/// The format that every stored array is rounded to. Float32's rounding is left to the tolerance.
Precision storage_of(Precision precision) {
  return precision == Precision::fp32 ? Precision::fp64 : precision;
}

bool batch_space_pays(const Parameters& p, Precision precision) {
  return storage_of(precision) == Precision::fp64 && p.size("batch") < 2 * p.size("inputs");
}

class Perceptron {
 public:
  Perceptron(const Call& call, Multiply multiply)
      : call_(call),
        multiply_(multiply),
        storage_(storage_of(call.precision)),
        intermediate_(call.choice("rounding") == "every_operation" ? storage_ : Precision::fp64),
        x_(call.in("x").data(), call.size("batch"), call.size("inputs")),
        w1_(call.out("w1").data(), x_.columns, call.size("hidden")),
        w2_(call.out("w2").data(), w1_.columns, call.size("outputs")),
        hidden_({x_.rows, w1_.columns}),
        hidden_error_(hidden_.shape()),
        error_({x_.rows, w2_.columns}) {
    for (const char* name : {"w1", "w2"})
      std::copy(call.in(name).begin(), call.in(name).end(), call.out(name).begin());
  }

  /// A = max(X W1, 0), Y = A W2
  void forward() {
    store(x_, w1_, hidden_);
    for (double& value : hidden_) value = std::max(value, 0.0);
    store(Matrix(hidden_.data(), x_.rows, w1_.columns), w2_, call_.out("y"));
  }

  /// L = sum (Y - T)^2, E = 2 (Y - T), G2 = A' E, G1 = X' ((E W2') o [A > 0])
  void backward() {
    const Tensor& y = call_.out("y");
    const Tensor& target = call_.in("target");
    for (std::size_t i = 0; i < y.size(); ++i) error_[i] = y[i] - target[i];
    round_all(error_.span(), intermediate_);
    terms_.resize(y.size());
    for (std::size_t i = 0; i < y.size(); ++i) terms_[i] = error_[i] * error_[i];
    round_all(terms_, intermediate_);
    call_.out("loss")[0] = rounded(std::accumulate(terms_.begin(), terms_.end(), 0.0), intermediate_);
    for (double& value : error_) value *= 2;
    round_all(error_.span(), storage_);
    const Matrix error(error_.data(), x_.rows, w2_.columns);
    store(Matrix(hidden_.data(), x_.rows, w1_.columns).transposed(), error, call_.out("dw2"));
    store(error, w2_.transposed(), hidden_error_);
    for (std::size_t i = 0; i < hidden_.size(); ++i) hidden_error_[i] *= hidden_[i] > 0 ? 1.0 : 0.0;
    store(x_.transposed(), Matrix(hidden_error_.data(), x_.rows, w1_.columns), call_.out("dw1"));
  }

  /// W -= rate G
  void descend(Tensor& weights, const Tensor& gradient) {
    const double rate = call_.real("rate");
    terms_.resize(gradient.size());
    for (std::size_t i = 0; i < weights.size(); ++i) terms_[i] = rate * gradient[i];
    round_all(terms_, intermediate_);
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] -= terms_[i];
    round_all(weights.span(), storage_);
  }

 private:
  void store(const Matrix& a, const Matrix& b, Tensor& result) {
    multiply_({a, b, result.data()});
    round_all(result.span(), storage_);
  }

  const Call& call_;
  Multiply multiply_;
  Precision storage_;
  Precision intermediate_;
  Matrix x_, w1_, w2_;
  Tensor hidden_, hidden_error_, error_;
  std::vector<double> terms_;
};

void train_perceptron(const Call& call, Multiply multiply) {
  Perceptron network(call, multiply);
  for (std::size_t step = 0; step < call.size("steps"); ++step) {
    network.forward();
    network.backward();
    network.descend(call.out("w1"), call.out("dw1"));
    network.descend(call.out("w2"), call.out("dw2"));
  }
  network.forward();
}

void train_perceptron_tuned(const Call& call) {
  if (batch_space_pays(call, call.precision)) {
    tuned::mlp_sgd_in_batch_space(call);
  } else {
    train_perceptron(call, tuned::multiply);
  }
}

/// However well the run has converged, Y - T keeps the rounding of numbers as large as T.
void gauge_mlp_sgd(const Call& call) {
  const Totals target = totals_of(call.in("target"));
  const double residual = std::sqrt(call.out("loss")[0]);
  call.out("loss").scale =
      2 * residual * target.rms + warranted_error(call.precision) * target.norm * target.norm;
  if (residual == 0) return;
  for (const char* name : {"dw1", "dw2"})
    call.out(name).scale = call.out(name).totals.rms * target.norm / residual;
}

Plan plan_mlp_sgd(const Parameters& p, Precision precision) {
  const std::size_t batch = p.size("batch");
  const Shape w1{p.size("inputs"), p.size("hidden")};
  const Shape w2{p.size("hidden"), p.size("outputs")};
  const Shape y{batch, p.size("outputs")};
  const double activations = p.real("batch") * p.real("hidden");
  const double first_layer = batch_space_pays(p, precision)
                                 ? 2 * activations * batch
                                 : (4.0 * batch + k_element_work) * element_count(w1);
  const double step = first_layer + 6.0 * batch * element_count(w2) +
                      k_element_work * (activations + element_count(w2) + 1000);
  return {{uniform_input("x", {batch, p.size("inputs")}, 1, 1), uniform_input("target", y, 2, 1),
           uniform_input("w1", w1, 3, 0.1), uniform_input("w2", w2, 4, 0.1)},
          {{"loss", {}}, {"y", y}, {"w1", w1}, {"w2", w2}, {"dw1", w1}, {"dw2", w2}},
          p.real("steps") * step + batch * (6 * element_count(w1) + 4 * p.real("inputs") * p.real("inputs")),
          4 * activations + 6 * element_count(y) + element_count(w1) + element_count(w2) +
              2 * p.real("batch") * p.real("inputs")};
}

}  // namespace

void add_mlp_sgd(std::vector<Kernel>& table) {
  table.push_back(
      {.name = "mlp_sgd",
       .summary = "gradient descent on sum((max(x w1, 0) w2 - target)^2); loss, dw1 and dw2 precede the last "
                  "update, and y, w1 and w2 follow it",
       .parameters = {size_parameter("batch", 64, "rows of x"), size_parameter("inputs", 128, "columns of x"),
                      size_parameter("hidden", 256, "hidden units"),
                      size_parameter("outputs", 64, "columns of y"), size_parameter("steps", 100, "updates"),
                      positive_parameter("rate", 0.001, "the learning rate"),
                      choice_parameter("rounding", {"storage", "every_operation"},
                                       "where fp16 and bf16 are rounded")},
       .plan = plan_mlp_sgd,
       .plain = [](const Call& call) { train_perceptron(call, multiply_plain); },
       .tuned = train_perceptron_tuned,
       .gauge = gauge_mlp_sgd,
       .trials = {"batch=5 inputs=4 hidden=7 outputs=3 steps=1",
                  "batch=33 inputs=50 hidden=601 outputs=9 steps=4",
                  "batch=21 inputs=3 hidden=10 outputs=2 steps=9"},
       .derivatives = {{"loss", "w1", "dw1"}, {"loss", "w2", "dw2"}},
       .iterative = true});
}

}  // namespace benchaudit::kernels
