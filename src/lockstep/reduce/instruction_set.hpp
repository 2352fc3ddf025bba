// The processor's vector instructions, found at run time.
#pragma once

#include <string_view>

namespace lockstep::reduce {

/// `avx2` includes FMA and POPCNT; `avx512` adds the F, DQ, VL and BW subsets.
enum class InstructionSet { portable, avx2, avx512 };

bool is_supported(InstructionSet set);
InstructionSet best_instruction_set();
std::string_view name_of(InstructionSet set);

}  // namespace lockstep::reduce
