#pragma once

#include <cstdint>
#include <string_view>

namespace lockstep::io {

/// The CRC-32 of zlib, gzip and PNG.
std::uint32_t crc32(std::string_view bytes);

}  // namespace lockstep::io
