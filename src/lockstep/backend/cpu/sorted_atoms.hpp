#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "lockstep/backend/cpu/arrays.hpp"
#include "lockstep/backend/cpu/pages.hpp"
#include "lockstep/backend/cpu/team.hpp"
#include "lockstep/model/atoms.hpp"

namespace lockstep::cpu {

/// Owns the per-atom arrays, and sorts them by cell.
template <class Real>
class SortedAtoms {
 public:
  /// A domain says how many of the atoms are its own.
  SortedAtoms(const ForceTables<Real>& tables, const Atoms& atoms, std::optional<std::uint32_t> owned) {
    load(tables, atoms, owned);
  }

  void load(const ForceTables<Real>& tables, const Atoms& atoms, std::optional<std::uint32_t> owned) {
    const auto total = static_cast<std::uint32_t>(atoms.size());
    arrays.tables = tables;
    arrays.next_space = tables.space;
    arrays.count = owned.value_or(total);
    arrays.padded_count = (arrays.count / kPage + 1) * kPage;
    ghosts_ = total - arrays.count;
    const std::uint32_t slots = owned ? first_ghost() + ghost_pages() * kPage : arrays.padded_count;
    if (slots > capacity_) reserve(owned ? (slots + slots / 4) / kPage * kPage : slots, owned.has_value());

    // Idle atoms are in no group, so nothing moves them.
    const Atom idle{.groups = 0, .position = tables.space.lo};
    const auto put = [&](std::uint32_t first, std::uint32_t end, std::uint32_t first_index, std::uint32_t end_index) {
      for (std::uint32_t slot = first, index = first_index; slot < end; ++slot, ++index)
        put_atom(slot, index < end_index ? atoms[index] : idle, index < end_index ? index : total);
    };
    put(0, arrays.padded_count, 0, arrays.count);
    if (owned) put(first_ghost(), slots, arrays.count, total);
    for (std::uint32_t spare = 0; spare < kSpareSlots; ++spare)
      arrays.point[arrays.padded_count + spare].w = kSpareMark<Real>;
  }

  std::uint32_t capacity() const { return capacity_; }
  std::uint32_t ghosts() const { return ghosts_; }
  std::uint32_t first_ghost() const { return arrays.padded_count + kPage; }
  std::uint32_t ghost_pages() const { return (ghosts_ + kPage - 1) / kPage; }

  void store(Atoms& atoms) const {
    for (std::uint32_t slot = 0; slot < arrays.count; ++slot) {
      Atom& atom = atoms[arrays.record[slot].index];
      atom.image = arrays.record[slot].image;
      for (int axis = 0; axis < 3; ++axis) {
        atom.position[axis] = arrays.position[axis][slot];
        atom.velocity[axis] = arrays.velocity[axis][slot];
        atom.force[axis] = arrays.force[axis][slot];
      }
    }
    for (std::uint32_t slot = first_ghost(); slot < first_ghost() + ghosts_; ++slot) {
      for (int axis = 0; axis < 3; ++axis)
        atoms[arrays.record[slot].index].position[axis] = arrays.position[axis][slot];
    }
  }

  /// Sorts by arrays.grid. The stored forces are lost; points and anchors are left to the caller.
  /// `find_cells(part, cell)` writes the cells of a part's slots.
  template <class FindCells>
  void sort(Team& team, const std::vector<Part<Real>>& parts, const std::vector<Part<Real>>& ghost_parts,
            FindCells find_cells) {
    sort_range(team, parts, arrays.count, arrays.cell_start, find_cells);
    if (arrays.ghost_cell_start != nullptr)
      sort_range(team, ghost_parts, first_ghost() + ghosts_, arrays.ghost_cell_start, find_cells);
    std::swap(arrays.position, arrays.next_position);
    std::swap(arrays.velocity, arrays.force);
    std::swap(arrays.id, spare_id_);
    std::swap(arrays.groups, spare_groups_);
    std::swap(arrays.type, spare_type_);
    std::swap(arrays.record, spare_record_);
  }

