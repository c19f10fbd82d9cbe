// Uniform draws, bit for bit as common libraries make them. Each maps u in [0, 1) to (u - 0.5) width +
// center.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>

#include "kernels/inputs/generator.h"
#include "kernels/inputs/split_mix.h"

namespace benchaudit::kernels {
namespace {

/// `draw(i)` is called for i = 0, 1, ...; the arithmetic is in the type that it returns.
template <typename Draw>
void spread(const Parameters& parameters, Tensor& tensor, Draw draw) {
  using Real = decltype(draw(0));
  const auto width = static_cast<Real>(parameters.real("width"));
  const auto center = static_cast<Real>(parameters.real("center"));
  for (std::size_t i = 0; i < tensor.size(); ++i) tensor[i] = (draw(i) - Real{0.5}) * width + center;
}

void fill_drand48(const Parameters& parameters, Tensor& tensor) {
  constexpr std::uint64_t k_multiplier = 0x5DEECE66D;
  constexpr std::uint64_t k_addend = 11;
  constexpr std::uint64_t k_mask = (std::uint64_t{1} << 48) - 1;
  std::uint64_t state = (parameters.size("seed") << 16) + 0x330E;
  // A step is an affine map, so squaring it skips in logarithmic time.
  std::uint64_t multiplier = k_multiplier;
  std::uint64_t addend = k_addend;
  for (std::uint64_t skip = parameters.size("skip"); skip != 0; skip >>= 1) {
    if ((skip & 1) != 0) state = state * multiplier + addend;
    addend *= multiplier + 1;
    multiplier *= multiplier;
  }
  spread(parameters, tensor, [&](std::size_t) {
    state = state * k_multiplier + k_addend;
    return static_cast<double>(state & k_mask) * 0x1p-48;
  });
}

void fill_splitmix(const Parameters& parameters, Tensor& tensor) {
  SplitMix random(parameters.size("seed"));
  random.skip(parameters.size("skip"));
  spread(parameters, tensor, [&](std::size_t) { return random.unit(); });
}

void fill_mt19937(const Parameters& parameters, Tensor& tensor) {
  std::mt19937 random(static_cast<std::uint32_t>(parameters.size("seed")));
  random.discard(parameters.size("skip"));
  spread(parameters, tensor, [&](std::size_t) { return static_cast<float>(random() & 0xFFFFFF) * 0x1p-24F; });
}

void fill_mt19937_64(const Parameters& parameters, Tensor& tensor) {
  std::mt19937_64 random(parameters.size("seed"));
  random.discard(parameters.size("skip"));
  spread(parameters, tensor,
         [&](std::size_t) { return std::min(static_cast<float>(random()) * 0x1p-64F, 1 - 0x1p-24F); });
}

double discarding_work(const Parameters& parameters) {
  return parameters.real("skip") * k_element_work;
}

/// Philox4x32-10. The counter is `low` and then `high`.
std::array<std::uint32_t, 4> philox(std::uint64_t key, std::uint64_t low, std::uint64_t high) {
  const auto bottom = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
  const auto top = [](std::uint64_t word) { return static_cast<std::uint32_t>(word >> 32); };
  std::array counter{bottom(low), top(low), bottom(high), top(high)};
  std::uint32_t key0 = bottom(key);
  std::uint32_t key1 = top(key);
  for (int round = 0; round < 10; ++round, key0 += 0x9E3779B9, key1 += 0xBB67AE85) {
    const std::uint64_t p = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t q = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {top(q) ^ counter[1] ^ key0, bottom(q), top(p) ^ counter[3] ^ key1, bottom(p)};
  }
  return counter;
}

void fill_philox_tensorflow(const Parameters& parameters, Tensor& tensor) {
  const std::uint64_t seed = parameters.size("seed");
  const std::uint64_t stream = parameters.size("stream");
  std::array<std::uint32_t, 4> words{};
  spread(parameters, tensor, [&](std::size_t i) {
    if (i % 4 == 0) words = philox(seed, i / 4, stream);
    return static_cast<float>(words[i % 4] & 0x7FFFFF) * 0x1p-23F;
  });
}

void fill_philox_cuda(const Parameters& parameters, Tensor& tensor) {
  const std::uint64_t seed = parameters.size("seed");
  const std::uint64_t offset = parameters.size("offset");
  const std::size_t threads = parameters.size("threads");
  spread(parameters, tensor, [&](std::size_t i) {
    const std::size_t turn = i / threads;
    const std::uint32_t word = philox(seed, offset + turn / 4, i % threads)[turn % 4];
    const float unit = static_cast<float>(word) * 0x1p-32F + 0x1p-32F;
    return unit == 1 ? 0 : unit;
  });
}

std::vector<Parameter> uniform_parameters(std::vector<Parameter> own) {
  own.insert(own.begin(), index_parameter("seed", 42, "the seed"));
  own.push_back(real_parameter("width", 2, "the length of the range"));
  own.push_back(real_parameter("center", 0, "the middle of the range"));
  return own;
}

}  // namespace

void add_uniform_generators(std::vector<Generator>& table) {
  const auto sequential = uniform_parameters({index_parameter("skip", 0, "draws that earlier inputs took")});
  table.push_back({"drand48", "uniform float64, as POSIX drand48", sequential, fill_drand48});
  table.push_back(
      {"splitmix", "uniform float32 from the top 24 bits of SplitMix64", sequential, fill_splitmix});
  table.push_back({"mt19937", "uniform float32 from the low 24 bits of mt19937, as torch.rand on a CPU",
                   sequential, fill_mt19937, 3 * k_element_work, discarding_work});
  table.push_back({"mt19937_64", "uniform float32, as libstdc++'s uniform_real_distribution<float>",
                   sequential, fill_mt19937_64, 3 * k_element_work, discarding_work});
  table.push_back({"philox_tensorflow", "uniform float32, as tf.random.uniform",
                   uniform_parameters({index_parameter("stream", 0, "the operation's own seed")}),
                   fill_philox_tensorflow});
  table.push_back({"philox_cuda", "uniform float32, as torch.rand on a GPU",
                   uniform_parameters({index_parameter("offset", 0, "counter steps that earlier calls took"),
                                       size_parameter("threads", 0x1p31 - 1, "threads in the GPU's grid")}),
                   fill_philox_cuda, k_libm_work});
}

}  // namespace benchaudit::kernels
