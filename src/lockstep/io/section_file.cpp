#include "lockstep/io/section_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <exception>
#include <memory>
#include <system_error>
#include <utility>

#include "lockstep/io/bytes.hpp"
#include "lockstep/io/checksum.hpp"
#include "lockstep/io/paths.hpp"

namespace lockstep::io {
namespace {

constexpr std::string_view kMagic = "lockstep restart";
constexpr std::string_view kLammpsMagic = "LammpS RestartT";
constexpr std::size_t kHeaderSize = kMagic.size() + sizeof(std::uint32_t) + sizeof(std::uint64_t);
constexpr std::size_t kChecksumSize = sizeof(std::uint32_t);

constexpr std::array<std::string_view, 7> kLongSections{"atoms",  "spheres",   "columns",  "bonds",
                                                        "angles", "dihedrals", "impropers"};

/// A file that is read once, from its start.
class SummedInput {
 public:
  explicit SummedInput(const std::string& path) : path_(path), file_(std::fopen(path.c_str(), "rb")) {
    if (!file_) fail();
  }

  /// Returns how many there were.
  std::size_t read(std::span<char> bytes) {
    const std::size_t found = std::fread(bytes.data(), 1, bytes.size(), file_.get());
    if (std::ferror(file_.get()) != 0) fail();
    checksum = crc32({bytes.data(), found}, checksum);
    count += found;
    return found;
  }

  /// Or to its end.
  void skip_to(std::uint64_t place) {
    std::array<char, 1 << 16> bytes{};
    while (count < place && read(std::span(bytes).first(std::min<std::uint64_t>(bytes.size(), place - count))) > 0) {
    }
  }

  // Of the bytes so far.
  std::uint64_t count = 0;
  std::uint32_t checksum = 0;

 private:
  [[noreturn]] void fail() const {
    throw Error(fmt::format("cannot read `{}`: {}", path_, std::generic_category().message(errno)));
  }

  const std::string& path_;
  std::unique_ptr<std::FILE, FileCloser> file_;
};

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

/// Memory grows with what is there, not with what the file claims.
Sections read_list(SummedInput& input, std::uint64_t size, Depot* depot) {
  ByteReader reader(size, [&](std::span<char> bytes) {
    if (input.read(bytes) < bytes.size()) throw Error("it ends early");
  });
  Sections sections;
  std::uint64_t count = 0;
  for (reader(count); count > 0; --count) {
    std::string name;
    std::string bytes;
    reader(name);
    auto stowed = LongList<char>::in(std::ranges::count(kLongSections, name) > 0 ? depot : nullptr);
    reader.pass_string(
        [&](std::string_view piece) { stowed.depot() != nullptr ? stowed.append(piece) : void(bytes += piece); });
    if (sections.emplace(name, std::move(bytes)).second && !stowed.empty()) sections.stowed[name] = std::move(stowed);
  }
  reader.finish();
  return sections;
}

void write_list(const Sections& sections, Replacement& file) {
  constexpr std::size_t kCountSize = sizeof(std::uint64_t);
  std::uint64_t size = kHeaderSize + kCountSize + kChecksumSize;
  for (const auto& [name, bytes] : sections) size += 2 * kCountSize + name.size() + bytes.size();
  for (const auto& [name, bytes] : sections.stowed) size += bytes.size();
  std::uint32_t checksum = 0;
  const auto write = [&](std::string_view bytes) {
    checksum = crc32(bytes, checksum);
    file.write(bytes);
  };
  const auto write_values = [&](const auto&... values) {
    ByteWriter writer;
    writer(values...);
    write(writer.bytes);
  };
  write(kMagic);
  write_values(kRestartFormatVersion, size, std::uint64_t{sections.size()});
  for (const auto& [name, bytes] : sections) {
    const auto stowed = sections.stowed.find(name);
    write_values(name, std::uint64_t{stowed != sections.stowed.end() ? stowed->second.size() : bytes.size()});
    write(bytes);
    if (stowed == sections.stowed.end()) continue;
    Tour tour = stowed->second.each();
    for (std::span<const char> batch; !(batch = tour.next_batch()).empty();) write({batch.data(), batch.size()});
  }
  write_values(checksum);
}

}  // namespace

void Sections::collect() {
  for (const auto& [name, bytes] : std::exchange(stowed, {})) at(name).assign(bytes.begin(), bytes.end());
}

void write_sections(const std::string& path, const Sections& sections) {
  Replacement file(path);
  write_list(sections, file);
  file.commit();
}

std::function<void()> job_of_writing(const std::string& path, Sections sections) {
  if (sections.stowed.empty())
    return [path, kept = std::make_shared<Sections>(std::move(sections))] { write_sections(path, *kept); };
  try {
    auto file = std::make_shared<Replacement>(path);
    write_list(sections, *file);
    return [file] { file->commit(); };
  } catch (const Error&) {
    return [fault = std::current_exception()] { std::rethrow_exception(fault); };
  }
}

Sections read_sections(const std::string& path, Depot* depot) {
  SummedInput input(path);
  std::array<char, kHeaderSize> header{};
  const std::uint64_t size = check_header({header.data(), input.read(header)}, path);
  const std::uint64_t summed = std::max<std::uint64_t>(size, kHeaderSize + kChecksumSize) - kChecksumSize;
  // A fault in the list counts only if the file is whole.
  Sections sections;
  std::string fault;
  try {
    sections = read_list(input, summed - kHeaderSize, depot);
  } catch (const Error& error) {
    fault = error.what();
  }
  input.skip_to(summed);
  ByteWriter expected;
  expected(input.checksum);
  std::array<char, kChecksumSize + 1> end{};
  const std::string_view found(end.data(), input.read(end));
  if (input.count < size) {
    throw Error(fmt::format("`{}` is torn: it has {} of its {} bytes; use an earlier one", path, input.count, size));
  }
  if (input.count > size || found != expected.bytes) {
    throw Error(fmt::format("`{}` has been altered: its checksum does not match; use an earlier one", path));
  }
  if (!fault.empty()) throw Error(fmt::format("the list of sections of `{}` is faulty: {}", path, fault));
  return sections;
}

}  // namespace lockstep::io
