#pragma once

// Builds a part's list of pairs.

#include "lockstep/backend/cpu/registers.hpp"

namespace lockstep::cpu {
namespace {

template <class Real>
class PairLister {
 public:
  PairLister(const Arrays<Real>& arrays, Part<Real>& part)
      : arrays_(arrays), grid_(arrays.grid), part_(part), list_(part.pairs), is_shared_(part.touches != nullptr) {}

  /// Returns the part's end, or the slot that found no room.
  std::uint32_t list_from(std::uint32_t first) {
    const std::uint32_t end = part_.end < arrays_.count ? part_.end : arrays_.count;
    for (std::uint32_t slot = first; slot < end; ++slot) {
      const std::uint32_t lane = slot % kWidth;
      if (lane == 0 || slot == first) find_chords(slot - lane);
      if (!list_atom(slot, lane)) {
        part_.pairs = list_;
        return slot;
      }
    }
    for (; list_.groups % kGroupsAtOnce != 0; ++list_.groups) {
      list_.owner[list_.groups] = part_.first * kOffsetPerSlot<Real>;
      store(list_.partner + 4 * list_.groups, spare_offsets());
    }
    part_.pairs = list_;
    return part_.end;
  }

 private:
  static constexpr std::uint32_t kWidth = kLanes<Words>;
  static constexpr int kMostRows = 13;    // half of the rows at a reach of two
  static constexpr int kMostChunks = 96;  // tested in one go

  LOCKSTEP_INLINE Vector<std::uint32_t, 4> spare_offsets() const {
    return (lane_numbers<Vector<std::uint32_t, 4>>() + arrays_.padded_count) * kOffsetPerSlot<Real>;
  }

  LOCKSTEP_INLINE Vec3<Words> anchors_at(std::uint32_t slot) const {
    return {load<Words>(arrays_.anchor[0] + slot), load<Words>(arrays_.anchor[1] + slot),
            load<Words>(arrays_.anchor[2] + slot)};
  }

  /// A pair belongs to the atom from which the other lies forwards in z, or else in y, or else in slot order.
  LOCKSTEP_INLINE void find_chords(std::uint32_t first_slot) {
    const Vec3<Words> anchors = anchors_at(first_slot);
    rows_ = 0;
    for (int dz = 0; dz <= grid_.reach[2]; ++dz) {
      for (int dy = dz == 0 ? 0 : -grid_.reach[1]; dy <= grid_.reach[1]; ++dy) chords_[rows_++] = grid_.chord(anchors, dy, dz);
    }
  }

  /// First cuts all runs into chunks of a register, then tests those in one loop: a loop per run mispredicts per run.
  LOCKSTEP_INLINE bool list_atom(std::uint32_t slot, std::uint32_t lane) {
    std::uint32_t* const row = list_.partner + 4 * list_.groups;
    const std::size_t room = 4 * (list_.capacity - list_.groups);
    std::size_t length = 0;
    std::uint32_t chunks = 0;
    bool fits = true;

    const auto test_chunks = [&]() LOCKSTEP_LAMBDA {
      // The slack is for the padding, and for stores of whole registers.
      fits = fits && length + std::size_t{chunks + 12} * kWidth <= room;
      if (fits) length += keep_near(slot, chunks, row + length);
      chunks = 0;
    };
    const auto add_run = [&](std::uint32_t first, std::uint32_t end) LOCKSTEP_LAMBDA {
      if (is_shared_) mark_pages(first, end);
      for (;; first += kWidth * kWidth) {
        store(chunk_first_ + chunks, first + lane_numbers<Words>() * kWidth);
        store(chunk_end_ + chunks, math::splat<Words>(end));
        const std::uint32_t needed = (end - first + kWidth - 1) / kWidth;
        chunks += needed < kWidth ? needed : kWidth;
        if (__builtin_expect(chunks > kMostChunks, 0)) test_chunks();
        if (__builtin_expect(needed <= kWidth, 1)) break;
      }
    };

    const std::uint32_t* const start = arrays_.cell_start;
    for (int index = 0; index < rows_; ++index) {
      const CellGrid::Chord<Words>& chord = chords_[index];
      const std::uint32_t least = index == 0 ? slot + 1 : 0;
      const auto from = [&](std::uint32_t cell) LOCKSTEP_LAMBDA { return start[cell] < least ? least : start[cell]; };
      add_run(from(chord.first[lane]), from(chord.end[lane]));
      if (chord.wrapped_end[lane] != chord.row[lane]) add_run(from(chord.row[lane]), from(chord.wrapped_end[lane]));
    }
    test_chunks();
    if (!fits) return false;

    store(row + length, spare_offsets());
    const std::size_t groups = (length + 3) / 4;
    const Words owner = math::splat<Words>(slot * kOffsetPerSlot<Real>);
    store(list_.owner + list_.groups, owner);
    store(list_.owner + list_.groups + kWidth, owner);
    for (std::size_t group = std::size_t{2} * kWidth; group < groups; ++group) list_.owner[list_.groups + group] = owner[0];
    list_.groups += groups;
    list_.longest_row = length > list_.longest_row ? static_cast<std::uint32_t>(length) : list_.longest_row;
    return true;
  }

