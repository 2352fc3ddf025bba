#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace lockstep {

/// A hash that tells whether bits have changed. It is no defence against anyone.
struct Digest {
  std::uint64_t value = 0;

  /// Each round is a bijection, so one changed word always changes the result.
  void add(std::uint64_t word) {
    value = (value ^ word) * 0x9e3779b97f4a7c15U;
    value = (value ^ (value >> 29)) * 0xbf58476d1ce4e5b9U;
    value ^= value >> 32;
  }

  void add_number(double number) { add(std::bit_cast<std::uint64_t>(number)); }

  void add_text(std::string_view text) {
    add(text.size() + 1);
    for (const char letter : text) add(static_cast<unsigned char>(letter));
  }
};

}  // namespace lockstep
