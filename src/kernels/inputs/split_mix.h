#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <utility>

namespace benchaudit::kernels {

/// SplitMix64, started from one step of Knuth's MMIX generator. Its draws are float32.
class SplitMix {
 public:
  explicit SplitMix(std::uint64_t seed) : state_(seed * 6364136223846793005U + 1442695040888963407U) {}

  void skip(std::uint64_t words) { state_ += words * k_increment; }

  std::uint64_t word() {
    std::uint64_t z = state_ += k_increment;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
  }

  float unit() { return static_cast<float>(word() >> 40) * 0x1p-24F; }
  float symmetric(float bound) { return -bound + 2 * bound * unit(); }

  /// Box-Muller: the cosine first, then the sine.
  float normal() {
    if (spare_) return *std::exchange(spare_, std::nullopt);
    const float radius = std::sqrt(-2 * std::log(1 - unit()));
    const float angle = 2 * std::numbers::pi_v<float> * unit();
    spare_ = radius * std::sin(angle);
    return radius * std::cos(angle);
  }

 private:
  static constexpr std::uint64_t k_increment = 0x9E3779B97F4A7C15U;
  std::uint64_t state_;
  std::optional<float> spare_;
};

}  // namespace benchaudit::kernels
