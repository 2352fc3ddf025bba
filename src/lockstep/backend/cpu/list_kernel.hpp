#pragma once

// Builds a part's list of pairs, and checks that it still holds.

#include "lockstep/backend/cpu/registers.hpp"

namespace lockstep::cpu {
namespace {

/// Takes the atoms of excluded groups and molecules out of a slot's row. Returns its new length.
template <class Real>
__attribute__((noinline)) std::size_t drop_shunned(const Arrays<Real>& arrays, std::uint32_t slot, std::uint32_t* row,
                                                   std::size_t length) {
  const Shunning* const shunning = arrays.tables.shunning;
  const Shunning own = shunning[arrays.record[slot].index];
  if (!own.shuns_any()) return length;
  std::size_t kept = 0;
  for (std::size_t at = 0; at < length; ++at) {
    const std::uint32_t offset = row[at];
    row[kept] = offset;
    kept += own.shuns(shunning[arrays.record[offset / kOffsetPerSlot<Real>].index]) ? 0 : 1;
  }
  return kept;
}

template <class Real, bool HasExclusions>
class PairLister {
 public:
  PairLister(const Arrays<Real>& arrays, Part<Real>& part)
      : arrays_(arrays), grid_(arrays.grid), part_(part), list_(part.pairs), is_shared_(part.touches != nullptr) {}

