#include "lockstep/model/setup_random.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "lockstep/numerics/elementary.hpp"

namespace lockstep {
namespace {

/// Jenkins's one-at-a-time hash, over signed bytes in little-endian order.
class OneAtATimeHash {
 public:
  void add(std::uint64_t bits, int bytes) {
    for (int byte = 0; byte < bytes; ++byte, bits >>= 8) {
      const auto value = static_cast<std::uint32_t>(bits & 0xff);
      hash_ += value < 128 ? value : value - 256;
      hash_ += hash_ << 10;
      hash_ ^= hash_ >> 6;
    }
  }

  std::uint32_t digest() const {
    std::uint32_t hash = hash_ + (hash_ << 3);
    hash ^= hash >> 11;
    return hash + (hash << 15);
  }

 private:
  std::uint32_t hash_ = 0;
};

}  // namespace

SetupRandom SetupRandom::at(std::int32_t seed, const Vec3<double>& position) {
  OneAtATimeHash hash;
  hash.add(static_cast<std::uint32_t>(seed), 4);
  for (const double coordinate : position.component) hash.add(std::bit_cast<std::uint64_t>(coordinate), 8);
  SetupRandom random(std::max(1, static_cast<std::int32_t>(hash.digest() & 0x7ffffff)));
  random.discard(5);
  return random;
}

double SetupRandom::uniform() {
  constexpr std::int64_t kModulus = 2147483647;
  state_ = state_ * 16807 % kModulus;
  return static_cast<double>(state_) * (1.0 / kModulus);
}

double SetupRandom::gaussian() {
  if (const auto spare = std::exchange(spare_gaussian_, std::nullopt)) return *spare;
  while (true) {
    const double a = 2 * uniform() - 1;
    const double b = 2 * uniform() - 1;
    const double radius_squared = a * a + b * b;
    if (radius_squared >= 1 || radius_squared == 0) continue;
    const double factor = std::sqrt(-2 * math::log(radius_squared) / radius_squared);
    spare_gaussian_ = a * factor;
    return b * factor;
  }
}

void SetupRandom::discard(int draws) {
  for (int draw = 0; draw < draws; ++draw) uniform();
}

}  // namespace lockstep
