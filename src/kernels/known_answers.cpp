#include "kernels/self_test.h"

namespace benchaudit::kernels {
namespace {

using enum Reduction;

constexpr std::string_view k_small_mlp =
    "x.seed=42 target.seed=42 target.skip=8192 w1.seed=42 w1.skip=12288 w2.seed=42 w2.skip=45056";
constexpr std::string_view k_four_points =
    "series=1 n=4 x.generator=values x.values=0,1,2,3 y.generator=values y.values=1,3,4,8";
constexpr std::string_view k_two_returns =
    "series=1 n=2 returns.generator=values returns.values=1,-1 theta.values=1,0.5,0.5";

constexpr KnownAnswer k_answers[] = {
    {"fir", "n=1048576 x.seed=42 h.seed=42 h.skip=1048576", "y", norm, 3763.686407528, 1e-8},
    {"fft_convolve", "n=1048576 taps=4096 x.seed=42 h.seed=42 h.skip=1048703", "y", norm, 21777.294656196,
     1e-8},
    {"biquad", "n=1048576 x.seed=42", "y", norm, 127.401114386, 1e-8},
    {"resample", "n=1048576 x.seed=42", "y", norm, 609.128842663, 1e-7},
    {"gaussian2d", "height=1024 width=1024 x.seed=42 x.skip=1052799", "y", norm, 170.181854933, 1e-8},
    // The bins of any signal sum to n x[0]. A constant has only bin 0, and a Hann window makes it n / 2.
    {"fft", "n=6 x.generator=values x.values=1,2,0,3,5,7,1,8,4,4,9,6", "y", sum, 18, 1e-12},
    {"fft", "n=4 x.generator=values x.values=0,0,1,0,0,0,0,0", "y", norm, 2, 1e-12},
    {"stft", "n=16 frame=16 x.generator=values x.values=1", "y", first, 8, 1e-12},
    {"stft", "n=100 frame=16 hop=10", "frames", first, 9, 0},
    {"conv3x3", "height=56 width=56 in_channels=64 out_channels=64 x.seed=42", "y", sum, 528.229227, 1e-3},
    {"unet", "height=128 width=128 x.seed=42 x.skip=200704", "y", sum, 994784.947, 0.05},
    {"mlp_sgd", k_small_mlp, "loss", first, 100.333286, 1e-4},
    {"mlp_sgd", k_small_mlp, "y", first, -0.098958666, 1e-6},
    {"dense_adam",
     "layers=2,32,32,2 samples=512 rate=0.01 epochs=1 x.generator=xor_points labels.generator=xor_labels",
     "loss", first, 0.5826782, 1e-5},
    {"dense_adam", "layers=784,256,256,10 samples=2048 batch=128 epochs=1", "loss", first, 0.2800825, 1e-5},
    {"rmsnorm", "rows=2 columns=4", "y", sum, 8.57725618, 1e-6},
    {"layernorm", "rows=64 columns=256", "y", norm, 156.030968, 1e-5},
    {"masked_softmax", "rows=17 columns=65", "y", norm, 1.96577738, 1e-6},
    {"swiglu", "rows=17 columns=65", "y", norm, 24.0042076, 1e-5},
    {"gelu_residual", "rows=64 columns=1537", "y", norm, 494.654880, 1e-4},
    {"rope", "rows=64 columns=4096", "y", norm, 615.467424, 1e-4},
    {"attention", "batch=2", "y", norm, 6.13327539, 1e-4},
    {"gemm", "m=2 n=2 k=2 a.generator=values a.values=1,2,3,4 b.generator=values b.values=5,6,7,8", "y", sum,
     134, 0},
    {"ode_decay", "method=rk4", "max_gradient_error", first, 3.8229181131361548e-10, 1e-15},
    {"ode_decay", "method=dopri5", "max_gradient_error", first, 1.5486619199514984e-13, 1e-15},
    {"ode_decay", "method=dopri5", "gradient", sum, 19.070949610362953, 5e-14},
    {"ode_decay", "steps=64 lanes=256 mode=reverse", "gradient", sum, 305.05305233419269, 5e-12},
    {"hierarchical_rhs", "", "gain_derivative", first, -3.7346516320036330, 1e-13},
    {"hierarchical_rhs", "groups=16 stages=8 coupled=true", "loss", first, 10980.883341762094, 1e-9},
    // The variances are 1 and 2, so this is ln(2 pi) + (ln 2 + 1.5) / 2.
    {"garch", k_two_returns, "nll", first, 2.934450656689318, 1e-13},
    {"realised_variance", "series=1 n=3 returns.generator=values returns.values=1,-2,3", "variance", first,
     14, 0},
    {"least_squares", k_four_points, "slope", first, 2.2, 1e-14},
    {"least_squares", k_four_points, "intercept", first, 0.7, 1e-14},
    {"least_squares", k_four_points, "r_squared", first, 121.0 / 130, 1e-14},
    {"rolling_sum_squares", "series=1 n=4 window=2 x.generator=values x.values=1,2,3,4", "y", sum, 43, 0},
    {"nbody", "", "initial_energy", first, -0.169075164, 2e-9},
    {"nbody", "steps=1000", "energy", first, -0.169087605, 2e-9},
    {"fib", "n=37", "value", first, 24157817, 0},
    {"fib", "n=37", "calls", first, 78176337, 0},
    {"binary_trees", "depth=18", "stretch", first, 1048575, 0},
    {"binary_trees", "depth=18", "checks", first, 8126464, 0},
    {"binary_trees", "depth=18", "checks", max_abs, 8388592, 0},
};

}  // namespace

std::span<const KnownAnswer> known_answers() {
  return k_answers;
}

}  // namespace benchaudit::kernels