  /// Returns the part's end, or the slot that found no room.
  std::uint32_t list_from(std::uint32_t first) {
    const std::uint32_t end = part_.real_end(arrays_);
    for (std::uint32_t slot = first; slot < end; ++slot) {
      const std::uint32_t lane = slot % kWidth;
      if ((lane == 0 || slot == first) && !prepare(slot - lane)) {
        slot |= kWidth - 1;
        continue;
      }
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
  static constexpr int kMostRuns = 26;  // half of the rows at a reach of two, each cut by a periodic face

  struct Runs {
    Words first;
    Words end;
    Words chunks;
  };

  /// Two, all that a bead of a chain has, are compared with every candidate. The rest are removed afterwards.
  struct Exclusions {
    std::uint32_t held[2];
    std::uint32_t rest;
    std::uint32_t end;
  };

  LOCKSTEP_INLINE Vector<std::uint32_t, 4> spare_offsets() const {
    return (lane_numbers<Vector<std::uint32_t, 4>>() + arrays_.padded_count) * kOffsetPerSlot<Real>;
  }

  /// Finds the runs of candidates for a register of atoms. A pair belongs to the atom from which the other lies
  /// forwards in z, or else in y, or else in slot order. A pair with a ghost belongs to the other atom. Returns false
  /// if there is no candidate.
  LOCKSTEP_INLINE bool prepare(std::uint32_t first_slot) {
    const Vec3<Words> anchors = load_axes<Words>(arrays_.anchor, first_slot);
    run_count_ = 0;
    const bool is_border = part_.is_border;
    if (is_border && !may_meet_ghosts(anchors)) return false;
    for (int dz = is_border ? -grid_.reach[2] : 0; dz <= grid_.reach[2]; ++dz) {
      for (int dy = dz == 0 && !is_border ? 0 : -grid_.reach[1]; dy <= grid_.reach[1]; ++dy) {
        const CellGrid::Chord<Words> chord = grid_.chord(anchors, dy, dz);
        const Words least = dy == 0 && dz == 0 ? first_slot + 1 + lane_numbers<Words>() : Words{};
        add_runs(chord.first, chord.end, least);
        if (math::any(chord.wrapped_end != chord.row)) add_runs(chord.row, chord.wrapped_end, least);
      }
    }
    prepare_exclusions(first_slot);
    return run_count_ > 0;
  }

  /// Most registers lie in one row of cells, and most rows are far from any ghost.
  LOCKSTEP_INLINE bool may_meet_ghosts(const Vec3<Words>& anchors) {
    const Words y = grid_.cell_at(1, anchors[1] * grid_.folds[1]);
    const Words z = grid_.cell_at(2, anchors[2] * grid_.folds[2]);
    if (math::any((y != y[0]) | (z != z[0]))) return true;
    const auto row_at = [&](int dy, int dz) LOCKSTEP_LAMBDA {
      const std::uint32_t layer = (z[0] + grid_.cells[2] + dz) % grid_.cells[2];
      return (layer * grid_.cells[1] + (y[0] + grid_.cells[1] + dy) % grid_.cells[1]) * grid_.cells[0];
    };
    const std::uint32_t own = z[0] * grid_.cells[1] + y[0];
    if (own == last_row_) return has_ghosts_nearby_;
    last_row_ = own;
    has_ghosts_nearby_ = false;
    for (int dz = -grid_.reach[2]; dz <= grid_.reach[2]; ++dz) {
      for (int dy = -grid_.reach[1]; dy <= grid_.reach[1]; ++dy) {
        const std::uint32_t* const start = arrays_.ghost_cell_start + row_at(dy, dz);
        has_ghosts_nearby_ |= start[0] != start[grid_.cells[0]];
      }
    }
    return has_ghosts_nearby_;
  }

  LOCKSTEP_INLINE void prepare_exclusions(std::uint32_t first_slot) {
    if constexpr (HasExclusions) {
      const Partners excluded = arrays_.tables.excluded;
      for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
        const std::uint32_t index = first_slot + lane < arrays_.count ? arrays_.record[first_slot + lane].index : 0;
        Exclusions& own = exclusions_[lane];
        own.rest = excluded.begin[index];
        own.end = excluded.begin[index + 1];
        for (std::uint32_t& held : own.held) {
          held = arrays_.slot_of[own.rest < own.end ? excluded.partner[own.rest] : index] * kOffsetPerSlot<Real>;
          ++own.rest;
        }
      }
    }
  }

  LOCKSTEP_INLINE void add_runs(Words first_cell, Words end_cell, Words least) {
    const auto start_of = [&](Words cells) LOCKSTEP_LAMBDA {
      const Words start = look_up(part_.is_border ? arrays_.ghost_cell_start : arrays_.cell_start, cells);
      return start < least ? least : start;
    };
    Runs& runs = runs_[run_count_++];
    runs.first = start_of(first_cell);
    runs.end = start_of(end_cell);
    runs.chunks = (runs.end - runs.first + (kWidth - 1)) / kWidth;
    if (part_.is_border && !math::any(runs.chunks != 0)) {
      --run_count_;
      return;
    }
    for (std::uint32_t lane = 0; lane < kWidth && is_shared_; ++lane) mark_pages(runs.first[lane], runs.end[lane]);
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
      if (fits) length += keep_near(slot, lane, chunks, row + length);
      chunks = 0;
    };
    for (const Runs* runs = runs_; runs != runs_ + run_count_; ++runs) {
      std::uint32_t needed = runs->chunks[lane];
      Words firsts = runs->first[lane] + lane_numbers<Words>() * kWidth;
      const Words end = math::splat<Words>(runs->end[lane]);
      for (;; firsts += kWidth * kWidth, needed -= kWidth) {
        store(chunk_first_ + chunks, firsts);
        store(chunk_end_ + chunks, end);
        if (__builtin_expect(needed <= kWidth, 1)) break;
        chunks += kWidth;
        test_chunks();
      }
      chunks += needed;
    }
    test_chunks();
    if (!fits) return false;
    if (arrays_.tables.shunning != nullptr) length = drop_shunned(arrays_, slot, row, length);

    store(row + length, spare_offsets());
    const std::size_t groups = (length + 3) / 4;
    const Words owner = math::splat<Words>(slot * kOffsetPerSlot<Real>);
    store(list_.owner + list_.groups, owner);
    store(list_.owner + list_.groups + kWidth, owner);
    for (std::size_t group = std::size_t{2} * kWidth; group < groups; ++group)
      list_.owner[list_.groups + group] = owner[0];
    list_.groups += groups;
    list_.longest_row = length > list_.longest_row ? static_cast<std::uint32_t>(length) : list_.longest_row;
    return true;
  }

  LOCKSTEP_INLINE void mark_pages(std::uint32_t first, std::uint32_t end) {
    part_.touches[first / kPage] = 1;
    part_.touches[end / kPage] = 1;
    for (std::uint32_t page = first / kPage + 1; __builtin_expect(page < end / kPage, 0); ++page)
      part_.touches[page] = 1;
  }

