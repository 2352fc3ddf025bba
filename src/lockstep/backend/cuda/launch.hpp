#pragma once

// What the host hands to the kernel, and what it gets back.

#include <cuda_runtime.h>

#include <cstdint>

#include "lockstep/backend/backend.hpp"
#include "lockstep/backend/box_frame.hpp"
#include "lockstep/backend/cell_grid.hpp"
#include "lockstep/backend/cuda/link_rows.hpp"
#include "lockstep/backend/force_tables.hpp"
#include "lockstep/reduce/accumulator.hpp"

namespace lockstep::gpu {

inline constexpr int kWarp = 32;
inline constexpr int kMostWarps = 32;
inline constexpr int kMostBlocks = 512;

// A warp works on a *tile* of consecutive atoms. A tile's lists are rows of 32 entries, one for each lane, and a row of
// pairs has 16 bytes for each. The kernel comes in two layouts.

/// For large systems, which are bound by memory. An atom has one lane, and a warp takes tile after tile.
/// An entry holds a slot and six 16-bit offsets from it, where 0 is padding.
struct Streaming {
  static constexpr bool kIsResident = false;
  static constexpr int kThreads = 768;  // leaves each 80 registers
  static constexpr int kNeighboursPerEntry = 7;
};

/// For small systems, which are bound by latency. An atom has several lanes, and a warp keeps its one tile in registers
/// from step to step. An entry holds eight 16-bit slots, and an atom's neighbours are dealt to its lanes in turn.
struct Resident {
  static constexpr bool kIsResident = true;
  static constexpr int kThreads = 512;
  static constexpr int kNeighboursPerEntry = 8;
  static constexpr std::uint32_t kMostAtoms = 1U << 16;
};

/// Stored as two planes of 16 bytes, so that a warp reads and writes whole sectors.
struct alignas(16) Site {
  Vec3<double> position;
  std::uint32_t id;
  std::uint32_t groups;
};

struct TwoHalves {
  uint4 half[2];
};

/// What pairs read.
template <class Real>
struct alignas(16) Point {
  Vec3<BitsOf<Real>> coordinate;
  BitsOf<Real> type;
};

struct alignas(16) Anchor {
  Vec3<std::uint32_t> place;
  std::uint32_t unused;
};

struct alignas(16) Record {
  Vec3<std::int32_t> image;
  std::uint32_t index;
};

/// The lengths of an atom's lists.
struct alignas(4) RowShape {
  std::uint16_t length;  ///< in entries when streaming, and in neighbours when resident
  std::uint16_t bonds : 14;
  std::uint16_t is_unlisted : 1;  ///< the lists cannot hold this atom, so it always takes the wide path
  std::uint16_t is_deferred : 1;  ///< it waits for the wide path now
};

/// Where a streaming tile's pairs are. Its first row is also among its own, so that can be loaded without this.
struct alignas(8) TileRows {
  std::uint32_t first;
  std::uint32_t wanted;  ///< by its most crowded atom
};

/// The rows behind those of all tiles. A streaming tile whose own are too few takes from them at each build.
struct RowPool {
  std::uint32_t first;
  std::uint32_t rows;
  unsigned long long alarm;   // NOLINT(google-runtime-int): with more taken, the host is asked to divide the rows anew
  unsigned long long* taken;  // NOLINT(google-runtime-int): the type that atomicAdd takes
};

struct Lists : LinkRows {
  int lane_bits;                 ///< an atom has 1 << lane_bits lanes
  std::uint32_t* first_tile;     ///< of each block, and then the end
  std::uint32_t pair_rows;       ///< per tile
  std::uint32_t most_length;     ///< of a RowShape that fits
  std::uint32_t crowded_length;  ///< an atom with more asks the host for longer lists
  uint4* neighbours;
  std::uint32_t staging;  ///< where in shared memory a resident block first writes its rows, in entries; 0 for nowhere
  std::uint32_t* stretches;  ///< one row for each tile: see warming.cuh
  RowShape* shape;           ///< by slot
  TileRows* tile_rows;
  RowPool pool;
  const std::uint32_t* chosen_tiles;  ///< for a part of a domain's pass. Unless it is null, first_tile counts in it.
};

/// In words, so that each counter has a cache line.
inline constexpr int kCounterSpacing = 16;

/// The state of the grid's barrier. Two counters take turns, so one can be read while a fast block adds to the other.
struct BarrierState {
  std::uint64_t passed[2];
  int turn;
};

/// What one launch leaves for the next.
struct Progress {
  PassSequence sequence;
  int moved;    ///< which copy of sites and points is current
  int sorted;   ///< which copy of velocities and records is
  int sum_set;  ///< which of the three sets of accumulators is next
  bool is_stale;
};

/// What any block can raise. It is in device memory, and only ever grows.
struct Findings {
  Fault fault;
  unsigned long long building_cycles;  // NOLINT(google-runtime-int): the type that atomicAdd takes
  unsigned long long pair_cycles;      // NOLINT(google-runtime-int)
  std::uint32_t longest;               ///< of an atom that was crowded, or a tile that found the pool low
  std::uint32_t strains;
  std::uint32_t leavers;
  std::uint32_t outgrown_at;  ///< the last launch in which the box changed too much for the grid
};

/// In pinned host memory, followed by the plan: its operations, and then its cells.
struct alignas(16) Report {
  Progress progress;
  BarrierState barrier;
  Findings findings;
  Totals totals;
  std::uint32_t list_builds;
  float busy_cycles[kMostBlocks];  ///< of each streaming block, in this launch
  std::uint32_t launch;            ///< written last
};

inline constexpr int kMostFields = 16;

/// Where a pair's potential comes from. All but the table also bound distances by the longest cutoff.
enum class PairSource : std::uint8_t {
  table,
  one,              ///< all pairs have the common one
  like_and_unlike,  ///< all unlike pairs have it, as in any binary mixture
};

/// A domain's host goes through the plan itself, and gives the kernel one errand at a time.
struct Errand {
  bool is_given;
  bool prepares_forces;
  bool takes_pass;
  Pass pass;
};

template <class Real>
struct alignas(16) Launch {
  ForceTables<Real> tables;
  Space<Real> next_space;  ///< for the positions that a pass writes
  Frame frame;
  BoxMotion motion;
  PairSource pair_source;
  Real longest_cutoff;
  Real common_pair[kMostFields];  ///< this and the next are where the kernel can use them without a load
  Real first_bond[kMostFields];
  TypeMass first_mass;
  CellGrid grid;
  Lists lists;
  std::uint32_t count;
  std::uint32_t stride;  ///< between the planes of sites and velocities

