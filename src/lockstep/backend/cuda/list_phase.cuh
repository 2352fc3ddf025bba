#pragma once

// Lists each atom's neighbours and bonds, by slot.

#include "lockstep/backend/cuda/block.cuh"

namespace lockstep::gpu {
namespace {

/// Counts the groups of the atoms that several lanes share.
__shared__ std::uint32_t shared_groups[kMostThreads / 2];

/// The bit of `slot` in a word that begins at `base`; 0 if it lies outside.
__device__ __forceinline__ std::uint32_t bit_of(std::uint32_t slot, std::uint32_t base) {
  return __funnelshift_lc(0U, 1U, slot - base);
}

/// Collects a thread's neighbours as words of one bit per candidate, and writes them out afterwards. Then neither the
/// tests of distance nor the writing branch on whether a candidate is near, and the lanes of a warp write side by side.
class RowWriter {
 public:
  static constexpr int kMostWords = 28;

  __device__ __forceinline__ RowWriter(const Lists& lists, const Seat& seat, uint2* words)
      : lists_(lists),
        row_(lists.neighbours + std::size_t{seat.tile} * lists.pair_rows * kWarp + (lane() - seat.share)),
        own_(seat.slot),
        words_(words) {}

  __device__ __forceinline__ void add(std::uint32_t base, std::uint32_t near) {
    if (near == 0) return;
    words_[word_count_++] = {base, near};
    entries_ += __popc(near);
    if (word_count_ == kMostWords) write();
  }

  __device__ __forceinline__ void write() {
    const int lane_bits = lists_.lane_bits;
    const std::uint32_t groups = (entries_ + 3) / 4;
    const std::uint32_t first = lane_bits == 0 ? groups_ : atomicAdd(shared_groups + (threadIdx.x >> lane_bits), groups);
    groups_ = first + groups;
    if (groups_ <= lists_.pair_rows << lane_bits) {
      int next_word = 0;
      uint2 word{};
      const auto pop = [&] {
        if (word.y == 0 && next_word < word_count_) word = words_[next_word++];
        const std::uint32_t slot = word.y != 0 ? word.x + __ffs(static_cast<int>(word.y)) - 1 : own_;
        word.y &= word.y - 1;
        return slot;
      };
      for (std::uint32_t group = first; group < groups_; ++group) {
        __stcs(row_ + (group >> lane_bits) * kWarp + (group & ((1U << lane_bits) - 1)), uint4{pop(), pop(), pop(), pop()});
      }
    }
    word_count_ = 0;
    entries_ = 0;
  }

  /// For an atom that has one lane.
  __device__ __forceinline__ std::uint32_t groups() const { return groups_; }

