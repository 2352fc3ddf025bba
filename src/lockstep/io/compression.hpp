#pragma once

// gzip and Zstandard archives.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "lockstep/io/output_file.hpp"

namespace lockstep::io {

/// Makes the members of an archive. What a call returns goes to the file, and is valid until the next call.
class Compressor {
 public:
  virtual ~Compressor() = default;
  virtual std::string_view add(std::string_view text) = 0;

  /// Gives nothing if nothing has been added since the last member.
  virtual std::string_view end_member() = 0;
};

struct Compression {
  enum class Kind : std::uint8_t { none, gzip, zstd };

  Kind kind = Kind::none;
  std::optional<int> level = {};
  bool with_checksum = true;  ///< gzip always has one

  /// By the ending `.gz` or `.zst`.
  static Compression for_name(std::string_view path);

  /// Throws Error unless the kind has such a level.
  void check() const;

  /// The file, with all that is written to it from now on compressed.
  OutputFile applied_to(OutputFile file) const;
};

/// Reads the members of an archive as one text.
class Decompressor {
 public:
  /// Null unless these first bytes of a file begin an archive.
  static std::shared_ptr<Decompressor> for_start(std::string_view bytes);
  virtual ~Decompressor() = default;

  /// Replaces `text` with the next piece, which is empty at the end. Throws Error, without the file's name, if the
  /// archive is damaged or cut short.
  void read(std::FILE* file, std::string& text);

 protected:
  /// Takes from `input`, and shortens `text` to what it has filled. Returns whether a member has ended.
  virtual bool unpack(std::string_view& input, std::string& text) = 0;

 private:
  std::string input_;
  std::size_t unread_ = 0;
  bool is_within_member_ = true;
};

}  // namespace lockstep::io
