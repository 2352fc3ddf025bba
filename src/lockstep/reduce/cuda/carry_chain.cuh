// Adds a number of several words to shared memory, each word by an atomic and with the carry from the one before.
// In PTX, since only there can the carry stay in a flag. That saves a third of the instructions on each word.
#pragma once

#include <cstdint>

namespace lockstep::reduce::detail {

// Operand 0 is the result, 1 the address and 2 the sign word. Words are 128 bytes apart.
#define LOCKSTEP_CHAIN_START \
  "{ .reg .u32 old, amount;\n atom.shared.add.u32 old, [%1], %3;\n add.cc.u32 old, old, %3;\n"
#define LOCKSTEP_CHAIN_WORD(offset, digit)                                  \
  "addc.u32 amount, " digit ", 0;\n atom.shared.add.u32 old, [%1 + " offset \
  "], amount;\n"                                                            \
  "addc.cc.u32 old, old, " digit ";\n"
#define LOCKSTEP_CHAIN_END "addc.u32 %0, %2, 0; }"

/// `sign` is the word above `digits`: all zeros or all ones. Returns what that word must still get: -1, 0 or 1.
template <int Count>
__device__ __forceinline__ int add_down_column(std::uint32_t address, const std::uint32_t (&digits)[Count],
                                               std::uint32_t sign) {
  int rest;
  // clang-format off
  if constexpr (Count == 2) {
    asm volatile(LOCKSTEP_CHAIN_START LOCKSTEP_CHAIN_WORD("128", "%4") LOCKSTEP_CHAIN_END
                 : "=r"(rest) : "r"(address), "r"(sign), "r"(digits[0]), "r"(digits[1]) : "memory");
  } else if constexpr (Count == 3) {
    asm volatile(LOCKSTEP_CHAIN_START LOCKSTEP_CHAIN_WORD("128", "%4") LOCKSTEP_CHAIN_WORD("256", "%5")
                 LOCKSTEP_CHAIN_END
                 : "=r"(rest) : "r"(address), "r"(sign), "r"(digits[0]), "r"(digits[1]), "r"(digits[2]) : "memory");
  } else {
    static_assert(Count == 5);
    asm volatile(LOCKSTEP_CHAIN_START LOCKSTEP_CHAIN_WORD("128", "%4") LOCKSTEP_CHAIN_WORD("256", "%5")
                 LOCKSTEP_CHAIN_WORD("384", "%6") LOCKSTEP_CHAIN_WORD("512", "%7") LOCKSTEP_CHAIN_END
                 : "=r"(rest)
                 : "r"(address), "r"(sign), "r"(digits[0]), "r"(digits[1]), "r"(digits[2]), "r"(digits[3]),
                   "r"(digits[4])
                 : "memory");
  }
  // clang-format on
  return rest;
}

#undef LOCKSTEP_CHAIN_START
#undef LOCKSTEP_CHAIN_WORD
#undef LOCKSTEP_CHAIN_END

}  // namespace lockstep::reduce::detail
