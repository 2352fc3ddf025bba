#include "lockstep/script/checkpoint/archive.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/io/bytes.hpp"

namespace lockstep::script {
namespace {

constexpr int kDeepestField = 32;

bool holds_fields(Field::Kind kind) { return kind == Field::Kind::record || kind == Field::Kind::list; }

void put_field(io::ByteWriter& writer, const Field& field) {
  writer(field.name, static_cast<std::uint8_t>(field.kind));
  if (!holds_fields(field.kind)) return writer(field.bytes);
  writer.list(field.fields, put_field);
}

void get_field(io::ByteReader& reader, Field& field, int depth) {
  if (depth > kDeepestField) throw Error("its fields are nested too deeply");
  std::uint8_t letter = 0;
  reader(field.name, letter);
  field.kind = static_cast<Field::Kind>(letter);
  if (holds_fields(field.kind))
    return reader.list(field.fields, [&](io::ByteReader& inner, Field& one) { get_field(inner, one, depth + 1); });
  reader(field.bytes);
  if (field.kind == Field::Kind::text) return;
  if (field.kind != Field::Kind::integers && field.kind != Field::Kind::reals)
    throw Error("it has a field of an unknown kind");
  if (field.bytes.size() % sizeof(double) != 0) throw Error("it has a part of a number");
}

}  // namespace

const Field* Field::find(std::string_view field_name) const {
  const auto found = std::ranges::find(fields, field_name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

std::string encode(const Field& field) {
  io::ByteWriter writer;
  put_field(writer, field);
  return std::move(writer.bytes);
}

Field decode(std::string_view bytes) {
  io::ByteReader reader(bytes);
  Field field;
  get_field(reader, field, 0);
  reader.finish();
  return field;
}

void Archive::require(bool holds, std::string_view name) const {
  if (!holds && is_loading()) fail(fmt::format("has a faulty `{}`", name));
}

std::optional<Archive> Archive::enter(std::string_view name) {
  if (!is_loading()) return Archive(&target_->fields.emplace_back(Field{std::string(name)}), nullptr, {});
  const Field* const found = source_->find(name);
  if (found == nullptr) return std::nullopt;
  return Archive(nullptr, found, fmt::format("{}/{}", path_, name));
}

Archive Archive::item(std::size_t index) {
  if (!is_loading()) return {&target_->fields.emplace_back(), nullptr, {}};
  Archive one(nullptr, &source_->fields[index], path_);
  one.keeps_shape_ = keeps_shape_;
  return one;
}

void Archive::expect(Field::Kind kind) {
  if (!is_loading()) {
    target_->kind = kind;
  } else if (source_->kind != kind) {
    fail("is of the wrong kind");
  }
}

void Archive::transfer_text(std::string& text) {
  expect(Field::Kind::text);
  if (is_loading()) {
    text = source_->bytes;
  } else {
    target_->bytes = text;
  }
}

std::size_t Archive::choose(std::string_view name, std::size_t index, std::span<const std::string_view> names) {
  std::string word(names[index]);
  (*this)(name, word);
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) fail(fmt::format("names `{}`, which this release does not know", io::excerpt(word)));
  return static_cast<std::size_t>(found - names.begin());
}

void Archive::fail(std::string_view fault) const { throw Error(fmt::format("the saved state `{}` {}", path_, fault)); }

}  // namespace lockstep::script
