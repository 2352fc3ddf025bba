#include "lockstep/model/setup_random.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/ranmar.hpp"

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
  const auto [first, second] = math::gaussian_pair([this] { return uniform(); });
  spare_gaussian_ = second;
  return first;
}

void SetupRandom::discard(int draws) {
  for (int draw = 0; draw < draws; ++draw) uniform();
}

// Each round flips candidates with the chance that would make the count right on average. If it flips too many, those
// are the next round's candidates, to be flipped back.
std::vector<std::size_t> random_subset(std::size_t count, std::size_t wanted, std::int32_t seed) {
  Ranmar random = Ranmar::seeded(seed);
  std::vector<bool> is_in(count);
  std::vector<std::size_t> candidates(count);
  std::iota(candidates.begin(), candidates.end(), 0);
  for (std::size_t due = std::min(wanted, count); due > 0;) {
    const double chance = std::clamp(static_cast<double>(due) / static_cast<double>(candidates.size()), 0.01, 0.99);
    std::vector<std::size_t> flipped;
    std::vector<std::size_t> passed;
    for (const std::size_t number : candidates) (random.uniform() < chance ? flipped : passed).push_back(number);
    for (const std::size_t number : flipped) is_in[number].flip();
    const bool overshot = flipped.size() > due;
    due = overshot ? flipped.size() - due : due - flipped.size();
    candidates = std::move(overshot ? flipped : passed);
  }
  std::vector<std::size_t> subset;
  for (std::size_t number = 0; number < count; ++number) {
    if (is_in[number]) subset.push_back(number);
  }
  return subset;
}

}  // namespace lockstep
