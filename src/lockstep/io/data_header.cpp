#include "lockstep/io/data_header.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "lockstep/model/limits.hpp"

namespace lockstep::io {
namespace {

using namespace std::string_view_literals;

constexpr std::array kBoundsKeywords{"xlo xhi"sv, "ylo yhi"sv, "zlo zhi"sv};
constexpr std::array kGeneralBoxKeywords{"avec"sv, "bvec"sv, "cvec"sv, "abc origin"sv};

/// Counts of things that the engine lacks. Other programs write them as 0.
constexpr std::array kAbsentCounts{"ellipsoids"sv, "lines"sv, "triangles"sv, "bodies"sv};

std::int64_t any_count(const DataLines& lines, std::string_view what) {
  return to_integer(lines.words()[0], fmt::format("the number of {}", what), 0,
                    std::numeric_limits<std::int64_t>::max());
}

std::int64_t row_count(const DataLines& lines, std::string_view what) {
  constexpr std::uintmax_t kShortestRow = 8;
  const std::int64_t count = any_count(lines, what);
  const auto bytes = lines.reader().size_in_bytes();
  if (bytes && static_cast<std::uintmax_t>(count) > *bytes / kShortestRow) {
    throw Error(fmt::format("a file of {} bytes cannot hold {} {}; is it cut short?", *bytes, count, what));
  }
  return count;
}

void read_count(const DataLines& lines, const DataReading& how, DataHeader& header) {
  const std::string keyword = lines.words_from(1);
  const auto types = [&](int most) { return lines.whole(0, "the number of " + keyword, 0, most); };
  for (const LinkKind kind : kLinkKinds) {
    if (keyword == fmt::format("{}s", name_of(kind))) {
      header.links[static_cast<int>(kind)] = row_count(lines, keyword);
    } else if (keyword == fmt::format("{} types", name_of(kind))) {
      header.types.of(kind) = types(kMostBondTypes - how.extra_types.of(kind));
    } else {
      continue;
    }
    if (header.links_of(kind) > 0 || header.types.of(kind) > 0) require_links(how.atom_style, kind);
    return;
  }
  if (keyword == "atoms") {
    header.atoms = row_count(lines, keyword);
    require_room_for_atoms(static_cast<double>(header.atoms));
  } else if (keyword == "atom types") {
    header.types.atom = types(kMostAtomTypes - how.extra_types.atom);
  } else if (std::ranges::find(kAbsentCounts, keyword) != kAbsentCounts.end()) {
    if (any_count(lines, keyword) > 0) throw Error(fmt::format("{} are not supported; the count must be 0", keyword));
  } else if (keyword.starts_with("extra ") && keyword.ends_with(" per atom")) {
    any_count(lines, keyword);
  } else {
    throw Error("this is no header line; one reads like `100 atoms`, `2 atom types` or `0 10 xlo xhi`");
  }
}

void read_line(const DataLines& lines, const DataReading& how, DataHeader& header) {
  for (int axis = 0; axis < 3; ++axis) {
    if (lines.words_from(2) != kBoundsKeywords[axis]) continue;
    header.lo[axis] = lines.real(0, "the lower bound");
    header.hi[axis] = lines.real(1, "the upper bound");
    const double length = header.hi[axis] - header.lo[axis];
    if (!(length > 0) || !std::isfinite(length)) throw Error("the upper bound must be above the lower");
    return;
  }
  if (lines.words_from(3) == "xy xz yz") {
    header.tilt = {lines.real(0, "a tilt"), lines.real(1, "a tilt"), lines.real(2, "a tilt")};
    return;
  }
  if (std::ranges::count(kGeneralBoxKeywords, lines.words_from(3)) > 0) {
    throw Error("general triclinic boxes are not supported; give `xlo xhi`, `ylo yhi`, `zlo zhi` and `xy xz yz`");
  }
  read_count(lines, how, header);
}

}  // namespace

DataHeader read_data_header(DataLines& lines, const DataReading& how) {
  DataHeader header;
  for (lines.advance(); lines.at_numbers(); lines.advance()) read_line(lines, how, header);
  if (how.adds) return header;
  if (header.types.atom + how.extra_types.atom == 0) {
    throw Error("the header ends here with no `N atom types` line; the first line is a title, and only a title");
  }
  for (const LinkKind kind : kLinkKinds) {
    if (header.links_of(kind) > 0 && header.types.of(kind) == 0)
      throw Error(fmt::format("the header has {0}s but no `N {0} types` line", name_of(kind)));
  }
  return header;
}

}  // namespace lockstep::io
