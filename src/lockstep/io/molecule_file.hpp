#pragma once

#include <array>
#include <string>

#include "lockstep/model/molecule.hpp"

namespace lockstep::io {

struct MoleculeOptions {
  std::array<int, 5> type_offsets{};  ///< of atoms, bonds, angles, dihedrals and impropers
  double scale = 1;
};

/// Throws an Error that names the file, the line and the cause.
Molecule read_molecule(const std::string& path, const MoleculeOptions& options);

}  // namespace lockstep::io
