#include "lockstep/io/formats/gsd_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "lockstep/io/bytes.hpp"
#include "lockstep/io/paths.hpp"
#include "lockstep/numerics/digest.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

constexpr std::uint64_t kGsdHeaderSize = 256;
constexpr std::uint64_t kGsdEntrySize = 32;
constexpr std::uint64_t kGsdNameSize = 64;
constexpr std::uint64_t kGsdSchemaOffset = 48 + kGsdNameSize;

constexpr std::uint32_t gsd_version(std::uint32_t major, std::uint32_t minor) { return major << 16 | minor; }

std::string padded_with_zeros(std::string text, std::uint64_t size) {
  text.resize(size);
  return text;
}

std::uint64_t digest_of_chunk(const GsdChunk& chunk) {
  Digest digest;
  digest.add(chunk.rows);
  for (std::size_t at = 0; at < chunk.bytes.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, chunk.bytes.data() + at, std::min(sizeof word, chunk.bytes.size() - at));
    digest.add(word);
  }
  return digest.value;
}

template <class Number>
double number_in(const std::string& bytes, std::uint64_t index) {
  Number number{};
  std::memcpy(&number, bytes.data() + index * sizeof number, sizeof number);
  return static_cast<double>(number);
}

struct GsdNumber {
  std::size_t size;
  double (*read)(const std::string&, std::uint64_t);
};

template <class... Numbers>
constexpr std::array<GsdNumber, sizeof...(Numbers)> kGsdNumbersOf{GsdNumber{sizeof(Numbers), number_in<Numbers>}...};

const GsdNumber& number_of(GsdType type) {
  return kGsdNumbersOf<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::int8_t, std::int16_t,
                       std::int32_t, std::int64_t, float, double, std::uint8_t>[static_cast<std::size_t>(type) - 1];
}

/// Version 1 gives each name 64 bytes, and version 2 ends each with one zero.
std::vector<std::string> names_in_list(std::string_view list, bool are_packed) {
  constexpr std::size_t kMostNames = 1 << 16;
  std::vector<std::string> names;
  while (!list.empty() && list[0] != '\0' && names.size() < kMostNames) {
    const std::string_view name = list.substr(0, list.substr(0, are_packed ? list.size() : kGsdNameSize).find('\0'));
    names.emplace_back(name.substr(0, are_packed ? name.size() : kGsdNameSize));
    list.remove_prefix(std::min(list.size(), are_packed ? name.size() + 1 : kGsdNameSize));
  }
  return names;
}

}  // namespace

double GsdChunk::at(std::uint64_t index) const { return number_of(type).read(bytes, index); }

void GsdWriter::append(OutputFile& file, std::string_view bytes) {
  file.write(bytes);
  size_ += bytes.size();
}

void GsdWriter::begin(OutputFile& file, const std::vector<GsdChunk>& chunks) {
  constexpr std::uint64_t kFirstEntries = 128;
  std::string names;
  for (const GsdChunk& chunk : chunks) names += chunk.name + '\0';
  const std::uint64_t name_blocks = names.size() / kGsdNameSize + 1;
  index_location_ = kGsdHeaderSize + name_blocks * kGsdNameSize;
  index_room_ = kFirstEntries * kGsdEntrySize;
  ByteWriter header;
  header.bytes = kGsdMagic;
  header(index_location_, kFirstEntries, kGsdHeaderSize, name_blocks, gsd_version(1, 4), gsd_version(2, 0));
  append(file,
         padded_with_zeros(padded_with_zeros(header.bytes + "lockstep", kGsdSchemaOffset) + "hoomd", kGsdHeaderSize));
  append(file, padded_with_zeros(names, name_blocks * kGsdNameSize + index_room_));
  file.will_rewrite(kGsdMagic.size(), 2 * sizeof(std::uint64_t));
  file.will_rewrite(index_location_, index_room_);
}

void GsdWriter::move_index(OutputFile& file) {
  file.will_rewrite(index_location_, 0);
  index_location_ = size_;
  index_room_ = 2 * index_.size();
  append(file, padded_with_zeros(index_, index_room_));
  file.will_rewrite(index_location_, index_room_);
  ByteWriter place;
  place(index_location_, index_room_ / kGsdEntrySize);
  file.rewrite(kGsdMagic.size(), place.bytes);
}

