#pragma once

// The second line of a frame of extended XYZ.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/model/box.hpp"

namespace lockstep::io {

struct XyzColumns {
  std::string name;  ///< in lower case
  std::size_t first = 0;
  std::size_t count = 1;
};

struct XyzComment {
  /// Throws Error. Free text, as in plain XYZ, gives a comment with no box.
  explicit XyzComment(std::string_view line);

  std::vector<XyzColumns> properties{{"species", 0, 1}, {"pos", 1, 3}};
  bool states_properties = false;
  std::int64_t step = 0;
  std::string units;
  bool has_lattice = false;
  Box box;

  /// The axes of the box in the file's frame, if its first edge is not along x or its second not in the xy plane.
  std::optional<std::array<Vec3<double>, 3>> axes;

  /// A vector of the file, in the frame of the box.
  Vec3<double> turned(const Vec3<double>& vector) const;

 private:
  void read_properties(std::string_view text);
  void read_lattice(const std::vector<double>& edges, const std::vector<double>& origin);
};

}  // namespace lockstep::io
