#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace lockstep::io {

class Compressor;
struct OpenFile;

/// A buffered file whose every failure is an Error that names it. A script's files come from FilePlaces::open.
class OutputFile {
 public:
  enum class Mode : std::uint8_t { replace, append };

  explicit OutputFile(const std::string& path, Mode mode = Mode::replace);
  explicit OutputFile(std::shared_ptr<OpenFile> file);
  static OutputFile standard_output();

  OutputFile(OutputFile&&) noexcept = default;
  OutputFile& operator=(OutputFile&&) noexcept = default;
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() = default;

  /// What is written from now on passes through it, unless it is null. Each flush() ends a member of the archive.
  void compress(std::shared_ptr<Compressor> compressor);

  void write(std::string_view text);
  void flush();

  /// Says that rewrite() may change these bytes, so that a checkpoint keeps them.
  void will_rewrite(std::uint64_t offset, std::uint64_t length);
  void rewrite(std::uint64_t offset, std::string_view bytes);

  /// From now on, drop_tail() takes back all that is written after this place. It does nothing to a pipe or a device.
  void begin_tail();
  void drop_tail();

  /// Returns once the bytes are on the disk.
  void sync();

  /// Call this to learn whether the last bytes arrived: the destructor closes silently.
  void close();

  const std::string& name() const;

  /// Whether it goes on from a checkpoint.
  bool is_resumed() const;

 private:
  void put(std::string_view bytes);

  std::shared_ptr<OpenFile> file_;
  std::shared_ptr<Compressor> compressor_;
};

}  // namespace lockstep::io
