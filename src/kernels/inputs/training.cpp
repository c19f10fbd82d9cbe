// Data sets, initial weights and batch orders, all drawn from SplitMix64.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/inputs/generator.h"
#include "kernels/inputs/split_mix.h"

namespace benchaudit::kernels {
namespace {

void fill_normal(const Parameters& parameters, Tensor& tensor) {
  SplitMix random(parameters.size("seed"));
  const auto deviation = static_cast<float>(parameters.real("deviation"));
  for (double& value : tensor) value = deviation * random.normal();
}

std::pair<float, float> next_xor_point(SplitMix& random) {
  const float x = random.symmetric(1);
  const float y = random.symmetric(1);
  random.skip(2);
  return {x, y};
}

void fill_xor_points(const Parameters& parameters, Tensor& tensor) {
  require(tensor.shape().size() == 2 && tensor.shape()[1] == 2, "xor_points needs the shape [samples, 2]");
  SplitMix random(parameters.size("seed"));
  for (std::size_t i = 0; i < tensor.size(); i += 2) {
    const auto [x, y] = next_xor_point(random);
    tensor[i] = x;
    tensor[i + 1] = y;
  }
}

void fill_xor_labels(const Parameters& parameters, Tensor& tensor) {
  SplitMix random(parameters.size("seed"));
  for (double& label : tensor) {
    const auto [x, y] = next_xor_point(random);
    label = (x > 0) != (y > 0) ? 1 : 0;
  }
}

void fill_blobs(const Parameters& parameters, Tensor& tensor) {
  require(tensor.shape().size() == 2, "blobs needs the shape [samples, features]");
  const std::size_t features = tensor.shape()[1];
  const std::size_t classes = parameters.size("classes");
  const auto deviation = static_cast<float>(parameters.real("deviation"));
  SplitMix random(parameters.size("seed"));
  // Centres beyond the number of samples are drawn but never used.
  std::vector<float> centres(std::min(classes * features, tensor.size()));
  for (float& centre : centres) centre = random.symmetric(5);
  random.skip(classes * features - centres.size());
  for (std::size_t i = 0; i < tensor.size(); ++i)
    tensor[i] = centres[i % centres.size()] + deviation * random.normal();
}

void fill_cycle(const Parameters& parameters, Tensor& tensor) {
  const std::size_t classes = parameters.size("classes");
  for (std::size_t i = 0; i < tensor.size(); ++i) tensor[i] = static_cast<double>(i % classes);
}

void fill_dense_layers(const Parameters& parameters, Tensor& tensor) {
  constexpr std::string_view k_misfit =
      "the `layers` of dense_layers do not give the input's number of elements";
  const std::vector<double>& layers = parameters.list("layers");
  SplitMix random(parameters.size("seed"));
  double* next = tensor.begin();
  for (std::size_t layer = 0; layer + 1 < layers.size(); ++layer) {
    const double count = (layers[layer] + 1) * layers[layer + 1];
    require(count <= static_cast<double>(tensor.end() - next), k_misfit);
    const float bound = 1 / std::sqrt(static_cast<float>(layers[layer]));
    next = std::generate_n(next, static_cast<std::size_t>(count), [&] { return random.symmetric(bound); });
  }
  require(next == tensor.end(), k_misfit);
}

void fill_shuffles(const Parameters& parameters, Tensor& tensor) {
  require(tensor.shape().size() == 2, "shuffles needs the shape [epochs, samples]");
  SplitMix random(parameters.size("seed"));
  std::vector<double> order(tensor.shape()[1]);
  std::iota(order.begin(), order.end(), 0.0);
  for (double* row = tensor.begin(); row != tensor.end();) {
    for (std::size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random.word() % i]);
    row = std::copy(order.begin(), order.end(), row);
  }
}

}  // namespace

void add_training_generators(std::vector<Generator>& table) {
  const Parameter seed = index_parameter("seed", 1, "the seed of SplitMix64");
  const Parameter classes = size_parameter("classes", 2, "the number of classes");
  const Parameter deviation = real_parameter("deviation", 1, "the standard deviation");
  table.push_back({"normal", "normal float32, by Box-Muller", {seed, deviation}, fill_normal, k_libm_work});
  table.push_back(
      {"xor_points", "points in the square from -1 to 1; each takes four draws", {seed}, fill_xor_points});
  table.push_back(
      {"xor_labels", "1 where exactly one coordinate of xor_points is positive", {seed}, fill_xor_labels});
  table.push_back({"blobs",
                   "sample i is normal around centre i mod classes; centres are uniform within 5",
                   {seed, classes, deviation},
                   fill_blobs,
                   k_libm_work});
  table.push_back({"cycle", "the labels i mod classes", {classes}, fill_cycle});
  table.push_back(
      {"dense_layers",
       "each layer's weights and then its bias, uniform within 1/sqrt(fan-in)",
       {seed, {"layers", Parameter::Type::sizes, std::vector{2.0, 2.0}, "the widths, inputs first"}},
       fill_dense_layers});
  table.push_back(
      {"shuffles", "each row is a Fisher-Yates shuffle of the row before", {seed}, fill_shuffles});
}

}  // namespace benchaudit::kernels
