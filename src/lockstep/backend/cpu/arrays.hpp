#pragma once

// What the CPU kernels work on. It is all plain pointers, since the kernels are compiled once per instruction set and
// must share no library code with the rest.

#include <cstddef>
#include <cstdint>

#include "lockstep/backend/cell_grid.hpp"
#include "lockstep/backend/cpu/link_lists.hpp"
#include "lockstep/backend/force_tables.hpp"

namespace lockstep::cpu {

/// Threads own whole pages of slots, and the arrays are padded to whole pages with idle atoms.
inline constexpr std::uint32_t kPage = 128;

/// Four numbers that are loaded and stored as one.
template <class Real>
struct alignas(4 * sizeof(Real)) Quad {
  BitsOf<Real> x, y, z, w;
};

/// Lists are padded with these slots, which follow the last page. Several keep their stores independent.
inline constexpr std::uint32_t kSpareSlots = 4;

/// Their w, which no type has.
template <class Real>
inline constexpr BitsOf<Real> kSpareMark = BitsOf<Real>{1} << (8 * sizeof(Real) - 1);

/// The w of a force sum counts how much of its range the terms could have used, in parts of this.
inline constexpr int kGuardRange = 1 << 14;

struct Record {
  Vec3<std::int32_t> image;
  std::uint32_t index;
};

/// Per-atom arrays, by slot.
template <class Real>
struct Arrays {
  ForceTables<Real> tables;
  Space<Real> next_space;  ///< for the positions that a pass writes
  CellGrid grid;
  std::uint32_t count;
  std::uint32_t padded_count;
  bool is_wide_only;  ///< the lists cannot be used

  Vec3<double*> position;
  Vec3<double*> next_position;  ///< the wide path still reads the old ones while a pass writes these
  Vec3<double*> velocity;
  Vec3<double*> force;
  std::uint32_t* id;
  std::uint32_t* groups;
  std::uint32_t* type;
  Record* record;
  Quad<Real>* point;            ///< coordinates, and minus the type
  Vec3<std::uint32_t*> anchor;  ///< when the atoms were last sorted

  std::uint32_t* cell_start;
  std::uint32_t* slot_of;  ///< by index

  /// A domain's ghosts follow the page of the spare slots, and are sorted by themselves. Null in a whole system.
  std::uint32_t* ghost_cell_start;
};

/// Each pair once, in groups of one owner and four partners. Slots are stored as offsets in 8-byte units, which a
/// load can scale by itself.
struct PairList {
  std::uint32_t* owner;
  std::uint32_t* partner;
  std::size_t groups;
  std::size_t capacity;
  std::uint32_t longest_row;
};

template <class Real>
inline constexpr std::uint32_t kOffsetPerSlot = sizeof(Quad<Real>) / 8;

/// The number of groups is a multiple of this.
inline constexpr std::size_t kGroupsAtOnce = 4;

/// One thread's share of the atoms.
template <class Real>
struct Part : LinkLists {
  std::uint32_t first;
  std::uint32_t end;
  PairList pairs;
  Quad<Real>* sums;        ///< its own force sums for every slot, in quanta; zero between steps
  std::uint8_t* touches;   ///< by page: whether it adds to any sum there; null if there is one part
  std::uint32_t* runners;  ///< slots: see CellGrid
  std::uint32_t most_runners;
  bool is_border;  ///< its pairs are those of its atoms with ghosts

  /// The end without the idle atoms that pad the last page.
  LOCKSTEP_INLINE std::uint32_t real_end(const Arrays<Real>& arrays) const {
    return end < arrays.count ? end : arrays.count;
  }
};

}  // namespace lockstep::cpu
