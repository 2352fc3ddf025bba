#pragma once

#include <cstdint>

#include "lockstep/numerics/lanes.hpp"

namespace lockstep {

struct PhiloxKey {
  std::uint32_t seed;
  std::uint32_t stream;
};

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): turns a counter into four random words, with no state.
/// In 64-bit lanes only the low halves count, going in and coming out.
template <class Word>
LOCKSTEP_INLINE void philox(Word (&counter)[4], PhiloxKey key) {
  LOCKSTEP_UNROLL
  for (int round = 0; round < 10; ++round) {
    const auto first = math::multiply_wide(counter[0], 0xD2511F53U);
    const auto second = math::multiply_wide(counter[2], 0xCD9E8D57U);
    counter[0] = math::convert<Word>(second >> 32) ^ counter[1] ^ key.seed;
    counter[1] = math::convert<Word>(second);
    counter[2] = math::convert<Word>(first >> 32) ^ counter[3] ^ key.stream;
    counter[3] = math::convert<Word>(first);
    key.seed += 0x9E3779B9U;
    key.stream += 0xBB67AE85U;
  }
}

/// Philox2x32-10, from the same paper: two random words for half the work.
template <class Word>
LOCKSTEP_INLINE void philox(Word (&counter)[2], std::uint32_t key) {
  LOCKSTEP_UNROLL
  for (int round = 0; round < 10; ++round, key += 0x9E3779B9U) {
    const auto product = math::multiply_wide(counter[0], 0xD256D193U);
    counter[0] = math::convert<Word>(product >> 32) ^ (counter[1] ^ key);
    counter[1] = math::convert<Word>(product);
  }
}

/// Four numbers for an atom and a step, uniform in (-1/2, 1/2) and exactly symmetric about zero.
template <class Doubles>
LOCKSTEP_INLINE void uniform_noise(PhiloxKey key, WordOf<Doubles> id, std::uint64_t noise_step, Doubles (&noise)[4]) {
  using Word = WordOf<Doubles>;
  Word words[4] = {id, Word{}, math::splat<Word>(noise_step), math::splat<Word>(noise_step >> 32)};
  philox(words, key);
  LOCKSTEP_UNROLL
  for (int word = 0; word < 4; ++word) {
    const auto fraction = math::convert<BitsOf<Doubles>>(words[word] & 0xffffffffU) << 20;
    noise[word] = math::bit_cast<Doubles>(fraction | 0x3ff0000000080000U) - 1.5;
  }
}

}  // namespace lockstep
