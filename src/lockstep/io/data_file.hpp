#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/model/system.hpp"

namespace lockstep::io {

/// Which columns an atom has: `bond` adds the molecule, and allows bonds.
enum class AtomStyle : std::uint8_t { atomic, bond };

struct DataReading {
  AtomStyle atom_style = AtomStyle::atomic;
  int extra_atom_types = 0;
  int extra_bond_types = 0;
  bool pair_coefficients = true;  ///< false skips the section
  bool bond_coefficients = true;
};

/// Reads a LAMMPS data file into a system that has its dimension and its styles, and no atoms.
/// An Error names the file and line, as do the warnings that it returns.
std::vector<std::string> read_data(const std::string& path, const DataReading& how, System& system);

struct DataWriting {
  AtomStyle atom_style = AtomStyle::atomic;
  std::int64_t step = 0;
  bool coefficients = true;
  bool every_pair = false;  ///< PairIJ Coeffs with cutoffs, in place of Pair Coeffs for like pairs
};

/// Writes numbers that read back as the same bits. A section of masses or coefficients is left out until all are set.
void write_data(const std::string& path, const DataWriting& how, const System& system);

}  // namespace lockstep::io
