#include <cmath>

#include "kernels/matrix.h"
#include "kernels/plain/families.h"
#include "kernels/tuned/tuned.h"

namespace benchaudit::kernels {

void multiply_plain(const Product& product) {
  double* c = product.c;
  for (std::size_t i = 0; i < product.a.rows; ++i) {
    for (std::size_t j = 0; j < product.b.columns; ++j, ++c) {
      double sum = 0;
      for (std::size_t k = 0; k < product.a.columns; ++k) sum += product.a(i, k) * product.b(k, j);
      *c = (product.accumulate ? *c : 0) + product.alpha * sum;
    }
  }
}

namespace {

Plan plan_gemm(const Parameters& p, Precision) {
  const std::size_t m = p.size("m");
  const std::size_t n = p.size("n");
  const std::size_t k = p.size("k");
  return with_backward(
      {{uniform_input("a", {m, k}, 1), uniform_input("b", {k, n}, 2)}, {{"y", {m, n}}}, 2.0 * m * n * k}, p,
      {"da", "db"});
}

template <Multiply multiply>
void gemm(const Call& call) {
  const Matrix a(call.in("a").data(), call.size("m"), call.size("k"));
  const Matrix b(call.in("b").data(), call.size("k"), call.size("n"));
  multiply({a, b, call.out("y").data()});
  if (!call.flag("backward")) return;
  const Matrix dy(call.in("dy").data(), a.rows, b.columns);
  multiply({dy, b.transposed(), call.out("da").data()});
  multiply({a.transposed(), dy, call.out("db").data()});
}

/// An element is a sum of k products, which may cancel.
void gauge_gemm(const Call& call) {
  call.out("y").scale =
      totals_of(call.in("a")).norm * totals_of(call.in("b")).rms / std::sqrt(call.real("m"));
}

}  // namespace

void add_gemm(std::vector<Kernel>& table) {
  table.push_back(
      {.name = "gemm",
       .summary = "the matrix product y = a b",
       .parameters = {size_parameter("m", 64, "rows of a"), size_parameter("n", 64, "columns of b"),
                      size_parameter("k", 64, "columns of a and rows of b"), backward_parameter()},
       .plan = plan_gemm,
       .plain = gemm<multiply_plain>,
       .tuned = gemm<tuned::multiply>,
       .gauge = gauge_gemm,
       .trials = {"m=5 n=3 k=4 backward=true", "m=131 n=203 k=301 backward=true", "m=1 n=7 k=1 backward=true",
                  "m=6 n=1 k=9 backward=true"},
       .derivatives = {{"y", "a", "da"}, {"y", "b", "db"}}});
}

}  // namespace benchaudit::kernels
