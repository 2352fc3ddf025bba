// The format is 32-bit little-endian words: a tag, the flags, then the signed digits from the lowest up.
// docs/reduce.md defines it. A change needs a new version, and a reader for the old one.
#include "lockstep/reduce/serialise.hpp"

#include <algorithm>
#include <cstdint>

#include "lockstep/reduce/detail/request.hpp"

namespace lockstep::reduce {
namespace {

using namespace detail;

constexpr int kVersion = 1;
constexpr int kFirstDigitWord = 2;

template <int Factors>
constexpr std::uint32_t kTag = 'L' | 'R' << 8 | kVersion << 16 | Factors << 24;

void put_word(std::span<std::byte> bytes, std::size_t index, std::uint32_t word) {
  for (std::size_t i = 0; i < 4; ++i) bytes[4 * index + i] = static_cast<std::byte>(word >> (8 * i));
}

std::uint32_t word_at(std::span<const std::byte> bytes, std::size_t index) {
  std::uint32_t word = 0;
  for (std::size_t i = 0; i < 4; ++i) word |= std::to_integer<std::uint32_t>(bytes[4 * index + i]) << (8 * i);
  return word;
}

/// Drops whatever can no longer affect a result, since that may depend on how the sum was made.
template <int Factors>
Limbs<Factors> canonical(Limbs<Factors> number) {
  const std::uint32_t special = number.flags & kSawNonFinite;
  if (special != 0) {
    return {{}, special == kSawPlusInfinity || special == kSawMinusInfinity ? special : kSawNan};
  }
  propagate_carries(number);
  const bool zero = highest_digit(number, Limbs<Factors>::kCount - 1) < 0;
  number.flags = zero && (number.flags & kSawPlusSign) == 0 ? number.flags & kSawTerm : kSawTerm | kSawPlusSign;
  return number;
}

template <int Factors>
Serialised<Factors> to_bytes(const Limbs<Factors>& sum) {
  const Limbs<Factors> number = canonical(sum);
  Serialised<Factors> bytes;
  put_word(bytes, 0, kTag<Factors>);
  put_word(bytes, 1, number.flags);
  for (int i = 0; i < Limbs<Factors>::kCount; ++i) {
    put_word(bytes, kFirstDigitWord + i, static_cast<std::uint32_t>(number.limb[i]));
  }
  return bytes;
}

template <int Factors>
void from_bytes(std::span<const std::byte> bytes, Limbs<Factors>& sum) {
  require(bytes.data() != nullptr || bytes.empty(), "the bytes are null");
  require(bytes.size() == sizeof(Serialised<Factors>) && word_at(bytes, 0) == kTag<Factors>,
          "the bytes are not a serialised accumulator of this type and version");
  Limbs<Factors> number{{}, word_at(bytes, 1)};
  for (int i = 0; i < Limbs<Factors>::kCount; ++i) {
    number.limb[i] = static_cast<std::int32_t>(word_at(bytes, kFirstDigitWord + i));
  }
  const std::int64_t highest = number.limb[Limbs<Factors>::kCount - 1];
  const Serialised<Factors> rewritten = to_bytes(number);
  require(highest >= -1 && highest <= 1 && std::equal(bytes.begin(), bytes.end(), rewritten.begin()),
          "the serialised accumulator is damaged");
  sum = number;
}

}  // namespace

Serialised<1> serialise(const Accumulator& sum) { return to_bytes(Access::limbs(sum)); }
Serialised<2> serialise(const ProductAccumulator& sum) { return to_bytes(Access::limbs(sum)); }

void deserialise(std::span<const std::byte> bytes, Accumulator& sum) { from_bytes(bytes, Access::limbs(sum)); }
void deserialise(std::span<const std::byte> bytes, ProductAccumulator& sum) { from_bytes(bytes, Access::limbs(sum)); }

}  // namespace lockstep::reduce
