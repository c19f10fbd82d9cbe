// The processor that the tuned kernels run on.
#pragma once

#include <string>
#include <string_view>

namespace benchaudit::kernels {

/// From narrowest to widest. `baseline` is whatever the compiler may always use.
enum class InstructionSet { baseline, avx2, avx512 };

std::string_view to_string(InstructionSet set);
/// The widest that this CPU has.
InstructionSet best_instruction_set();
InstructionSet instruction_set();
/// For the self-test, which tries each set in turn. It holds for the whole process.
void limit_instruction_set(InstructionSet widest);

/// As "AMD EPYC 7763 (AVX2)".
std::string describe_hardware();

}  // namespace benchaudit::kernels
