// Grouped-query causal attention.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/attention_sizes.h"
#include "kernels/plain/families.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels {
namespace {

double dot(const double* a, const double* b, std::size_t n) {
  return std::inner_product(a, a + n, b, 0.0);
}

void add_scaled(double* sum, double factor, const double* term, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) sum[i] += factor * term[i];
}

/// p = softmax(scale q . k), over the keys that the query sees
std::vector<double> attention_weights(const AttentionSizes& s, const double* q, const double* k,
                                      std::size_t visible) {
  std::vector<double> p(visible);
  for (std::size_t j = 0; j < visible; ++j) p[j] = s.scale * dot(q, k + j * s.channels, s.channels);
  const double largest = *std::max_element(p.begin(), p.end());
  double total = 0;
  for (double& value : p) total += value = std::exp(value - largest);
  for (double& value : p) value /= total;
  return p;
}

/// y = sum_j p_j v_j. Backwards, with ds_j = scale p_j (dy . v_j - dy . y): dq = sum_j ds_j k_j, dk_j += ds_j
/// q, dv_j += p_j dy.
void attend(const Call& call, const AttentionSizes& s, std::size_t row) {
  const std::size_t first_key = row / s.queries / s.group * s.keys;
  const double* q = call.in("q").data() + row * s.channels;
  const double* k = call.in("k").data() + first_key * s.channels;
  const double* v = call.in("v").data() + first_key * s.value_channels;
  double* y = call.out("y").data() + row * s.value_channels;
  const std::vector<double> p = attention_weights(s, q, k, s.visible_to(row % s.queries));
  for (std::size_t j = 0; j < p.size(); ++j) add_scaled(y, p[j], v + j * s.value_channels, s.value_channels);
  if (!call.flag("backward")) return;
  const double* dy = call.in("dy").data() + row * s.value_channels;
  double* dq = call.out("dq").data() + row * s.channels;
  double* dk = call.out("dk").data() + first_key * s.channels;
  double* dv = call.out("dv").data() + first_key * s.value_channels;
  const double mean = dot(dy, y, s.value_channels);
  for (std::size_t j = 0; j < p.size(); ++j) {
    const double ds = s.scale * p[j] * (dot(dy, v + j * s.value_channels, s.value_channels) - mean);
    add_scaled(dq, ds, k + j * s.channels, s.channels);
    add_scaled(dk + j * s.channels, ds, q, s.channels);
    add_scaled(dv + j * s.value_channels, p[j], dy, s.value_channels);
  }
}

void attention(const Call& call) {
  const AttentionSizes sizes(call);
  call.out("y").zero();
  if (call.flag("backward")) {
    for (const char* name : {"dq", "dk", "dv"}) call.out(name).zero();
  }
  for (std::size_t row = 0; row < sizes.heads * sizes.queries; ++row) attend(call, sizes, row);
}

Plan plan_attention(const Parameters& p, Precision) {
  require(p.size("query_heads") % p.size("kv_heads") == 0, "`kv_heads` must divide `query_heads`");
  require(p.size("keys") >= p.size("queries"), "`keys` must be at least `queries`");
  const AttentionSizes s(p);
  const std::size_t batch = p.size("batch");
  const auto wave = [](std::string_view name, Shape shape, double step, double phase) {
    return InputPlan{name, std::move(shape), "sine", {{"step", step}, {"phase", phase}}};
  };
  const double scores = static_cast<double>(s.heads) * s.queries * (s.keys - (s.queries - 1) / 2.0);
  return with_backward(
      {{wave("q", {batch, p.size("query_heads"), s.queries, s.channels}, 0.117, 0),
        wave("k", {batch, p.size("kv_heads"), s.keys, s.channels}, 0.148, 0.3),
        wave("v", {batch, p.size("kv_heads"), s.keys, s.value_channels}, 0.179, 0.6)},
       {{"y", {batch, p.size("query_heads"), s.queries, s.value_channels}}},
       scores * (2.0 * (s.channels + s.value_channels) + k_element_work) + 100 * k_element_work * s.heads,
       4 * std::min(64.0, p.real("queries")) * s.keys},
      p, {"dq", "dk", "dv"});
}

/// An output is an average of values, which may cancel.
void gauge_attention(const Call& call) {
  call.out("y").scale = totals_of(call.in("v")).rms;
}

}  // namespace

void add_attention(std::vector<Kernel>& table) {
  table.push_back(
      {.name = "attention",
       .summary = "softmax(q k' / sqrt(channels)) v, where query i sees the keys j <= i + keys - queries",
       .parameters = {size_parameter("batch", 1, "sequences"), size_parameter("query_heads", 4, "heads of q"),
                      size_parameter("kv_heads", 2, "heads of k and v; each serves consecutive query heads"),
                      size_parameter("queries", 16, "the length of q"),
                      size_parameter("keys", 32, "the length of k and v"),
                      size_parameter("channels", 32, "the width of q and k"),
                      size_parameter("value_channels", 32, "the width of v"), backward_parameter()},
       .plan = plan_attention,
       .plain = attention,
       .tuned = tuned::attention,
       .gauge = gauge_attention,
       .trials = {"queries=3 keys=4 channels=3 value_channels=2 backward=true",
                  "batch=2 queries=70 keys=83 channels=9 value_channels=5 backward=true",
                  "queries=131 keys=131 channels=1 value_channels=1"},
       .derivatives = {{"y", "q", "dq"}, {"y", "k", "dk"}, {"y", "v", "dv"}}});
}

}  // namespace benchaudit::kernels
