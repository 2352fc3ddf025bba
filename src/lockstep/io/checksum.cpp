#include "lockstep/io/checksum.hpp"

#include <array>
#include <cstddef>

namespace lockstep::io {
namespace {

constexpr std::size_t kStride = 8;

/// kTables[n][b] is the remainder of the byte b followed by n zero bytes.
constexpr auto kTables = [] {
  constexpr std::uint32_t kPolynomial = 0xedb88320;
  std::array<std::array<std::uint32_t, 256>, kStride> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1) ^ ((remainder & 1) * kPolynomial);
      table[byte] = remainder;
    }
  }
  return tables;
}();

}  // namespace

std::uint32_t crc32(std::string_view bytes, std::uint32_t before) {
  std::uint32_t remainder = ~before;
  for (; bytes.size() >= kStride; bytes.remove_prefix(kStride)) {
    const std::uint64_t carried = remainder;
    remainder = 0;
    for (std::size_t at = 0; at < kStride; ++at) {
      remainder ^= kTables[kStride - 1 - at][static_cast<std::uint8_t>(bytes[at] ^ (carried >> (8 * at)))];
    }
  }
  for (const char byte : bytes) remainder = (remainder >> 8) ^ kTables[0][static_cast<std::uint8_t>(byte ^ remainder)];
  return ~remainder;
}

}  // namespace lockstep::io
