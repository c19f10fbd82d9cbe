// 3x3 convolution and a two-level U-Net, on images of [channels, height, width].
#include <algorithm>

#include "kernels/plain/families.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels {
namespace {

using Convolve = void (*)(const Tensor& image, const Tensor& weights, Tensor& y);

/// y[o,r,c] = sum over i, a, b of weights[o,i,a,b] image[i, r+a-1, c+b-1]
void conv3x3(const Tensor& image, const Tensor& weights, Tensor& y) {
  const std::size_t height = y.shape()[1];
  const std::size_t width = y.shape()[2];
  const std::size_t channels = image.size() / (height * width);
  for (std::size_t at = 0; at < y.size(); ++at) {
    const std::size_t o = at / (height * width);
    y[at] = 0;
    for (std::size_t tap = 0; tap < channels * 9; ++tap) {
      // Above the first row or left of the first column, these wrap round to huge numbers.
      const std::size_t r = at / width % height + tap / 3 % 3 - 1;
      const std::size_t c = at % width + tap % 3 - 1;
      if (r < height && c < width)
        y[at] += weights[o * channels * 9 + tap] * image[(tap / 9 * height + r) * width + c];
    }
  }
}

Tensor max_pool(const Tensor& image) {
  const std::size_t width = image.shape()[2];
  Tensor pooled({image.shape()[0], image.shape()[1] / 2, width / 2});
  double* next = pooled.data();
  for (const double* top = image.begin(); top != image.end(); top += 2 * width) {
    for (std::size_t c = 0; c < width; c += 2)
      *next++ = std::max({top[c], top[c + 1], top[width + c], top[width + c + 1]});
  }
  return pooled;
}

/// The channels of `small` with each pixel repeated 2x2, and then those of `skip`.
Tensor enlarge_and_join(const Tensor& small, const Tensor& skip) {
  const std::size_t width = skip.shape()[2];
  Tensor joined({small.shape()[0] + skip.shape()[0], skip.shape()[1], width});
  double* next = joined.data();
  for (const double* row = small.begin(); row != small.end(); row += width / 2, next += 2 * width) {
    for (std::size_t c = 0; c < width; ++c) next[c] = next[width + c] = row[c / 2];
  }
  std::copy(skip.begin(), skip.end(), next);
  return joined;
}

void unet(const Call& call, Convolve convolve) {
  const std::size_t base = call.size("base");
  const auto layer = [&](const Tensor& image, std::string_view weights, std::size_t channels,
                         std::size_t shrink) {
    Tensor y({channels, call.size("height") / shrink, call.size("width") / shrink});
    convolve(image, call.in(weights), y);
    for (double& value : y) value = std::max(value, 0.0);
    return y;
  };
  const Tensor first = layer(call.in("x"), "w1", base, 1);
  const Tensor second = layer(max_pool(first), "w2", 2 * base, 2);
  const Tensor middle = layer(max_pool(second), "w3", 2 * base, 4);
  const Tensor decoded = layer(enlarge_and_join(middle, second), "w4", base, 2);
  convolve(enlarge_and_join(decoded, first), call.in("w5"), call.out("y"));
}

InputPlan filter_input(std::string_view name, std::size_t outputs, std::size_t inputs) {
  return {name, {outputs, inputs, 3, 3}, "index_hash"};
}

Plan plan_conv3x3(const Parameters& p, Precision) {
  const std::size_t in = p.size("in_channels");
  const std::size_t out = p.size("out_channels");
  return {{uniform_input("x", {in, p.size("height"), p.size("width")}, 1), filter_input("w", out, in)},
          {{"y", {out, p.size("height"), p.size("width")}}},
          18.0 * in * (out + 4) * p.real("height") * (p.real("width") + 2),
          4.0 * (in + out) * (p.real("width") + 512)};
}

Plan plan_unet(const Parameters& p, Precision) {
  require(p.size("height") % 4 == 0 && p.size("width") % 4 == 0,
          "`height` and `width` must be multiples of 4");
  const std::size_t in = p.size("in_channels");
  const std::size_t out = p.size("out_channels");
  const std::size_t base = p.size("base");
  const double pixels = p.real("height") * (p.real("width") + 8);
  return {{uniform_input("x", {in, p.size("height"), p.size("width")}, 1), filter_input("w1", base, in),
           filter_input("w2", 2 * base, base), filter_input("w3", 2 * base, 2 * base),
           filter_input("w4", base, 4 * base), filter_input("w5", out, 2 * base)},
          {{"y", {out, p.size("height"), p.size("width")}}},
          pixels * base * (18 * (in + 1.75 * base + 2.0 * out) + 6 * k_element_work),
          6 * pixels * base + 4.0 * (in + out + 4 * base) * (p.real("width") + 512)};
}

}  // namespace

void add_convolutions(std::vector<Kernel>& table) {
  const std::vector image{size_parameter("height", 32, "rows"), size_parameter("width", 32, "columns"),
                          size_parameter("in_channels", 3, "channels of x"),
                          size_parameter("out_channels", 3, "channels of y")};
  table.push_back(
      {.name = "conv3x3",
       .summary = "3x3 convolution with zero padding, no flip and no bias",
       .parameters = image,
       .plan = plan_conv3x3,
       .plain = [](const Call& call) { conv3x3(call.in("x"), call.in("w"), call.out("y")); },
       .tuned = [](const Call& call) { tuned::conv3x3(call.in("x"), call.in("w"), call.out("y")); },
       .trials = {"height=37 width=29 in_channels=5 out_channels=11", "height=1 width=1"}});
  std::vector<Parameter> network = image;
  network.push_back(size_parameter("base", 32, "channels of the first layer"));
  table.push_back(
      {.name = "unet",
       .summary = "two-level U-Net of conv3x3, ReLU, 2x2 max pooling and nearest-neighbour enlargement",
       .parameters = network,
       .plan = plan_unet,
       .plain = [](const Call& call) { unet(call, conv3x3); },
       .tuned = [](const Call& call) { unet(call, tuned::conv3x3); },
       .trials = {"height=28 width=20 base=3"}});
}

}  // namespace benchaudit::kernels