  LOCKSTEP_INLINE void mark_pages(std::uint32_t first, std::uint32_t end) {
    part_.touches[first / kPage] = 1;
    part_.touches[end / kPage] = 1;
    for (std::uint32_t page = first / kPage + 1; __builtin_expect(page < end / kPage, 0); ++page) part_.touches[page] = 1;
  }

  LOCKSTEP_INLINE std::size_t keep_near(std::uint32_t slot, std::uint32_t chunks, std::uint32_t* const to) const {
    const Vec3<Words> here{math::splat<Words>(arrays_.anchor[0][slot]), math::splat<Words>(arrays_.anchor[1][slot]),
                           math::splat<Words>(arrays_.anchor[2][slot])};
    const Partners excluded = arrays_.tables.excluded;
    const std::uint32_t first_excluded = excluded.first(arrays_.record[slot].index);
    const std::uint32_t end_excluded = excluded.end(arrays_.record[slot].index);
    const CellGrid grid = grid_;
    const Vec3<std::uint32_t*> anchor = arrays_.anchor;

    std::uint32_t* next = to;
    for (std::uint32_t chunk = 0; chunk < chunks; ++chunk) {
      const std::uint32_t first = chunk_first_[chunk];
      const Words others = first + lane_numbers<Words>();
      const Vec3<Words> there{load<Words>(anchor[0] + first), load<Words>(anchor[1] + first), load<Words>(anchor[2] + first)};
      const Words near = math::bit_cast<Words>(grid.excess(here, there));
      next += pack(next, others * kOffsetPerSlot<Real>, near & (others - chunk_end_[chunk]));
    }
    for (std::uint32_t at = first_excluded; at < end_excluded; ++at) {
      next = remove(to, next, arrays_.slot_of[excluded.partner[at]] * kOffsetPerSlot<Real>);
    }
    return next - to;
  }

  /// Overwrites `value`, if it is there, with the last entry. Returns the new end.
  static LOCKSTEP_INLINE std::uint32_t* remove(std::uint32_t* first, std::uint32_t* end, std::uint32_t value) {
    for (std::uint32_t* at = first; at < end; ++at) {
      if (*at == value) {
        *at = *--end;
        break;
      }
    }
    return end;
  }

  const Arrays<Real>& arrays_;
  const CellGrid grid_;
  Part<Real>& part_;
  PairList list_;
  const bool is_shared_;
  int rows_ = 0;
  CellGrid::Chord<Words> chords_[kMostRows];
  std::uint32_t chunk_first_[kMostChunks + 2 * kWidth];
  std::uint32_t chunk_end_[kMostChunks + 2 * kWidth];
};

template <class Real>
std::uint32_t list_pairs(const Arrays<Real>& arrays, Part<Real>& part, std::uint32_t first) {
  return PairLister<Real>(arrays, part).list_from(first);
}

}  // namespace
}  // namespace lockstep::cpu