 private:
  const Lists& lists_;
  uint4* const row_;
  const std::uint32_t own_;
  uint2* const words_;
  int word_count_ = 0;
  std::uint32_t entries_ = 0;
  std::uint32_t groups_ = 0;
};

template <class Real>
__device__ __forceinline__ void list_neighbours(const Launch<Real>& launch, const Seat& seat, std::uint32_t index,
                                                RowWriter& writer) {
  const CellGrid& grid = launch.grid;
  const Partners& excluded = launch.tables.excluded;
  const Vec3<std::uint32_t> here = load_whole(launch.anchors + seat.slot).place;

  // Two exclusions, all that a bead of a chain has, stay in registers.
  const std::uint32_t first_excluded = excluded.first(index);
  const std::uint32_t end_excluded = excluded.end(index);
  const auto excluded_slot = [&](std::uint32_t at) { return at < end_excluded ? launch.slot_of[excluded.partner[at]] : seat.slot; };
  const std::uint32_t held[2] = {excluded_slot(first_excluded), excluded_slot(first_excluded + 1)};

  const auto test_run = [&](std::uint32_t first, std::uint32_t end) {
    for (std::uint32_t base = first; base < end; base += kWarp) {
      const std::uint32_t length = min(end - base, static_cast<std::uint32_t>(kWarp));
      std::uint32_t near = 0;
#pragma unroll 1
      for (const Anchor* four = launch.anchors + base + (length + 3) / 4 * 4; four != launch.anchors + base;) {
        four -= 4;
        const Anchor there[4] = {load_whole(four + 3), load_whole(four + 2), load_whole(four + 1), load_whole(four)};
        LOCKSTEP_UNROLL
        for (const Anchor& other : there) near = __funnelshift_l(__float_as_uint(grid.excess(here, other.place)), near, 1);
      }
      near &= (kAllLanes >> (kWarp - length)) & ~(bit_of(seat.slot, base) | bit_of(held[0], base) | bit_of(held[1], base));
      for (std::uint32_t at = first_excluded + 2; at < end_excluded && near != 0; ++at) near &= ~bit_of(excluded_slot(at), base);
      writer.add(base, near);
    }
  };
  grid.for_each_run(launch.cell_start, here, test_run, static_cast<int>(seat.share), 1 << launch.lists.lane_bits);
}

/// Returns the atom's number of bonds.
template <class Real>
__device__ __forceinline__ std::uint32_t list_bonds(const Launch<Real>& launch, const Seat& seat, std::uint32_t index) {
  const Lists& lists = launch.lists;
  const Partners& bonded = launch.tables.bonded;
  const std::uint32_t first = bonded.first(index);
  const std::uint32_t count = bonded.end(index) - first;
  const std::uint32_t listed = min(count, lists.bond_rows << lists.lane_bits);
  std::size_t at = std::size_t{seat.tile} * lists.bond_rows * kWarp + lane();
#pragma unroll 2
  for (std::uint32_t bond = seat.share; bond < listed; bond += 1U << lists.lane_bits, at += kWarp) {
    lists.bond_partner[at] = launch.slot_of[bonded.partner[first + bond]];
    if (lists.bond_type != nullptr) lists.bond_type[at] = launch.tables.bond_type[first + bond];
  }
  return count;
}

/// A block reads only the lists that it wrote, so no grid barrier need follow.
template <class Real>
__device__ __forceinline__ void build_lists(const Launch<Real>& launch) {
  const Lists& lists = launch.lists;
  const bool is_thin = launch.tables.is_thin();
  for_each_tile(lists, [&](const Seat& seat) {
    std::uint32_t* const counter = shared_groups + (threadIdx.x >> lists.lane_bits);
    if (lists.lane_bits > 0 && seat.share == 0) *counter = 0;
    __syncwarp();

    uint2 words[RowWriter::kMostWords];
    RowWriter writer(lists, seat, words);
    std::uint32_t bonds = 0;
    if (seat.slot < launch.count && !is_thin) {
      const std::uint32_t index = launch.slot_of != nullptr ? Current<Real>(launch).records()[seat.slot].index : 0;
      bonds = list_bonds(launch, seat, index);
      if (launch.grid.radius_squared > 0) list_neighbours(launch, seat, index, writer);
    }
    __syncwarp();
    writer.write();
    __syncwarp();

    if (seat.share == 0 && seat.slot < launch.count) {
      const std::uint32_t groups = lists.lane_bits == 0 ? writer.groups() : *counter;
      if (groups > lists.crowded_groups) {
        atomicMax(&launch.findings->most_groups, groups);
        vote(kVoteStop);
      }
      const bool fits = groups <= lists.pair_rows << lists.lane_bits && bonds <= lists.bond_rows << lists.lane_bits;
      lists.shape[seat.slot] = fits && !is_thin ? RowShape{static_cast<std::uint16_t>(groups), static_cast<std::uint16_t>(bonds), 0, 0}
                                                : RowShape{0, 0, 1, 0};
    }
    __syncwarp();
  });
  __syncthreads();
  if (threadIdx.x == 0) block().next_tile = warps();
}

}  // namespace
}  // namespace lockstep::gpu
