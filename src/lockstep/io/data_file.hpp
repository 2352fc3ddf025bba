#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/io/atom_style.hpp"
#include "lockstep/io/output_file.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep::io {

struct TypeCounts {
  int atom = 0;
  int bond = 0;
  int angle = 0;
  int dihedral = 0;
  int improper = 0;

  int& of(LinkKind kind) { return *std::array{&bond, &angle, &dihedral, &improper}[static_cast<int>(kind)]; }
  int of(LinkKind kind) const { return std::array{bond, angle, dihedral, improper}[static_cast<int>(kind)]; }
  bool operator==(const TypeCounts&) const = default;
};

/// For a system that is getting its box. No type has a mass yet, unless the atoms are spheres.
void set_types(System& system, const TypeCounts& types, AtomStyle style);

/// The name of a kind's section is this and an `s`.
std::string capitalised_name_of(LinkKind kind);

struct DataReading {
  AtomStyle atom_style = AtomStyle::atomic;
  TypeCounts extra_types;
  bool pair_coefficients = true;                                  ///< false skips the section
  std::array<bool, 4> link_coefficients{true, true, true, true};  ///< by kind
  GroupMask groups = kGroupAll;                                   ///< of the new atoms

  bool stops_at_atoms = false;  ///< reads only what comes before them

  /// The system has a box and its types already. The box grows to hold that of the file.
  bool adds = false;

  // These are added to the file's numbers.
  AtomId id_offset = 0;
  std::int32_t molecule_offset = 0;
  TypeCounts type_offsets;
  Vec3<double> shift{};
};

/// Reads a LAMMPS data file into a system that has its dimension, its faces and its styles.
/// An Error names the file and line, as do the warnings that it returns.
std::vector<std::string> read_data(const std::string& path, const DataReading& how, System& system);

struct DataWriting {
  AtomStyle atom_style = AtomStyle::atomic;
  std::int64_t step = 0;
  bool coefficients = true;
  bool every_pair = false;                   ///< PairIJ Coeffs with cutoffs, in place of Pair Coeffs for like pairs
  std::vector<std::string> type_names = {};  ///< for comments in Masses, where other programs look for them
};

/// With `_` for each blank, control character and `#`, so that a name cannot break a row.
std::string as_one_word(std::string name);

/// Writes numbers that read back as the same bits. A section of masses or coefficients is left out until all are set.
void write_data(OutputFile file, const DataWriting& how, const System& system);

}  // namespace lockstep::io
