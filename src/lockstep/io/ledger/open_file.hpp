#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "lockstep/io/text.hpp"

namespace lockstep::io {

/// What an OutputFile shares with the ledger.
struct OpenFile {
  /// `mode` is that of fopen. Throws Error if it fails.
  static std::shared_ptr<OpenFile> at(const std::string& path, const char* mode);

  /// Throws an Error with the cause that errno holds.
  [[noreturn]] void fail() const;

  bool is_regular() const;

  std::string name;
  std::unique_ptr<std::FILE, FileCloser> stream;
  std::map<std::uint64_t, std::uint64_t> rewritten;  ///< lengths by offset
  std::optional<std::uint64_t> tail;
  bool is_resumed = false;
  bool is_muted = false;  ///< while a resumed session writes again what the file holds already
};

}  // namespace lockstep::io