  LOCKSTEP_INLINE std::size_t keep_near(std::uint32_t slot, std::uint32_t lane, std::uint32_t chunks,
                                        std::uint32_t* const to) const {
    const Vec3<Words> here{math::splat<Words>(arrays_.anchor[0][slot]), math::splat<Words>(arrays_.anchor[1][slot]),
                           math::splat<Words>(arrays_.anchor[2][slot])};
    const Exclusions exclusions = HasExclusions ? exclusions_[lane] : Exclusions{};
    const CellGrid grid = grid_;
    const Vec3<std::uint32_t*> anchor = arrays_.anchor;

    std::uint32_t* next = to;
    for (std::uint32_t chunk = 0; chunk < chunks; ++chunk) {
      const Words others = chunk_first_[chunk] + lane_numbers<Words>();
      const Words offsets = others * kOffsetPerSlot<Real>;
      Words chosen = math::bit_cast<Words>(grid.excess(here, load_axes<Words>(anchor, chunk_first_[chunk]))) &
                     (others - chunk_end_[chunk]);
      if constexpr (HasExclusions)
        chosen = offsets == exclusions.held[0] || offsets == exclusions.held[1] ? Words{} : chosen;
      next += pack(next, offsets, chosen);
    }
    for (std::uint32_t at = exclusions.rest; at < exclusions.end; ++at) {
      next = remove(to, next, arrays_.slot_of[arrays_.tables.excluded.partner[at]] * kOffsetPerSlot<Real>);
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
  std::uint32_t last_row_ = ~0U;
  bool has_ghosts_nearby_ = false;
  int run_count_ = 0;
  Runs runs_[kMostRuns];
  Exclusions exclusions_[kWidth];
  std::uint32_t chunk_first_[(kMostRuns + 1) * kWidth];
  std::uint32_t chunk_end_[(kMostRuns + 1) * kWidth];
};

template <class Real>
std::uint32_t list_pairs(const Arrays<Real>& arrays, Part<Real>& part, std::uint32_t first) {
  if (arrays.tables.excluded.begin != nullptr) return PairLister<Real, true>(arrays, part).list_from(first);
  return PairLister<Real, false>(arrays, part).list_from(first);
}

template <class Real>
bool misses_a_pair(const Arrays<Real>& arrays, const Part<Real>& part, std::uint32_t runners) {
  const CellGrid grid = arrays.grid;
  const auto now = [&](std::uint32_t slot) LOCKSTEP_LAMBDA {
    return Space<Real>::anchors(arrays.tables.space.fractions(load_axes<double>(arrays.position, slot)));
  };
  bool misses = false;
  for (const std::uint32_t* slot = part.runners; slot != part.runners + runners && !misses; ++slot) {
    const Vec3<std::uint32_t> anchor = load_axes<std::uint32_t>(arrays.anchor, *slot);
    const Runner runner(grid, anchor, now(*slot));
    if (grid.is_lost(runner.place(), anchor)) return true;
    const auto look_at = [&](std::uint32_t first, std::uint32_t end) LOCKSTEP_LAMBDA {
      for (; first < end; first += kLanes<Words>) {
        const auto suspects = runner.suspects(load_axes<Words>(arrays.anchor, first));
        if (!math::any(suspects)) continue;
        for (std::uint32_t lane = 0; lane < kLanes<Words> && first + lane < end; ++lane)
          misses = misses || (suspects[lane] != 0 && runner.touches(now(first + lane)));
      }
    };
    for (int row = 0; row < grid.row_count(); ++row) {
      const CellGrid::Chord<std::uint32_t> chord = grid.chord(runner.place(), row);
      const std::uint32_t* const starts[] = {arrays.cell_start, arrays.ghost_cell_start};
      for (int set = 0; set < 2 && starts[set] != nullptr && chord.first != chord.end; ++set) {
        look_at(starts[set][chord.first], starts[set][chord.end]);
        if (chord.wrapped_end != chord.row) look_at(starts[set][chord.row], starts[set][chord.wrapped_end]);
      }
    }
  }
  return misses;
}

}  // namespace
}  // namespace lockstep::cpu
