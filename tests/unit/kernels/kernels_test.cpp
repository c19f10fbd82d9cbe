#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "benchaudit/status.h"
#include "kernels/parallel.h"
#include "kernels/problem.h"
#include "kernels/self_test.h"
#include "kernels/tuned/blas.h"
#include "kernels/tuned/tuned.h"
#include "util/text.h"

namespace benchaudit::kernels {
namespace {

Problem problem_from(std::string_view kernel, std::string_view arguments,
                     Precision precision = Precision::fp64) {
  return {kernel, parse_assignments(arguments), precision};
}

Tensor generated(std::string_view settings, std::size_t count) {
  return Recipe({"x", {count}}, parse_assignments(settings)).make(Precision::fp64);
}

bool same_bits(const Outputs& a, const Outputs& b) {
  return std::all_of(a.begin(), a.end(), [&](const auto& entry) {
    return std::memcmp(entry.second.data(), b.at(entry.first).data(), entry.second.size() * sizeof(double)) ==
           0;
  });
}

}  // namespace

TEST_CASE("every kernel has a known answer and passes its self-test") {
  for (const Kernel& kernel : all_kernels()) {
    INFO(std::string(kernel.name));
    const SelfTest result = self_test(kernel);
    CHECK(join(result.failures, "\n") == "");
    CHECK(result.answers > 0);
    CHECK((result.comparisons > 0) == (kernel.tuned != nullptr));
  }
}

TEST_CASE("the self-test finds a wrong gradient") {
  Kernel miswired = kernel_named("swiglu");
  miswired.derivatives = {{"y", "x", "dup"}};
  CHECK(contains(join(self_test(miswired).failures, "\n"), "finite differences"));
}

TEST_CASE("every gradient output is tested against finite differences") {
  for (const Kernel& kernel : all_kernels()) {
    const Problem problem = problem_from(kernel.name, kernel.trials.empty() ? "" : kernel.trials.front());
    for (const OutputPlan& output : problem.plan().outputs) {
      if (output.name != "gradient" && (output.name.front() != 'd' || output.name == "derivative")) continue;
      INFO(std::string(kernel.name), " ", std::string(output.name));
      CHECK(std::any_of(kernel.derivatives.begin(), kernel.derivatives.end(),
                        [&](const Derivative& d) { return d.gradient == output.name; }));
    }
  }
}

TEST_CASE("the number of threads changes no bit") {
  for (const Kernel& kernel : all_kernels()) {
    for (const std::string_view trial : kernel.trials) {
      INFO(std::string(kernel.name), " ", std::string(trial));
      const Problem problem = problem_from(kernel.name, trial);
      const Inputs inputs = problem.inputs();
      Outputs alone;
      with_threads(1, [&] { alone = problem.run(inputs, Version::tuned); });
      CHECK(same_bits(alone, problem.run(inputs, Version::tuned)));
    }
  }
}

TEST_CASE("forward and reverse gradients of the solver agree with the closed form") {
  for (const std::string method : {"rk4", "dopri5"}) {
    const double z = -0.5 / 4;
    const bool fifth = method == "dopri5";
    const double growth = 1 + z + z * z / 2 + std::pow(z, 3) / 6 + std::pow(z, 4) / 24 +
                          (fifth ? std::pow(z, 5) / 120 + std::pow(z, 6) / 600 : 0);
    const double slope =
        1 + z + z * z / 2 + std::pow(z, 3) / 6 + (fifth ? std::pow(z, 4) / 24 + std::pow(z, 5) / 100 : 0);
    for (const char* mode : {"forward", "reverse"}) {
      const Problem problem =
          problem_from("ode_decay", "steps=4 lanes=1 rates.first=-0.5 method=" + method + " mode=" + mode);
      CHECK(std::abs(problem.solve(problem.inputs()).at("gradient")[0] - std::pow(growth, 3) * slope) <
            1e-15);
    }
  }
}

TEST_CASE("matrix products are right with and without OpenBLAS, in every orientation") {
  const Tensor values = generated("generator=drand48", 150 * 150);
  const Matrix square(values.data(), 150, 150);
  for (const Matrix& a : {square.part(1, 2, 67, 131), square.transposed().part(3, 0, 67, 131)}) {
    for (const Matrix& b : {square.part(0, 5, 131, 53), square.transposed().part(2, 1, 131, 53)}) {
      const auto product = [&](Multiply multiply) {
        Tensor c = generated("generator=linspace", 67 * 53);
        multiply({a, b, c.data(), -0.5, true});
        return c;
      };
      const Tensor expected = product(multiply_plain);
      for (const Multiply multiply :
           {tuned::multiply, +[](const Product& p) { tuned::multiply_without_blas(p, p.b.columns); }}) {
        const Tensor got = product(multiply);
        CHECK(std::equal(got.begin(), got.end(), expected.begin(),
                         [](double x, double y) { return std::abs(x - y) < 1e-13; }));
      }
    }
  }
}

TEST_CASE("generators start as the libraries that they follow do") {
  const auto starts = [](std::string_view settings, double first, double second) {
    const Tensor values = generated(settings, 2);
    return std::abs(values[0] - first) < 2e-8 && std::abs(values[1] - second) < 2e-8;
  };
  CHECK(starts("generator=drand48", 0.48905000, -0.31459704));
  CHECK(starts("generator=drand48 skip=1", -0.31459704, -0.77782944));
  CHECK(starts("generator=splitmix seed=1 width=1 center=0.5", 0.84758097, 0.3185084));
  CHECK(starts("generator=mt19937 width=1 center=0.5", 0.88226926, 0.91500396));
  CHECK(starts("generator=mt19937_64", 0.510311007, 0.27806282));
  CHECK(starts("generator=philox_tensorflow stream=478163327 width=1 center=0.5", 0.6645621, 0.44100678));
  CHECK(starts("generator=philox_cuda width=1 center=0.5", 0.61295986, 0.01005885));
  CHECK(starts("generator=index_hash", -0.29880002, -0.14700001));
  CHECK(generated("generator=drand48 skip=12345", 1)[0] == generated("generator=drand48", 12346)[12345]);
}

TEST_CASE("rounding is to nearest even, with subnormals and overflow") {
  CHECK(rounded(2049, Precision::fp16) == 2048);
  CHECK(rounded(2051, Precision::fp16) == 2052);
  CHECK(rounded(-65519, Precision::fp16) == -65504);
  CHECK(std::isinf(rounded(65520, Precision::fp16)));
  CHECK(rounded(0x1.8p-25, Precision::fp16) == 0x1p-24);
  CHECK(rounded(0x1p-25, Precision::fp16) == 0);
  CHECK(rounded(257, Precision::bf16) == 256);
  CHECK(rounded(259, Precision::bf16) == 260);
  CHECK(std::isnan(rounded(NAN, Precision::bf16)));
  const Tensor values = generated("generator=drand48 width=1e4", 1000);
  CHECK(std::all_of(values.begin(), values.end(),
                    [](double v) { return rounded(v, Precision::fp32) == static_cast<float>(v); }));
}

TEST_CASE("a problem's key ignores spelling and nothing else") {
  const std::string key = problem_from("fir", "").key();
  CHECK(problem_from("fir", "taps=127 x.generator=drand48 x.seed=1").key() == key);
  CHECK(problem_from("fir", "x.seed=2").key() != key);
  CHECK(problem_from("fir", "taps=126").key() != key);
  CHECK(problem_from("fir", "", Precision::fp32).key() != key);
}

TEST_CASE("mistakes in arguments are named") {
  CHECK_THROWS_WITH_AS(problem_from("gemn", ""), "there is no kernel `gemn`; did you mean `gemm`?", Error);
  CHECK_THROWS_WITH_AS(problem_from("fir", "tapz=3"), "fir has no parameter `tapz`; did you mean `taps`?",
                       Error);
  CHECK_THROWS_WITH_AS(problem_from("fir", "n=1.5"),
                       "`n` of fir must be a whole number from 1 to 2147483647, not 1.5", Error);
  CHECK_THROWS_WITH_AS(problem_from("fir", "z.seed=1"),
                       "fir has no input `z` with these parameters; it has x, h", Error);
  CHECK_THROWS_WITH_AS(problem_from("rope", "columns=3"), "`columns` must be even", Error);
  const Problem bad_labels = problem_from("dense_adam", "labels.classes=9");
  CHECK_THROWS_AS(bad_labels.solve(bad_labels.inputs()), Error);
}

TEST_CASE("the largest sizes give a huge estimate, or are refused") {
  for (const Kernel& kernel : all_kernels()) {
    INFO(std::string(kernel.name));
    Arguments arguments;
    for (const Parameter& parameter : kernel.parameters) {
      if (parameter.type == Parameter::Type::size || parameter.type == Parameter::Type::index)
        arguments[std::string(parameter.name)] = 0x1p31 - 4;
    }
    try {
      CHECK(Problem(kernel.name, arguments, Precision::fp64).cost().work > 1e11);
    } catch (const Error& refusal) {
      CHECK(contains(refusal.what(), "must be"));
    }
  }
}

}  // namespace benchaudit::kernels
