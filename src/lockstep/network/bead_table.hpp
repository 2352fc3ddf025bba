#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/model/atoms.hpp"
#include "lockstep/model/box.hpp"
#include "lockstep/network/settings.hpp"

namespace lockstep::network {

/// The neighbour index that stands for none.
inline constexpr std::int32_t kNoTie = -1;

/// num_nn neighbour indices for each bead, row after row.
using Ties = std::vector<std::int32_t>;

/// An input file. Bead i is the atom with id i + 1.
struct BeadTable {
  Atoms beads;                     ///< wrapped into the box
  Ties ties;                       ///< empty if the file has no indices
  std::vector<std::size_t> lines;  ///< where each bead stands in the file
};

Box box_of(const Settings& settings);

/// Reads settings.input. Throws Error with the file, the line and the cause.
BeadTable read_bead_table(const Settings& settings);

/// Writes a file that reads back with the same bits.
void write_bead_table(const std::string& path, const Atoms& beads, const Ties& ties);

}  // namespace lockstep::network
