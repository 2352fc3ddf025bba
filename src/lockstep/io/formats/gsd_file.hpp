#pragma once

// The file layer of GSD: frames of named arrays, behind an index.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/io/output_file.hpp"

namespace lockstep::io {

inline constexpr std::string_view kGsdMagic = "\xDF\x65\xDF\x65\xDF\x65\xDF\x65";

enum class GsdType : std::uint8_t { u8 = 1, u16, u32, u64, i8, i16, i32, i64, f32, f64, text };

struct GsdChunk {
  std::string name;
  GsdType type = GsdType::u8;
  std::uint64_t rows = 0;
  std::uint32_t columns = 1;
  std::string bytes;

  /// Counting row by row.
  double at(std::uint64_t index) const;
};

/// The frames of one file in HOOMD's schema, which can be read after each of them.
class GsdWriter {
 public:
  /// Each frame has the chunks of the first, in their order. Those that equal the first frame's are left out, since
  /// readers look there, but for the leading one.
  void write_frame(OutputFile& file, const std::vector<GsdChunk>& chunks);

  template <class Bytes>
  void store(Bytes& bytes) {
    bytes(frames_, size_, index_location_, index_room_, index_);
    bytes.list(first_digests_);
  }

 private:
  void begin(OutputFile& file, const std::vector<GsdChunk>& chunks);
  void append(OutputFile& file, std::string_view bytes);
  void move_index(OutputFile& file);

  std::uint64_t frames_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t index_location_ = 0;
  std::uint64_t index_room_ = 0;  ///< in bytes
  std::string index_;
  std::vector<std::uint64_t> first_digests_;
};

/// Reads versions 1 and 2. It checks every size against the file's before it takes memory. Errors lack the file's name.
class GsdReader {
 public:
  explicit GsdReader(std::string path);

  std::int64_t frames() const { return frames_; }
  const std::string& schema() const { return schema_; }

  std::vector<std::string> names_in(std::int64_t frame) const;
  std::optional<GsdChunk> read(std::int64_t frame, const std::string& name) const;

 private:
  struct Entry {
    std::uint64_t rows = 0;
    std::uint64_t location = 0;
    std::uint32_t columns = 0;
    GsdType type = GsdType::u8;
  };

  std::string read_block(std::uint64_t location, std::uint64_t count, std::uint64_t size_of_each) const;

  std::string path_;
  std::uint64_t size_ = 0;
  std::string schema_;
  std::int64_t frames_ = 0;
  std::vector<std::string> names_;
  std::map<std::pair<std::int64_t, std::size_t>, Entry> entries_;  ///< by frame and name
};

}  // namespace lockstep::io
