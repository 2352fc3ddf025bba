#pragma once

#include <cstdint>

#include "lockstep/backend/link_tables.hpp"

namespace lockstep::gpu {

/// With slots for indices. A lane's entries end at the first kNone, or at the last row.
struct PullRows {
  std::uint32_t rows;  ///< per tile
  ListedPull* entries;
};

/// Likewise, where an entry whose code is 0 is none.
struct TorsionRows {
  std::uint32_t rows;
  ListedTorsion* entries;
};

/// The links' part of Lists.
struct LinkRows {
  std::uint32_t bond_rows;
  std::uint32_t* bond_partner;
  std::uint32_t* bond_type;  ///< null if there is one type
  PullRows arms;
  PullRows weighted;
  TorsionRows torsions;
};

}  // namespace lockstep::gpu
