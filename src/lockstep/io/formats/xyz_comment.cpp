#include "lockstep/io/formats/xyz_comment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

/// Takes a word, or what stands in quotes or brackets.
std::string take_xyz_token(std::string_view& rest) {
  std::string token;
  char quote = 0;
  for (int depth = 0; !rest.empty(); rest.remove_prefix(1)) {
    const char letter = rest[0];
    if (letter == '\\' && rest.size() > 1) {
      rest.remove_prefix(1);
      token += rest[0];
    } else if (quote != 0 ? letter == quote : letter == '"' || (letter == '\'' && token.empty())) {
      quote = quote != 0 ? '\0' : letter;
    } else if (quote == 0 && depth <= 0 && (is_blank(letter) || letter == '=')) {
      break;
    } else {
      if (quote == 0 && (letter == '[' || letter == '{')) ++depth;
      if (quote == 0 && (letter == ']' || letter == '}')) --depth;
      token += letter;
    }
  }
  rest = trimmed(rest);
  return token;
}

std::map<std::string, std::string> keys_and_values(std::string_view line) {
  std::map<std::string, std::string> values;
  for (std::string_view rest = trimmed(line); !rest.empty();) {
    const std::string key = in_lower_case(take_xyz_token(rest));
    if (!rest.starts_with('=')) continue;
    rest = trimmed(rest.substr(1));
    values[key] = take_xyz_token(rest);
  }
  return values;
}

std::vector<std::string> items_of(std::string list, std::size_t count, std::string_view key) {
  std::ranges::replace_if(
      list, [](char letter) { return std::string_view("[]{},").find(letter) != std::string::npos; }, ' ');
  std::vector<std::string_view> words;
  split_words(list, words);
  if (words.size() != count) throw Error(fmt::format("{} must have {} values, not {}", key, count, words.size()));
  return {words.begin(), words.end()};
}

std::vector<double> reals_of(const std::string& list, std::size_t count, std::string_view key) {
  std::vector<double> numbers;
  for (const std::string& word : items_of(list, count, key))
    numbers.push_back(to_real(word, fmt::format("a value of {}", key)));
  return numbers;
}

bool truth_of(const std::string& word) {
  const std::string lower = in_lower_case(word);
  if (lower == "t" || lower == "true" || lower == "1") return true;
  if (lower == "f" || lower == "false" || lower == "0") return false;
  throw Error(fmt::format("a value of pbc must be T or F, not `{}`", excerpt(word)));
}

double inner_product_of(const Vec3<double>& a, const Vec3<double>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vec3<double> unit_normal_to(const Vec3<double>& a, const Vec3<double>& b) {
  const Vec3<double> normal{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  const double length = std::sqrt(inner_product_of(normal, normal));
  if (!std::isnormal(length)) throw Error("the first two edges of the Lattice must span a plane");
  return {normal[0] / length, normal[1] / length, normal[2] / length};
}

}  // namespace

XyzComment::XyzComment(std::string_view line) {
  std::map<std::string, std::string> values = keys_and_values(line);
  if (values.contains("properties")) read_properties(values["properties"]);
  if (values.contains("timestep")) step = std::max<std::int64_t>(parse_integer(values["timestep"]).value_or(0), 0);
  if (values["dimension"] == "2") box.dimension = 2;
  units = values["units"];
  has_lattice = values.contains("lattice");
  values.try_emplace("pbc", has_lattice ? "T T T" : "F F F");
  values.try_emplace("origin", "0 0 0");
  values.try_emplace("lattice", "0 0 0 0 0 0 0 0 0");
  const std::vector<std::string> flags = items_of(values["pbc"], 3, "pbc");
  for (int axis = 0; axis < 3; ++axis) {
    if (!truth_of(flags[axis])) box.faces[axis] = {Face::fixed, Face::fixed};
  }
  read_lattice(reals_of(values["lattice"], 9, "Lattice"), reals_of(values["origin"], 3, "Origin"));
}

void XyzComment::read_properties(std::string_view text) {
  constexpr std::int64_t kMostColumns = 100'000;
  std::string list(text);
  std::ranges::replace(list, ':', ' ');
  std::vector<std::string_view> words;
  split_words(list, words);
  if (words.empty() || words.size() % 3 != 0) throw Error("Properties must read like species:S:1:pos:R:3");
  states_properties = true;
  properties.clear();
  std::size_t first = 0;
  for (std::size_t at = 0; at < words.size(); at += 3) {
    const auto count = static_cast<std::size_t>(to_integer(words[at + 2], "the width of a property", 1, kMostColumns));
    properties.push_back({in_lower_case(words[at]), first, count});
    first += count;
  }
}

void XyzComment::read_lattice(const std::vector<double>& edges, const std::vector<double>& origin) {
  Vec3<double> a{edges[0], edges[1], edges[2]};
  Vec3<double> b{edges[3], edges[4], edges[5]};
  Vec3<double> c{edges[6], edges[7], edges[8]};
  if (a[1] != 0 || a[2] != 0 || b[2] != 0 || a[0] < 0 || b[1] < 0) {
    const Vec3<double> z = unit_normal_to(a, b);
    const Vec3<double> y = unit_normal_to(z, a);
    axes = {unit_normal_to(y, z), y, z};
  }
  a = turned(a);
  b = turned(b);
  c = turned(c);
  if (c[2] < 0) throw Error("the Lattice is left-handed; exchange two of its edges");
  box.lo = turned({origin[0], origin[1], origin[2]});
  box.tilt = {b[0], c[0], c[1]};
  const Vec3<double> lengths{a[0], b[1], c[2]};
  for (int axis = 0; axis < 3; ++axis) {
    if (lengths[axis] == 0 && box.is_periodic(axis) && axis < box.dimension) {
      throw Error(fmt::format("pbc makes {} periodic, but no Lattice gives it a length", "xyz"[axis]));
    }
    box.hi[axis] = box.lo[axis] + (lengths[axis] > 0 ? lengths[axis] : 1);
  }
}

Vec3<double> XyzComment::turned(const Vec3<double>& vector) const {
  if (!axes) return vector;
  return {inner_product_of((*axes)[0], vector), inner_product_of((*axes)[1], vector),
          inner_product_of((*axes)[2], vector)};
}

}  // namespace lockstep::io
