#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "lockstep/backend/cpu/kernels.hpp"
#include "lockstep/backend/cpu/link_storage.hpp"
#include "lockstep/backend/cpu/pages.hpp"

namespace lockstep::cpu {

/// The storage behind a PairList.
class PairStorage {
 public:
  template <class Real>
  void build(const Arrays<Real>& arrays, const Kernels<Real>& kernels, Part<Real>& part) {
    PairList& list = part.pairs;
    list.groups = 0;
    list.longest_row = 0;
    if (list.capacity == 0) reserve(list, std::size_t{4} * (part.end - part.first + kPage));
    if (!(arrays.grid.radius_squared > 0)) return;
    for (std::uint32_t slot = part.first; (slot = kernels.list_pairs(arrays, part, slot)) != part.end;)
      reserve(list, list.capacity + list.capacity / 2);
  }

 private:
  void reserve(PairList& list, std::size_t capacity) {
    Pages owners(capacity * sizeof(std::uint32_t));
    Pages partners(4 * capacity * sizeof(std::uint32_t));
    std::copy_n(list.owner, list.groups, owners.as<std::uint32_t>());
    std::copy_n(list.partner, 4 * list.groups, partners.as<std::uint32_t>());
    owners_ = std::move(owners);
    partners_ = std::move(partners);
    list.owner = owners_.as<std::uint32_t>();
    list.partner = partners_.as<std::uint32_t>();
    list.capacity = capacity;
  }

  Pages owners_;
  Pages partners_;
};

/// Owns the lists and sums of one part, and lets them grow.
template <class Real>
class PartLists {
 public:
  /// Gives the part sums for so many slots, all zero.
  void reserve(std::uint32_t slots, Part<Real>& part, bool is_shared) {
    sums_ = Pages((std::size_t{slots} + kPage) * sizeof(Quad<Real>));
    touches_.assign(is_shared ? slots / kPage + 1 : 0, 0);
    part.sums = sums_.as<Quad<Real>>();
    part.touches = is_shared ? touches_.data() : nullptr;
  }

  void build(const Arrays<Real>& arrays, const Kernels<Real>& kernels, Part<Real>& part,
             const std::uint32_t* new_slots) {
    runners_.resize((part.end - part.first) / kAtomsPerRunner + 32);
    part.runners = runners_.data();
    part.most_runners = static_cast<std::uint32_t>(runners_.size());
    std::ranges::fill(touches_, 0);
    pairs_.build(arrays, kernels, part);
    if (arrays.ghost_cell_start != nullptr) {
      border.first = part.first;
      border.end = part.end;
      border.sums = foreign.sums = part.sums;
      border.touches = part.touches;
      border_pairs_.build(arrays, kernels, border);
      border.end = border.first;
    }
    links_.build(arrays, part.first, part.real_end(arrays), {&part, &border, &foreign}, new_slots);
    if (!touches_.empty()) links_.mark_pages(touches_.data());
  }

  /// After the topology has changed.
  void forget_links(Part<Real>& part) { links_.forget({&part, &border, &foreign}); }

  /// Clears what no pass takes: the sums of ghosts and spare slots, and with `from` 0 those of forces not yet complete.
  void clear_sums(const Arrays<Real>& arrays, const Part<Real>& part, std::uint32_t from, std::uint32_t end) {
    for (std::uint32_t page = from; page < end; page += kPage) {
      const bool is_own = (page >= part.first && page < part.end) || page == arrays.padded_count;
      if (is_own || touches_.empty() || touches_[page / kPage] != 0)
        std::memset(part.sums + page, 0, kPage * sizeof *part.sums);
    }
  }

  /// Untouched pages are not counted.
  std::size_t bytes(const Part<Real>& part) const {
    const std::size_t slots = part.end - part.first + kPage * std::ranges::count(touches_, 1);
    const std::size_t groups = part.pairs.groups + border.pairs.groups;
    return slots * sizeof(Quad<Real>) + 5 * groups * sizeof(std::uint32_t) + links_.bytes();
  }

  // A domain's part has more lists, which add to its sums but have no atoms: see LinkStorage::Sides.
  Part<Real> border = {{}, 0, 0, {}, nullptr, nullptr, nullptr, 0, true};
  Part<Real> foreign{};

 private:
  /// With more runners, building the lists is cheaper than looking around each.
  static constexpr std::uint32_t kAtomsPerRunner = 24;

  Pages sums_;
  std::vector<std::uint8_t> touches_;
  std::vector<std::uint32_t> runners_;
  PairStorage pairs_;
  PairStorage border_pairs_;
  LinkStorage links_;
};

}  // namespace lockstep::cpu
