#include "lockstep/io/formats/dcd.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "lockstep/io/bytes.hpp"
#include "lockstep/model/box_shape.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

/// Of the counts of frames and steps, after the first record's length and `CORD`.
constexpr std::uint64_t kDcdCountsOffset = 8;
constexpr std::int64_t kLargestDcdNumber = std::numeric_limits<std::int32_t>::max();

/// As Fortran writes it, between two copies of its length.
void write_record(OutputFile& file, std::string_view bytes) {
  ByteWriter length;
  length(static_cast<std::int32_t>(bytes.size()));
  file.write(length.bytes);
  file.write(bytes);
  file.write(length.bytes);
}

std::string dcd_numbers(std::initializer_list<std::int64_t> numbers) {
  ByteWriter writer;
  for (const std::int64_t number : numbers) {
    writer(static_cast<std::int32_t>(std::clamp(number, -kLargestDcdNumber, kLargestDcdNumber)));
  }
  return writer.bytes;
}

void write_dcd_header(OutputFile& file, const std::string& counts, double timestep, std::int64_t atoms) {
  constexpr std::int32_t kHasUnitCell = 1;
  constexpr std::int32_t kCharmmVersion = 24;
  ByteWriter control;
  control.bytes = "CORD" + counts;
  control(std::array<std::int32_t, 5>{}, static_cast<float>(timestep), kHasUnitCell, std::array<std::int32_t, 8>{},
          kCharmmVersion);
  write_record(file, control.bytes);
  write_record(file, dcd_numbers({2}) + fmt::format("{:80}{:80}", "REMARKS Written by lockstep", "REMARKS"));
  write_record(file, dcd_numbers({atoms}));
  file.will_rewrite(kDcdCountsOffset, counts.size());
}

/// The lengths of the edges and the cosines between them.
std::string unit_cell(const Box& box) {
  const auto dot = [&](int first, int second) {
    const Vec3<double> a = edge_of(box, first);
    const Vec3<double> b = edge_of(box, second);
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  };
  const auto length = [&](int axis) { return std::sqrt(dot(axis, axis)); };
  const auto cosine = [&](int first, int second) { return dot(first, second) / (length(first) * length(second)); };
  ByteWriter cell;
  cell(length(0), cosine(0, 1), length(1), cosine(0, 2), cosine(1, 2), length(2));
  return cell.bytes;
}

}  // namespace

void DcdWriter::write_frame(OutputFile& file, const FrameHeading& heading, std::int64_t interval,
                            std::span<const double> positions) {
  const std::size_t atoms = positions.size() / 3;
  if (frames_ == 0) {
    if (atoms > kLargestDcdNumber / sizeof(float)) throw Error(fmt::format("a DCD file cannot hold {} atoms", atoms));
    atoms_ = atoms;
    first_step_ = heading.step;
    interval_ = interval;
    write_dcd_header(file, dcd_numbers({0, first_step_, interval_, 0}), heading.timestep,
                     static_cast<std::int64_t>(atoms));
  }
  if (atoms != atoms_) {
    throw Error(fmt::format("the DCD file `{}` began with {} atoms, and cannot hold the {} of step {}; use style gsd",
                            file.name(), atoms_, atoms, heading.step));
  }
  if (frames_ == 1 && heading.step > first_step_) interval_ = heading.step - first_step_;
  write_record(file, unit_cell(heading.box));
  std::vector<float> coordinates(atoms);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t atom = 0; atom < atoms; ++atom) coordinates[atom] = static_cast<float>(positions[3 * atom + axis]);
    write_record(file, {reinterpret_cast<const char*>(coordinates.data()), atoms * sizeof(float)});
  }
  file.rewrite(kDcdCountsOffset, dcd_numbers({++frames_, first_step_, interval_, heading.step}));
}

}  // namespace lockstep::io
