#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "lockstep/numerics/elementary.hpp"

namespace lockstep {

/// Marsaglia, Zaman and Tsang's RANMAR, seeded and drawn so that a script gets the numbers that LAMMPS gives it.
/// Its members are its whole state, in units of 2^-24.
struct Ranmar {
  static constexpr std::int32_t kLargestSeed = 900'000'000;
  static constexpr int kLongLag = 97;
  static constexpr int kShortLag = 33;

  std::array<std::int32_t, kLongLag> history{};
  std::int32_t place = kLongLag - 1;
  std::int32_t carry = 362436;
  bool has_spare = false;
  double spare_gaussian = 0;

  /// The seed is from 1 to kLargestSeed.
  static Ranmar seeded(std::int32_t seed) {
    const int first = (seed - 1) / 30082;
    const int second = (seed - 1) % 30082;
    std::array<int, 3> fibonacci{first / 177 % 177 + 2, first % 177 + 2, second / 169 % 178 + 1};
    int congruential = second % 169;
    Ranmar random;
    for (std::int32_t& word : random.history) {
      for (int bit = 0; bit < 24; ++bit) {
        fibonacci = {fibonacci[1], fibonacci[2], fibonacci[0] * fibonacci[1] % 179 * fibonacci[2] % 179};
        congruential = (53 * congruential + 1) % 169;
        word = 2 * word + congruential * fibonacci[2] % 64 / 32;
      }
    }
    random.uniform();
    return random;
  }

  /// In [0, 1).
  double uniform() {
    constexpr std::int32_t kMask = (1 << 24) - 1;
    constexpr std::int32_t kCarryModulus = 16777213;
    const std::int32_t word = (history[place] - history[(place + kShortLag) % kLongLag]) & kMask;
    history[place] = word;
    place = (place + kLongLag - 1) % kLongLag;
    carry = (carry + kCarryModulus - 7654321) % kCarryModulus;
    return ((word - carry) & kMask) * 0x1p-24;
  }

  double gaussian() {
    if (std::exchange(has_spare, false)) return spare_gaussian;
    const auto [first, second] = math::gaussian_pair([this] { return uniform(); });
    has_spare = true;
    spare_gaussian = second;
    return first;
  }
};

}  // namespace lockstep