  // Other threads read the old sites and points while a pass writes the new, so there are two of each.
  uint4* sites[2];
  Point<Real>* points[2];
  double* velocities[2];  ///< the one that is not current holds the forces
  Record* records[2];
  Anchor* anchors;
  std::uint32_t* slot_of;

  uint2* cell_and_rank;
  std::uint32_t* cell_count;  ///< zero between sorts
  std::uint32_t* cell_start;
  std::uint32_t* block_count;

  const uint4* plan;  ///< where this launch finds it: on the card, or behind the report if the host has changed it
  uint4* plan_on_card;
  int plan_size;
  int operation_count;
  FieldSchedule fields;
  bool pauses;
  long long most_cycles;
  reduce::Accumulator* sums;  ///< three sets of kChannels
  std::uint64_t* barrier_counters;
  Findings* findings;
  float* busy_cycles;
  Report* report;

  Progress progress;
  BarrierState barrier;
  bool observes;  ///< if the sequence gets done
  std::uint32_t number;

  PairRun pair_run;
  std::uint32_t owned;  ///< higher indices are a domain's ghosts, whose lists are empty
  Errand errand;
};

/// What a kernel can do. All that it leaves out would cost it registers.
enum class Scope : std::uint8_t {
  lean,     ///< the lean pair styles, no pulls or excluded groups, and an orthogonal box that stands still
  piston,   ///< the same in any box, and the diagonal of the virial along with all forces
  full,     ///< everything under a lean pair style
  layered,  ///< everything under any other
  any,
};

/// The kernel. Each form is compiled by itself, from step_kernel.cu. Float has the narrow scopes, and double the last.
template <class Real, class Layout, Scope>
const void* step_kernel();

}  // namespace lockstep::gpu