  /// By the slots before the last sort.
  const std::uint32_t* new_slots() const { return rank_; }

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const Pages& pages : storage_) total += pages.bytes();
    return total;
  }

  Arrays<Real> arrays{};

 private:
  template <class... T>
  void allocate(T*&... pointers) {
    // The extra page holds the spare slots, and what a vector load reads past the end.
    ((pointers = storage_.emplace_back((std::size_t{capacity_} + kPage) * sizeof(T)).template as<T>()), ...);
  }

  void reserve(std::uint32_t slots, bool with_ghosts) {
    storage_.clear();
    capacity_ = slots;
    for (int axis = 0; axis < 3; ++axis) {
      allocate(arrays.position[axis], arrays.next_position[axis], arrays.velocity[axis], arrays.force[axis],
               arrays.anchor[axis]);
    }
    allocate(arrays.id, arrays.groups, arrays.type, arrays.record, arrays.point, arrays.slot_of);
    allocate(cell_, rank_, source_, spare_id_, spare_groups_, spare_type_, spare_record_);
    const auto cell_starts = [&] {
      return storage_.emplace_back((CellGrid::most_cells(slots) + 1) * sizeof(std::uint32_t)).as<std::uint32_t>();
    };
    arrays.cell_start = cell_starts();
    arrays.ghost_cell_start = with_ghosts ? cell_starts() : nullptr;
  }

  void put_atom(std::uint32_t slot, const Atom& atom, std::uint32_t index) {
    for (int axis = 0; axis < 3; ++axis) {
      arrays.position[axis][slot] = atom.position[axis];
      arrays.velocity[axis][slot] = atom.velocity[axis];
    }
    arrays.id[slot] = atom.id;
    arrays.groups[slot] = atom.groups;
    arrays.type[slot] = atom.type - 1;
    arrays.record[slot] = {atom.image, index};
    source_[slot] = slot;
    if (arrays.ghost_cell_start != nullptr) arrays.slot_of[index] = slot;
  }

  /// Sorts the parts' slots before `real_end` into the spare arrays.
  template <class FindCells>
  void sort_range(Team& team, const std::vector<Part<Real>>& parts, std::uint32_t real_end, std::uint32_t* start,
                  FindCells& find_cells) {
    const std::uint32_t cells = arrays.grid.cell_count();
    const auto share = [&](int part) { return static_cast<std::uint32_t>(std::uint64_t{cells} * part / team.size()); };
    const auto end_of = [&](int part) { return std::min(parts[part].end, real_end); };

    team.each([&](int part) {
      std::fill(start + share(part), start + share(part + 1), 0);
      find_cells(parts[part], cell_);
    });
    team.each([&](int part) { rank_in_cells(parts[part].first, end_of(part), start, team.size() > 1); });

    std::vector<std::uint32_t> before(team.size() + 1, parts.front().first);
    if (team.size() > 1) {
      team.each(
          [&](int part) { before[part + 1] = std::accumulate(start + share(part), start + share(part + 1), 0U); });
      std::partial_sum(before.begin(), before.end(), before.begin());
    }
    team.each([&](int part) {
      std::exclusive_scan(start + share(part), start + share(part + 1), start + share(part), before[part]);
    });
    start[cells] = real_end;

    team.each([&](int part) {
      for (std::uint32_t slot = parts[part].first, end = end_of(part); slot < end; ++slot)
        source_[rank_[slot] += start[cell_[slot]]] = slot;
    });
    team.each([&](int part) { permute(parts[part].first, parts[part].end); });
  }

  void rank_in_cells(std::uint32_t first, std::uint32_t end, std::uint32_t* counts, bool is_shared) {
    for (std::uint32_t slot = first; slot < end; ++slot) {
      std::uint32_t& count = counts[cell_[slot]];
      rank_[slot] = is_shared ? std::atomic_ref(count).fetch_add(1, std::memory_order_relaxed) : count++;
    }
  }

  void permute(std::uint32_t first, std::uint32_t end) {
    const auto gather = [&, source = source_](auto* __restrict to, const auto* from) {
      for (std::uint32_t slot = first; slot < end; ++slot) to[slot] = from[source[slot]];
    };
    const bool are_ghosts = first > arrays.padded_count;
    for (int axis = 0; axis < 3; ++axis) {
      gather(arrays.next_position[axis], arrays.position[axis]);
      if (!are_ghosts) gather(arrays.force[axis], arrays.velocity[axis]);
    }
    gather(spare_id_, arrays.id);
    if (!are_ghosts) gather(spare_groups_, arrays.groups);
    if (arrays.tables.atom_types > 1) gather(spare_type_, arrays.type);
    gather(spare_record_, arrays.record);
    if (!arrays.tables.has_topology() && arrays.ghost_cell_start == nullptr) return;
    for (std::uint32_t slot = first; slot < end; ++slot) arrays.slot_of[spare_record_[slot].index] = slot;
  }

  std::vector<Pages> storage_;
  std::uint32_t capacity_ = 0;
  std::uint32_t ghosts_ = 0;
  std::uint32_t* cell_ = nullptr;
  std::uint32_t* rank_ = nullptr;    // within the cell, and then among all
  std::uint32_t* source_ = nullptr;  // by new slot, the old one
  std::uint32_t* spare_id_ = nullptr;
  std::uint32_t* spare_groups_ = nullptr;
  std::uint32_t* spare_type_ = nullptr;
  Record* spare_record_ = nullptr;
};

}  // namespace lockstep::cpu
