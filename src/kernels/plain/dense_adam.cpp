// A chain of dense layers with ReLU between them, trained on cross-entropy by Adam.
#include <algorithm>
#include <cmath>

#include "kernels/adam.h"
#include "kernels/matrix.h"
#include "kernels/plain/families.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels {
namespace {

void adam(const AdamStep& s) {
  for (std::size_t i = 0; i < s.count; ++i) {
    s.m[i] = k_adam_beta1 * s.m[i] + (1 - k_adam_beta1) * s.g[i];
    s.v[i] = k_adam_beta2 * s.v[i] + (1 - k_adam_beta2) * s.g[i] * s.g[i];
    const double direction =
        s.m[i] / s.first_correction / (std::sqrt(s.v[i] / s.second_correction) + k_adam_epsilon);
    s.w[i] -= s.rate * (direction + s.decay * s.w[i]);
  }
}

/// The weights are one flat list: each layer's W[in, out], and then its bias.
class DenseNetwork {
 public:
  DenseNetwork(const Call& call, Multiply multiply)
      : features_(call.in("x")),
        labels_(call.in("labels")),
        weights_(call.out("weights")),
        gradient_(call.out("gradient")),
        multiply_(multiply) {
    const std::size_t batch = std::min(call.size("batch"), call.size("samples"));
    for (const double width : call.list("layers")) {
      widths_.push_back(static_cast<std::size_t>(width));
      values_.emplace_back(Shape{batch, widths_.back()});
      errors_.emplace_back(Shape{batch, widths_.back()});
    }
  }

  /// The mean loss of the samples; its gradient is left in the output.
  double evaluate(std::span<const double> samples) {
    for (std::size_t row = 0; row < samples.size(); ++row) {
      std::copy_n(features_.data() + static_cast<std::size_t>(samples[row]) * widths_[0], widths_[0],
                  values_[0].data() + row * widths_[0]);
    }
    forward(samples.size());
    const double loss = cross_entropy(samples);
    backward(samples.size());
    return loss;
  }

 private:
  void forward(std::size_t rows) {
    const double* next = weights_.data();
    for (std::size_t layer = 1; layer < widths_.size(); ++layer) {
      const Matrix w(next, widths_[layer - 1], widths_[layer]);
      const double* bias = next + w.rows * w.columns;
      double* z = values_[layer].data();
      for (std::size_t row = 0; row < rows; ++row) std::copy_n(bias, w.columns, z + row * w.columns);
      multiply_({Matrix(values_[layer - 1].data(), rows, w.rows), w, z, 1, true});
      if (layer + 1 < widths_.size())
        std::transform(z, z + rows * w.columns, z, [](double v) { return std::max(v, 0.0); });
      next = bias + w.columns;
    }
  }

  /// The mean of logsumexp(z) - z[label], whose derivative is (softmax(z) - one-hot) / rows.
  double cross_entropy(std::span<const double> samples) {
    const std::size_t classes = widths_.back();
    double loss = 0;
    for (std::size_t row = 0; row < samples.size(); ++row) {
      const double* z = values_.back().data() + row * classes;
      double* error = errors_.back().data() + row * classes;
      const auto label = static_cast<std::size_t>(labels_[static_cast<std::size_t>(samples[row])]);
      const double largest = *std::max_element(z, z + classes);
      double total = 0;
      for (std::size_t c = 0; c < classes; ++c) total += error[c] = std::exp(z[c] - largest);
      for (std::size_t c = 0; c < classes; ++c)
        error[c] = (error[c] / total - (c == label ? 1 : 0)) / samples.size();
      loss += std::log(total) + (largest - z[label]);
    }
    return loss / samples.size();
  }

  void backward(std::size_t rows) {
    std::size_t start = weights_.size();
    for (std::size_t layer = widths_.size() - 1; layer > 0; --layer) {
      const Matrix input(values_[layer - 1].data(), rows, widths_[layer - 1]);
      const Matrix error(errors_[layer].data(), rows, widths_[layer]);
      start -= (input.columns + 1) * error.columns;
      multiply_({input.transposed(), error, gradient_.data() + start});
      double* bias = gradient_.data() + start + input.columns * error.columns;
      std::fill_n(bias, error.columns, 0.0);
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t c = 0; c < error.columns; ++c) bias[c] += error(row, c);
      }
      if (layer == 1) break;
      double* before = errors_[layer - 1].data();
      multiply_({error, Matrix(weights_.data() + start, input.columns, error.columns).transposed(), before});
      for (std::size_t i = 0; i < rows * input.columns; ++i) before[i] *= input.data[i] > 0 ? 1.0 : 0.0;
    }
  }

  const Tensor& features_;
  const Tensor& labels_;
  const Tensor& weights_;
  Tensor& gradient_;
  Multiply multiply_;
  std::vector<std::size_t> widths_;
  std::vector<Tensor> values_;
  std::vector<Tensor> errors_;
};

