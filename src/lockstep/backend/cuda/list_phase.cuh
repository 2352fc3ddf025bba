#pragma once

// Lists each atom's neighbours, bonds and pulls, by slot.

#include "lockstep/backend/cuda/pair_rows.cuh"
#include "lockstep/backend/cuda/warming.cuh"

namespace lockstep::gpu {
namespace {

/// The bit of `slot` in a word that begins at `base`; 0 if it lies outside.
__device__ __forceinline__ std::uint32_t bit_of(std::uint32_t slot, std::uint32_t base) {
  return __funnelshift_lc(0U, 1U, slot - base);
}

/// The candidates in one row of cells: a run of slots, and a later one if the chord crosses a periodic face.
struct Runs {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::uint32_t later_first = 0;
  std::uint32_t later_end = 0;
};

template <class Real>
__device__ __forceinline__ Runs find_runs(const Launch<Real>& launch, const Vec3<std::uint32_t>& here, int row,
                                          bool is_wanted) {
  const auto chord = launch.grid.chord(here, row);
  const std::uint32_t* const start = launch.cell_start;
  Runs runs;
  if (is_wanted && chord.first != chord.end) {
    runs.later_first = start[chord.first];
    runs.later_end = start[chord.end];
  }
  if (is_wanted && chord.row != chord.wrapped_end) {
    runs.first = start[chord.row];
    runs.end = start[chord.wrapped_end];
  }
  return runs;
}

/// One bit for each of `length` slots from `first`, set if it is near.
template <int AtOnce, class Real>
__device__ __forceinline__ std::uint32_t test_candidates(const Launch<Real>& launch, const Vec3<std::uint32_t>& here,
                                                         std::uint32_t first, std::uint32_t length) {
  std::uint32_t near = 0;
#pragma unroll 1
  for (std::uint32_t at = first + (length + AtOnce - 1) / AtOnce * AtOnce; at != first;) {
    at -= AtOnce;
    Anchor there[AtOnce];
    LOCKSTEP_UNROLL
    for (int k = 0; k < AtOnce; ++k) there[k] = load_whole(launch.anchors + at + (AtOnce - 1 - k));
    LOCKSTEP_UNROLL
    for (const Anchor& other : there)
      near = __funnelshift_l(__float_as_uint(launch.grid.excess(here, other.place)), near, 1);
  }
  return near & (bit_of(length, 0) - 1);
}

/// Clears the bits of atoms in excluded groups and molecules.
template <class Real>
__device__ __forceinline__ std::uint32_t drop_shunned(const Launch<Real>& launch, std::uint32_t slot,
                                                      std::uint32_t first, std::uint32_t near) {
  const Record* const records = Current<Real>(launch).records();
  const Shunning own = load_whole(launch.tables.shunning + records[slot].index);
#pragma unroll 1
  for (std::uint32_t left = own.shuns_any() ? near : 0; left != 0; left &= left - 1) {
    const std::uint32_t other = first + __ffs(static_cast<int>(left)) - 1;
    if (own.shuns(load_whole(launch.tables.shunning + records[other].index))) near &= ~bit_of(other, first);
  }
  return near;
}

/// The whole warp goes through every loop together. Left to themselves, its lanes would drift apart for good.
template <class Real, class Layout>
__device__ __forceinline__ void list_neighbours(const Launch<Real>& launch, const Seat& seat, std::uint32_t index,
                                                RowWriter<Layout>& writer, StretchFinder<Real>& stretches) {
  const Partners& excluded = launch.tables.excluded;
  const Vec3<std::uint32_t> here = load_whole(launch.anchors + seat.slot).place;
  const int rows = launch.grid.row_count();
  const bool has_list = seat.slot < launch.count && index < launch.owned;
  const auto runs_of = [&](int round) {
    const int row = round + static_cast<int>(seat.share);
    return find_runs(launch, here, row, row < rows && has_list);
  };
  Runs next = runs_of(0);

  // Two exclusions, all that a bead of a chain has, stay in registers.
  const std::uint32_t first_excluded = excluded.first(index);
  const std::uint32_t end_excluded = excluded.end(index);
  const auto excluded_slot = [&](std::uint32_t at) {
    return at < end_excluded ? launch.slot_of[excluded.partner[at]] : seat.slot;
  };
  const std::uint32_t held[2] = {excluded_slot(first_excluded), excluded_slot(first_excluded + 1)};

#pragma unroll 1
  for (int round = 0; round < rows;) {
    Runs runs = next;
    if constexpr (!Layout::kIsResident) stretches.add(round, runs.later_first, runs.later_end);
    round += static_cast<int>(seat.lanes());
    if (round < rows) next = runs_of(round);
    while (true) {
      if (runs.first == runs.end) runs = {runs.later_first, runs.later_end, 0, 0};
      const std::uint32_t length = min(runs.end - runs.first, static_cast<std::uint32_t>(kWarp));
      if (!__any_sync(kAllLanes, length != 0)) break;
      std::uint32_t near = test_candidates < Layout::kIsResident ? 8 : 4 > (launch, here, runs.first, length);
      __syncwarp();
      near &= ~(bit_of(seat.slot, runs.first) | bit_of(held[0], runs.first) | bit_of(held[1], runs.first));
#pragma unroll 1
      for (std::uint32_t at = first_excluded + 2; at < end_excluded && near != 0; ++at)
        near &= ~bit_of(excluded_slot(at), runs.first);
      if (kIsFullKernel && launch.tables.shunning != nullptr && near != 0)
        near = drop_shunned(launch, seat.slot, runs.first, near);
      writer.add(runs.first, near);
      runs.first += length;
    }
  }
}

struct ListedRow {
  std::uint32_t length;
  bool fits;
};

template <class Real>
__device__ __forceinline__ bool has_pairs_to_list(const Launch<Real>& launch) {
  return !launch.tables.is_thin() && launch.grid.radius_squared > 0;
}

template <class Real>
__device__ __forceinline__ ListedRow list_pairs(Resident /*layout*/, const Launch<Real>& launch, const Seat& seat,
                                                std::uint32_t index) {
  const Lists& lists = launch.lists;
  RowWriter<Resident> writer(lists, seat);
  StretchFinder<Real> unused;
  if (has_pairs_to_list(launch)) list_neighbours(launch, seat, index, writer, unused);
  const std::uint32_t length = writer.finish();
  if (length > lists.crowded_length && seat.share == 0 && seat.slot < launch.count) {
    atomicMax(&launch.findings->longest, length);
    vote(kVoteStop);
  }
  return {length, length <= lists.most_length};
}

/// The first of so many rows of the pool, or 0 if it has run out. The whole warp calls this.
template <class Real>
__device__ __forceinline__ std::uint32_t take_rows(const Launch<Real>& launch, std::uint32_t rows) {
  const RowPool& pool = launch.lists.pool;
  std::uint32_t first = 0;
  if (lane() == 0) {
    const auto before = atomicAdd(pool.taken, rows);
    if (before + rows <= pool.rows) first = pool.first + static_cast<std::uint32_t>(before);
    if (before + rows > pool.alarm) {
      atomicMax(&launch.findings->longest, rows);
      vote(kVoteStop);
    }
  }
  return __shfl_sync(kAllLanes, first, 0);
}

/// A tile learns its length by listing, so one that needs the pool lists twice.
template <class Real>
__device__ __forceinline__ ListedRow list_pairs(Streaming /*layout*/, const Launch<Real>& launch, const Seat& seat,
                                                std::uint32_t index) {
  const Lists& lists = launch.lists;
  std::uint32_t first = seat.tile * lists.pair_rows;
  std::uint32_t rows = lists.pair_rows;
#pragma unroll 1
  while (true) {
    RowWriter<Streaming>::Scratch scratch;
    RowWriter<Streaming> writer(row_at(lists, first), rows, scratch);
    StretchFinder<Real> stretches;
    if (has_pairs_to_list(launch)) list_neighbours(launch, seat, index, writer, stretches);
    const std::uint32_t length = writer.finish();
    stretches.store(lists, seat, length);
    std::uint32_t wanted = length <= lists.most_length ? length : 0;
    for (int apart = 1; apart < kWarp; apart *= 2) wanted = max(wanted, __shfl_xor_sync(kAllLanes, wanted, apart));
    if (lane() == 0) lists.tile_rows[seat.tile] = {first, wanted};
    first = wanted > rows ? take_rows(launch, wanted) : 0;
    if (first == 0) return {length, length <= rows};
    rows = wanted;
  }
}

/// Returns the atom's number of bonds.
template <class Real>
__device__ __forceinline__ std::uint32_t list_bonds(const Launch<Real>& launch, const Seat& seat, std::uint32_t index) {
  const Lists& lists = launch.lists;
  const Partners& bonded = launch.tables.bonded;
  const std::uint32_t first = bonded.first(index);
  const std::uint32_t count = bonded.end(index) - first;
  const std::uint32_t rows = min(seat.dealt(count), lists.bond_rows);
#pragma unroll 2
  for (std::uint32_t row = 0; row < rows; ++row) {
    const std::uint32_t bond = first + seat.share + (row << seat.lane_bits);
    seat.first_entry(lists.bond_partner, lists.bond_rows)[row * kWarp] = launch.slot_of[bonded.partner[bond]];
    if (lists.bond_type != nullptr)
      seat.first_entry(lists.bond_type, lists.bond_rows)[row * kWarp] = launch.tables.bond_type[bond];
  }
  return count;
}

__device__ __forceinline__ void turn_to_slots(const std::uint32_t* slot_of, ListedPull& listed) {
  listed.partner = slot_of[listed.partner];
  listed.third = slot_of[listed.third];
}

__device__ __forceinline__ void turn_to_slots(const std::uint32_t* slot_of, ListedTorsion& listed) {
  LOCKSTEP_UNROLL
  for (int other = 0; other < 3; ++other) listed.other[other] = slot_of[listed.other[other]];
}

/// Deals the atom's pulls or torsions to its lanes. Returns whether they all fit.
template <class Real, class Listed, class Rows>
__device__ __forceinline__ bool list_pulls(const Launch<Real>& launch, const Seat& seat, std::uint32_t index,
                                           const std::uint32_t* begin, const Listed* all, const Rows& list) {
  if (!kIsFullKernel || list.rows == 0) return true;
  const bool has_any = begin != nullptr && seat.slot < launch.count;
  const std::uint32_t first = has_any ? begin[index] : 0;
  const std::uint32_t count = has_any ? begin[index + 1] - first : 0;
  const std::uint32_t rows = seat.dealt(count);
#pragma unroll 1
  for (std::uint32_t row = 0; row <= rows && row < list.rows; ++row) {
    Listed listed{};
    if (row < rows) {
      listed = load_whole(all + (first + seat.share + (row << seat.lane_bits)));
      turn_to_slots(launch.slot_of, listed);
    }
    seat.first_entry(list.entries, list.rows)[row * kWarp] = listed;
  }
  return count <= list.rows << seat.lane_bits;
}

/// A block reads only the lists that it wrote, so no grid barrier need follow.
template <class Layout, class Real>
__device__ __forceinline__ void build_lists(const Launch<Real>& launch) {
  const Lists& lists = launch.lists;
  const bool is_thin = launch.tables.is_thin();
  for_each_tile<Layout>(lists, [&](const Seat& seat, std::uint32_t /*turn*/) {
    const std::uint32_t index = launch.slot_of != nullptr ? Current<Real>(launch).records()[seat.slot].index : 0;
    const ListedRow pairs = list_pairs(Layout{}, launch, seat, index);
    const std::uint32_t bonds = list_bonds(launch, seat, index);
    const LinkTables<Real>& links = launch.tables;
    bool pulls_fit = list_pulls(launch, seat, index, links.arms.begin, links.arms.pull, lists.arms);
    pulls_fit &= list_pulls(launch, seat, index, links.weighted.begin, links.weighted.pull, lists.weighted);
    pulls_fit &= list_pulls(launch, seat, index, links.torsions.begin, links.torsions.torsion, lists.torsions);

    if (seat.share == 0 && seat.slot < launch.count) {
      const bool fits =
          (!is_thin || index >= launch.owned) && pulls_fit && pairs.fits && bonds <= lists.bond_rows << seat.lane_bits;
      lists.shape[seat.slot] =
          fits ? RowShape{static_cast<std::uint16_t>(pairs.length), static_cast<std::uint16_t>(bonds), 0, 0}
               : RowShape{0, 0, 1, 0};
    }
  });
  __syncthreads();
  if (threadIdx.x == 0) block().next_tile = warps();
}

}  // namespace
}  // namespace lockstep::gpu
