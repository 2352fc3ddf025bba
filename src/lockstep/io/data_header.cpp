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

/// Counts of things that the engine lacks. Other programs write them as 0.
constexpr std::array kAbsentCounts{"dihedrals"sv, "impropers"sv, "ellipsoids"sv, "lines"sv, "triangles"sv, "bodies"sv};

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
  if (keyword == "atoms") {
    header.atoms = row_count(lines, keyword);
    require_room_for_atoms(static_cast<double>(header.atoms));
  } else if (keyword == "bonds" || keyword == "angles") {
    (keyword == "bonds" ? header.bonds : header.angles) = row_count(lines, keyword);
  } else if (keyword == "atom types") {
    header.types.atom = types(kMostAtomTypes - how.extra_types.atom);
  } else if (keyword == "bond types") {
    header.types.bond = types(kMostBondTypes - how.extra_types.bond);
  } else if (keyword == "angle types") {
    header.types.angle = types(kMostBondTypes - how.extra_types.angle);
  } else if (keyword == "dihedral types" || keyword == "improper types") {
    (keyword[0] == 'd' ? header.dihedral_types : header.improper_types) = types(kMostBondTypes);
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
    for (int i = 0; i < 3; ++i) {
      if (lines.real(i, "a tilt") != 0) throw Error("triclinic boxes are not supported; the tilts must be 0");
    }
    return;
  }
  read_count(lines, how, header);
  if (header.bonds > 0 || header.types.bond > 0) require_molecules(how.atom_style);
  if (header.angles > 0 || header.types.angle > 0) require_angles(how.atom_style);
}

}  // namespace

DataHeader read_data_header(DataLines& lines, const DataReading& how) {
  DataHeader header;
  for (lines.advance(); lines.at_numbers(); lines.advance()) read_line(lines, how, header);
  if (how.adds) return header;
  if (header.types.atom + how.extra_types.atom == 0) {
    throw Error("the header ends here with no `N atom types` line; the first line is a title, and only a title");
  }
  if (header.bonds > 0 && header.types.bond == 0) throw Error("the header has bonds but no `N bond types` line");
  if (header.angles > 0 && header.types.angle == 0) throw Error("the header has angles but no `N angle types` line");
  return header;
}

}  // namespace lockstep::io