bool are_indices_below(const Tensor& tensor, double limit) {
  return std::all_of(tensor.begin(), tensor.end(),
                     [&](double i) { return i >= 0 && i < limit && i == std::floor(i); });
}

void fit(const Call& call, Multiply multiply, void (*update)(const AdamStep&)) {
  const std::size_t samples = call.size("samples");
  const std::size_t batch = call.size("batch");
  require(are_indices_below(call.in("labels"), call.list("layers").back()),
          "`labels` must be whole numbers below the last layer's width");
  require(are_indices_below(call.in("order"), call.real("samples")),
          "`order` must hold whole numbers below `samples`");
  Tensor& weights = call.out("weights");
  std::copy(call.in("weights").begin(), call.in("weights").end(), weights.begin());
  Tensor m = Tensor::zeros(weights.shape());
  Tensor v = Tensor::zeros(weights.shape());
  DenseNetwork network(call, multiply);
  double steps = 0;
  for (std::size_t epoch = 0; epoch < call.size("epochs"); ++epoch) {
    const auto order = call.in("order").span().subspan(epoch * samples, samples);
    double total = 0;
    double batches = 0;
    for (std::size_t first = 0; first < samples; first += batch, ++batches) {
      total += network.evaluate(order.subspan(first, std::min(batch, samples - first)));
      ++steps;
      update({weights.size(), call.out("gradient").data(), m.data(), v.data(), weights.data(),
              call.real("rate"), call.real("weight_decay"), 1 - std::pow(k_adam_beta1, steps),
              1 - std::pow(k_adam_beta2, steps)});
    }
    call.out("loss")[0] = call.out("epoch_losses")[epoch] = total / batches;
  }
}

Plan plan_dense_adam(const Parameters& p, Precision) {
  const std::vector<double>& layers = p.list("layers");
  require(layers.size() >= 2, "`layers` needs at least the widths of the input and the output");
  double weights = 0;
  double units = layers[0];
  for (std::size_t i = 1; i < layers.size(); ++i) {
    weights += (layers[i - 1] + 1) * layers[i];
    units += layers[i];
  }
  require(weights < 0x1p53, "`layers` gives too many weights");
  const std::size_t samples = p.size("samples");
  const Shape flat{static_cast<std::size_t>(weights)};
  const double per_sample = 6 * weights + k_element_work * units + k_libm_work * layers.back();
  const double per_step = k_element_work * (weights + 1000.0 * layers.size());
  return {{{"x",
            {samples, static_cast<std::size_t>(layers[0])},
            "blobs",
            {{"seed", 2.0}, {"classes", layers.back()}}},
           {"labels", {samples}, "cycle", {{"classes", layers.back()}}, true},
           {"weights", flat, "dense_layers", {{"seed", 3.0}, {"layers", layers}}},
           {"order", {p.size("epochs"), samples}, "shuffles", {}, true}},
          {{"loss", {}}, {"epoch_losses", {p.size("epochs")}}, {"weights", flat}, {"gradient", flat}},
          p.real("epochs") * (samples * per_sample + std::ceil(samples / p.real("batch")) * per_step),
          2 * weights + 2 * units * std::min(p.real("batch"), p.real("samples"))};
}

/// The loss is a difference of logits, which rounding moves however small the loss has become.
void gauge_dense_adam(const Call& call) {
  constexpr double k_least_scale = 0.01;
  call.out("loss").scale = call.out("epoch_losses").scale = k_least_scale;
  const double loss = call.out("loss")[0];
  if (loss > 0) call.out("gradient").scale = call.out("gradient").totals.rms * k_least_scale / loss;
}

}  // namespace

void add_dense_adam(std::vector<Kernel>& table) {
  table.push_back(
      {.name = "dense_adam",
       .summary =
           "dense ReLU network trained on cross-entropy by Adam; loss is the mean over the last epoch's "
           "batches, and gradient is the last batch's",
       .parameters = {{"layers", Parameter::Type::sizes, std::vector{8.0, 16.0, 4.0},
                       "the widths, inputs first"},
                      size_parameter("samples", 256, "rows of x"),
                      size_parameter("batch", 32, "samples in a step"),
                      size_parameter("epochs", 2, "passes over the samples"),
                      positive_parameter("rate", 0.001, "the learning rate"),
                      real_parameter("weight_decay", 0, "decoupled, as in AdamW")},
       .plan = plan_dense_adam,
       .plain = [](const Call& call) { fit(call, multiply_plain, adam); },
       .tuned = [](const Call& call) { fit(call, tuned::multiply, tuned::adam); },
       .gauge = gauge_dense_adam,
       .trials = {"layers=3,5,4,3 samples=6 epochs=1", "layers=301,151,5 samples=70 weight_decay=0.01"},
       .derivatives = {{"loss", "weights", "gradient"}},
       .iterative = true,
       .doubt = k_doubt_of_flipped_unit});
}

}  // namespace benchaudit::kernels
