#include "kernels/hardware.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <atomic>
#include <fstream>

#include "util/text.h"

namespace benchaudit::kernels {
namespace {

std::atomic<InstructionSet> widest_allowed{InstructionSet::avx512};

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name"))
      return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
  }
  utsname system{};
  return uname(&system) == 0 ? system.machine : "unknown CPU";
}

}  // namespace

std::string_view to_string(InstructionSet set) {
  if (set == InstructionSet::avx512) return "AVX-512";
  if (set == InstructionSet::avx2) return "AVX2";
#ifdef __aarch64__
  return "NEON";
#else
  return "baseline";
#endif
}

// Highway's own detection lives in its shared library, which calibrates a timer for 6 ms when it is loaded.
InstructionSet best_instruction_set() {
#ifdef __x86_64__
  static const InstructionSet best = [] {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
      return InstructionSet::baseline;
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return wide ? InstructionSet::avx512 : InstructionSet::avx2;
  }();
  return best;
#else
  return InstructionSet::baseline;
#endif
}

InstructionSet instruction_set() {
  return std::min(best_instruction_set(), widest_allowed.load(std::memory_order_relaxed));
}

void limit_instruction_set(InstructionSet widest) {
  widest_allowed = widest;
}

std::string describe_hardware() {
  static const std::string name = processor_name();
  return fmt::format("{} ({})", name, to_string(instruction_set()));
}

}  // namespace benchaudit::kernels
