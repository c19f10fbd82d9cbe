// Inputs that are a function of the element's index.
#include <cmath>
#include <cstdint>

#include "kernels/inputs/generator.h"

namespace benchaudit::kernels {
namespace {

void fill_values(const Parameters& parameters, Tensor& tensor) {
  const std::vector<double>& values = parameters.list("values");
  require(tensor.size() % values.size() == 0, "the length of `values` must divide the number of elements");
  for (std::size_t i = 0; i < tensor.size(); ++i) tensor[i] = values[i % values.size()];
}

void fill_linspace(const Parameters& parameters, Tensor& tensor) {
  const double first = parameters.real("first");
  const double span = parameters.real("last") - first;
  tensor[0] = first;
  for (std::size_t i = 1; i < tensor.size(); ++i) tensor[i] = first + span * i / (tensor.size() - 1);
}

/// The angle is rounded to float32 on purpose: far into a tensor, that moves the wave visibly.
template <bool cosine>
void fill_wave(const Parameters& parameters, Tensor& tensor) {
  const auto step = static_cast<float>(parameters.real("step"));
  const auto phase = static_cast<float>(parameters.real("phase"));
  const auto amplitude = static_cast<float>(parameters.real("amplitude"));
  const auto center = static_cast<float>(parameters.real("center"));
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    const double angle = std::fma(static_cast<float>(i), step, phase);
    tensor[i] = std::fma(amplitude, static_cast<float>(cosine ? std::cos(angle) : std::sin(angle)), center);
  }
}

void fill_index_hash(const Parameters& parameters, Tensor& tensor) {
  const auto amplitude = static_cast<float>(parameters.real("amplitude"));
  const std::uint64_t seed = parameters.size("seed");
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    std::uint64_t hash = (i + 1) * std::uint64_t{2654435761} + seed;
    hash = (hash ^ (hash >> 13)) * 2246822519;
    tensor[i] = (static_cast<float>(hash % 2000) / 1000 - 1) * amplitude;
  }
}

}  // namespace

void add_formula_generators(std::vector<Generator>& table) {
  const std::vector wave{
      real_parameter("step", 1, "radians per element"), real_parameter("phase", 0, "the first angle"),
      real_parameter("amplitude", 1, "the factor"), real_parameter("center", 0, "the offset")};
  table.push_back({"values",
                   "the numbers given, repeated to fill the input",
                   {{"values", Parameter::Type::reals, std::vector{0.0}, "the numbers"}},
                   fill_values});
  table.push_back(
      {"linspace",
       "evenly spaced, both ends included",
       {real_parameter("first", 0, "the first element"), real_parameter("last", 1, "the last element")},
       fill_linspace});
  table.push_back(
      {"sine", "center + amplitude sin(i step + phase), in float32", wave, fill_wave<false>, k_libm_work});
  table.push_back(
      {"cosine", "center + amplitude cos(i step + phase), in float32", wave, fill_wave<true>, k_libm_work});
  table.push_back({"index_hash",
                   "2000 levels from -amplitude up, by a multiplicative hash of the index",
                   {index_parameter("seed", 445533, "added inside the hash"),
                    real_parameter("amplitude", 0.3, "the bound")},
                   fill_index_hash});
}

}  // namespace benchaudit::kernels
