#include "kernels/tuned/blas.h"

#include <cblas.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "benchaudit/status.h"
#include "kernels/hardware.h"
#include "util/shared_library.h"

namespace benchaudit::kernels::tuned {
namespace {

using Dgemm = decltype(&cblas_dgemm);

struct Blas {
  Dgemm dgemm = nullptr;
  std::string description;
};

/// OpenBLAS starts a thread for each CPU that its loading thread may use. Narrowing that to one, for the
/// moment, avoids them without changing the environment under other threads' feet.
class OneProcessor {
 public:
  OneProcessor() {
    const int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof allowed_, &allowed_) != 0) return;
    cpu_set_t one{};
    CPU_SET(current, &one);
    narrowed_ = sched_setaffinity(0, sizeof one, &one) == 0;
  }
  OneProcessor(const OneProcessor&) = delete;
  OneProcessor& operator=(const OneProcessor&) = delete;
  ~OneProcessor() {
    if (narrowed_) sched_setaffinity(0, sizeof allowed_, &allowed_);
  }

 private:
  cpu_set_t allowed_{};
  bool narrowed_ = false;
};

/// OpenBLAS maps 128 MB for each calling thread, and retries for ever if that is refused.
bool address_space_is_limited() {
  rlimit space{};
  rlimit data{};
  return getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0 ||
         space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY;
}

void call_dgemm(Dgemm dgemm, const Product& p, std::size_t c_step) {
  const auto by_rows = [](const Matrix& m) { return m.column_step == 1 && m.row_step >= m.columns; };
  const auto order = [&](const Matrix& m) { return by_rows(m) ? CblasNoTrans : CblasTrans; };
  const auto step = [&](const Matrix& m) {
    return static_cast<blasint>(by_rows(m) ? m.row_step : m.column_step);
  };
  dgemm(CblasRowMajor, order(p.a), order(p.b), static_cast<blasint>(p.a.rows),
        static_cast<blasint>(p.b.columns), static_cast<blasint>(p.a.columns), p.alpha, p.a.data, step(p.a),
        p.b.data, step(p.b), p.accumulate ? 1 : 0, p.c, static_cast<blasint>(c_step));
}

/// Old releases compute wrong products on some newer CPUs. Small whole numbers make the right one exact.
bool multiplies_correctly(Dgemm dgemm) {
  constexpr std::size_t k_side = 203;
  std::vector<double> values(k_side * k_side);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i * i % 17) - 8;
  const Matrix a(values.data(), k_side, k_side);
  std::vector<double> got(values.size());
  std::vector<double> expected(values.size());
  call_dgemm(dgemm, {a, a.transposed(), got.data()}, k_side);
  multiply_without_blas({a, a.transposed(), expected.data()}, k_side);
  return got == expected;
}

Blas load_blas() {
  const auto without = [](const std::string& reason) { return Blas{nullptr, "Highway, because " + reason}; };
  if (address_space_is_limited()) return without("OpenBLAS can hang under a memory limit");
  try {
    const OneProcessor narrowed;
    static const SharedLibrary library("libopenblas.so.0");
    BENCHAUDIT_LAZY(library, openblas_set_num_threads)(1);
    const std::string core = BENCHAUDIT_LAZY(library, openblas_get_corename)();
    // Its choice for every x86 CPU that it does not know.
    if (core == "Prescott" && best_instruction_set() != InstructionSet::baseline)
      return without("OpenBLAS does not know this CPU");
    // Without its threading layer, it takes its buffers without a lock.
    if (BENCHAUDIT_LAZY(library, openblas_get_parallel)() == 0)
      return without("this OpenBLAS was built without threads");
    const Dgemm dgemm = BENCHAUDIT_LAZY(library, cblas_dgemm);
    if (!multiplies_correctly(dgemm)) return without("OpenBLAS gives wrong products on this CPU");
    return {dgemm, "OpenBLAS (" + core + ")"};
  } catch (const Error& cause) {
    return without(std::string("of this failure: ") + cause.what());
  }
}

const Blas& blas() {
  static const Blas loaded = load_blas();
  return loaded;
}

}  // namespace

bool multiply_with_blas(const Product& product, std::size_t c_step) {
  if (blas().dgemm == nullptr) return false;
  call_dgemm(blas().dgemm, product, c_step);
  return true;
}

std::string describe_matrix_products() {
  return blas().description;
}

}  // namespace benchaudit::kernels::tuned
