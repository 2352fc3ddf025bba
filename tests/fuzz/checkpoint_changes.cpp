#include "checkpoint_changes.hpp"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <vector>

#include "lockstep/io/bytes.hpp"
#include "lockstep/io/checksum.hpp"
#include "lockstep/script/checkpoint/archive.hpp"

namespace lockstep::fuzz {
namespace {

using script::Field;

constexpr std::size_t kSizeAt = 20;
constexpr std::size_t kSectionsAt = kSizeAt + sizeof(std::uint64_t);
constexpr std::size_t kChecksumSize = sizeof(std::uint32_t);

void gather(Field& field, std::vector<Field*>& all) {
  all.push_back(&field);
  for (Field& inner : field.fields) gather(inner, all);
}

void change(Field& field, std::minstd_rand& random) {
  constexpr std::int64_t kIntegers[] = {0, 1, -1, 2, 7, 1000, INT32_MAX, INT32_MIN, 1LL << 53, INT64_MAX, INT64_MIN};
  constexpr double kReals[] = {0, 1, -1, 0.5, 1e9, 1e-300, 1e300, -1e300, HUGE_VAL, NAN};
  const auto overwrite = [&](const auto& choices) {
    std::memcpy(&field.bytes[random() % field.number_count() * sizeof(double)], &choices[random() % std::size(choices)],
                sizeof(double));
  };
  if (!field.fields.empty()) {
    const auto place = field.fields.begin() + static_cast<int>(random() % field.fields.size());
    random() % 2 == 0 ? field.fields.erase(place) : field.fields.insert(place, Field(*place));
  } else if (field.number_count() == 0 || field.kind == Field::Kind::text || random() % 4 == 0) {
    field.bytes.resize(random() % (field.number_count() + 3) * sizeof(double));
  } else {
    field.kind == Field::Kind::integers ? overwrite(kIntegers) : overwrite(kReals);
  }
}

}  // namespace

std::string mended(std::string bytes) {
  const std::uint64_t size = bytes.size();
  if (size < kSectionsAt + kChecksumSize) return bytes;
  std::memcpy(&bytes[kSizeAt], &size, sizeof size);
  const std::uint32_t checksum = io::crc32(std::string_view(bytes).substr(0, size - kChecksumSize));
  std::memcpy(&bytes[size - kChecksumSize], &checksum, kChecksumSize);
  return bytes;
}

void change_a_field(std::string& bytes, std::minstd_rand& random) {
  if (bytes.size() < kSectionsAt) throw Error("it is too short");
  std::map<std::string, std::string> sections;
  io::ByteReader(std::string_view(bytes).substr(kSectionsAt)).list(sections);
  constexpr const char* kRecords[] = {"checkpoint", "definitions", "engine",    "producers", "producers",
                                      "run",        "script",      "variables", "workspace", "workspace"};
  std::string& section = sections[kRecords[random() % std::size(kRecords)]];
  Field record = script::decode(section);
  std::vector<Field*> all;
  gather(record, all);
  change(*all[random() % all.size()], random);
  section = script::encode(record);

  io::ByteWriter writer;
  writer.bytes = bytes.substr(0, kSectionsAt);
  writer.list(sections);
  bytes = writer.bytes + std::string(kChecksumSize, '\0');
}

}  // namespace lockstep::fuzz
