#pragma once

#include <cstdint>
#include <string_view>

#include "lockstep/numerics/digest.hpp"
#include "lockstep/numerics/philox.hpp"

namespace lockstep {

/// Random numbers for one step, which depend on the ids of atoms and on no order.
class Lots {
 public:
  /// Two owners with one seed get different numbers.
  Lots(std::uint32_t seed, std::string_view owner, std::uint64_t noise_step) : noise_step_(noise_step) {
    Digest digest;
    digest.add_text(owner);
    key_ = {seed, static_cast<std::uint32_t>(digest.value)};
  }

  /// In [0, 1), for an atom or an ordered pair.
  double of(std::uint32_t id, std::uint32_t other = 0) const {
    std::uint32_t words[4] = {id, other, static_cast<std::uint32_t>(noise_step_),
                              static_cast<std::uint32_t>(noise_step_ >> 32)};
    philox(words, key_);
    return static_cast<double>(std::uint64_t{words[0]} << 21 | words[1] >> 11) * 0x1p-53;
  }

 private:
  PhiloxKey key_{};
  std::uint64_t noise_step_;
};

}  // namespace lockstep