void GsdWriter::write_frame(OutputFile& file, const std::vector<GsdChunk>& chunks) {
  if (frames_ == 0) begin(file, chunks);
  ByteWriter entries;
  for (std::size_t id = 0; id < chunks.size(); ++id) {
    const GsdChunk& chunk = chunks[id];
    const std::uint64_t digest = digest_of_chunk(chunk);
    if (frames_ == 0) first_digests_.push_back(digest);
    if (frames_ > 0 && id > 0 && digest == first_digests_.at(id)) continue;
    entries(frames_, chunk.rows, size_, chunk.columns, static_cast<std::uint16_t>(id),
            static_cast<std::uint8_t>(chunk.type), std::uint8_t{0});
    append(file, chunk.bytes);
  }
  ++frames_;
  index_ += entries.bytes;
  if (index_.size() > index_room_) return move_index(file);
  file.rewrite(index_location_ + index_.size() - entries.bytes.size(), entries.bytes);
}

std::string GsdReader::read_block(std::uint64_t location, std::uint64_t count, std::uint64_t size_of_each) const {
  if (location > size_ || count > (size_ - location) / size_of_each) {
    throw Error(fmt::format("it ends after {} bytes, before what its index lists; is it cut short?", size_));
  }
  return read_bytes(path_, location, count * size_of_each);
}

GsdReader::GsdReader(std::string path) : path_(std::move(path)) {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) throw Error(error.message());
  if (size_ < kGsdMagic.size() || read_block(0, 1, kGsdMagic.size()) != kGsdMagic) throw Error("it is not a GSD file");
  const std::string header = read_block(0, 1, kGsdHeaderSize);
  std::array<std::uint64_t, 2> index_block{};
  std::array<std::uint64_t, 2> name_block{};
  std::uint32_t schema_version = 0;
  std::uint32_t version = 0;
  ByteReader(std::string_view(header).substr(kGsdMagic.size()))(index_block, name_block, schema_version, version);
  if (version >= gsd_version(3, 0) || schema_version >= gsd_version(3, 0)) {
    throw Error("it is in a version of GSD above 2, which this release cannot read");
  }
  schema_ = header.substr(kGsdSchemaOffset, kGsdNameSize);
  schema_.resize(std::min(schema_.size(), schema_.find('\0')));
  names_ = names_in_list(read_block(name_block[0], name_block[1], kGsdNameSize), version >= gsd_version(2, 0));

  const std::string index = read_block(index_block[0], index_block[1], kGsdEntrySize);
  ByteReader reader(index);
  for (std::uint64_t passed = 0; passed < index_block[1]; ++passed) {
    Entry entry;
    std::uint64_t frame = 0;
    std::uint16_t id = 0;
    std::array<std::uint8_t, 2> type_and_flags{};
    reader(frame, entry.rows, entry.location, entry.columns, id, type_and_flags);
    if (entry.location == 0) break;
    entry.type = static_cast<GsdType>(type_and_flags[0]);
    if (frame >= index_block[1] || id >= names_.size() || entry.columns == 0 || entry.type < GsdType::u8 ||
        entry.type > GsdType::text) {
      throw Error(fmt::format("entry {} of its index is damaged", passed));
    }
    frames_ = std::max(frames_, static_cast<std::int64_t>(frame) + 1);
    entries_[{frame, id}] = entry;
  }
}

std::vector<std::string> GsdReader::names_in(std::int64_t frame) const {
  std::vector<std::string> names;
  for (auto entry = entries_.lower_bound({frame, 0}); entry != entries_.lower_bound({frame + 1, 0}); ++entry) {
    names.push_back(names_[entry->first.second]);
  }
  return names;
}

std::optional<GsdChunk> GsdReader::read(std::int64_t frame, const std::string& name) const {
  const auto found = entries_.find({frame, std::ranges::find(names_, name) - names_.begin()});
  if (found == entries_.end()) return std::nullopt;
  const Entry& entry = found->second;
  return GsdChunk{name, entry.type, entry.rows, entry.columns,
                  read_block(entry.location, entry.rows, entry.columns * number_of(entry.type).size)};
}

}  // namespace lockstep::io
