// Include before any Highway header: chooses the instruction sets to compile for, and dispatches among them.
#pragma once

// Debug assertions would need Highway's shared library.
#define HWY_IS_DEBUG_BUILD 0
#ifdef __x86_64__
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#else
// The loops keep arrays of vectors, which sizeless types do not allow.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_COMPILE_ONLY_STATIC
#endif

#include <type_traits>

#include "kernels/hardware.h"

namespace benchaudit::kernels::simd {

/// A version that was not compiled is null.
template <typename Function>
Function* pick(Function* baseline, std::type_identity_t<Function*> avx2,
               std::type_identity_t<Function*> avx512) {
  const InstructionSet set = instruction_set();
  if (set >= InstructionSet::avx512 && avx512 != nullptr) return avx512;
  return set >= InstructionSet::avx2 && avx2 != nullptr ? avx2 : baseline;
}

}  // namespace benchaudit::kernels::simd

#define BENCHAUDIT_DISPATCH(name) \
  pick(&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name))
