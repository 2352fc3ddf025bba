#include "lockstep/io/section_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

#include "lockstep/io/bytes.hpp"
#include "lockstep/io/checksum.hpp"
#include "lockstep/io/paths.hpp"

namespace lockstep::io {
namespace {

constexpr std::string_view kMagic = "lockstep restart";
constexpr std::string_view kLammpsMagic = "LammpS RestartT";
constexpr std::size_t kHeaderSize = kMagic.size() + sizeof(std::uint32_t) + sizeof(std::uint64_t);
constexpr std::size_t kChecksumSize = sizeof(std::uint32_t);

/// Appends until there are `size` bytes or the file ends. Memory grows with what is there, not with what is asked.
void read_up_to(std::uint64_t size, std::FILE* file, const std::string& path, std::string& bytes) {
  constexpr std::uint64_t kChunk = std::uint64_t{1} << 20;
  while (bytes.size() < size && std::feof(file) == 0) {
    const std::size_t start = bytes.size();
    bytes.resize(start + std::min(kChunk, size - start));
    bytes.resize(start + std::fread(bytes.data() + start, 1, bytes.size() - start, file));
    if (std::ferror(file) != 0) {
      throw Error(fmt::format("cannot read `{}`: {}", path, std::generic_category().message(errno)));
    }
  }
}

/// The size that the header states for the whole file.
std::uint64_t check_header(std::string_view header, const std::string& path) {
  if (header.starts_with(kLammpsMagic)) {
    throw Error(
        fmt::format("`{0}` is a binary restart file of LAMMPS, which only LAMMPS reads; convert it with "
                    "`lmp -restart2data {0} out.data`, and use `read_data out.data`",
                    path));
  }
  if (!header.starts_with(kMagic.substr(0, header.size()))) {
    throw Error(fmt::format("`{}` is not a restart file of lockstep; `read_data` and `read_dump` read text", path));
  }
  if (header.size() < kHeaderSize) throw Error(fmt::format("`{}` is torn: it has only {} bytes", path, header.size()));
  std::uint32_t version = 0;
  std::uint64_t size = 0;
  ByteReader(header.substr(kMagic.size()))(version, size);
  if (version > kRestartFormatVersion) {
    throw Error(fmt::format("`{}` has format version {}, and this release reads up to {}; use a newer lockstep", path,
                            version, kRestartFormatVersion));
  }
  return size;
}

}  // namespace

void write_sections(const std::string& path, const Sections& sections) {
  constexpr std::size_t kCountSize = sizeof(std::uint64_t);
  std::uint64_t size = kHeaderSize + kCountSize + kChecksumSize;
  for (const auto& [name, bytes] : sections) size += 2 * kCountSize + name.size() + bytes.size();
  ByteWriter file;
  file.bytes.reserve(size);
  file.bytes = kMagic;
  file(kRestartFormatVersion, size);
  file.list(sections);
  file(crc32(file.bytes));
  replace_file(path, file.bytes);
}

Sections read_sections(const std::string& path) {
  const std::unique_ptr<std::FILE, FileCloser> file(std::fopen(path.c_str(), "rb"));
  if (!file) throw Error(fmt::format("cannot read `{}`: {}", path, std::generic_category().message(errno)));
  std::string bytes;
  read_up_to(kHeaderSize, file.get(), path, bytes);
  const std::uint64_t size = check_header(bytes, path);
  read_up_to(size, file.get(), path, bytes);
  if (bytes.size() < size) {
    throw Error(fmt::format("`{}` is torn: it has {} of its {} bytes; use an earlier one", path, bytes.size(), size));
  }
  const std::string_view checked = std::string_view(bytes).substr(0, bytes.size() - kChecksumSize);
  std::uint32_t checksum = 0;
  ByteReader(std::string_view(bytes).substr(checked.size()))(checksum);
  if (size < kHeaderSize + kChecksumSize || checksum != crc32(checked) || std::fgetc(file.get()) != EOF) {
    throw Error(fmt::format("`{}` has been altered: its checksum does not match; use an earlier one", path));
  }
  try {
    Sections sections;
    ByteReader reader(checked.substr(kHeaderSize));
    reader.list(sections);
    reader.finish();
    return sections;
  } catch (const Error& error) {
    throw Error(fmt::format("the list of sections of `{}` is faulty: {}", path, error.what()));
  }
}

}  // namespace lockstep::io
