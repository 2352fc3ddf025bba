#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "lockstep/backend/cpu/kernels.hpp"
#include "lockstep/backend/cpu/link_storage.hpp"
#include "lockstep/backend/cpu/pages.hpp"

namespace lockstep::cpu {

/// Owns the lists and sums of one part, and lets them grow.
template <class Real>
class PartLists {
 public:
  PartLists(const Arrays<Real>& arrays, Part<Real>& part, bool is_shared)
      : sums_((std::size_t{arrays.padded_count} + kSpareSlots) * sizeof(Quad<Real>)),
        touches_(is_shared ? arrays.padded_count / kPage + 1 : 0) {
    part.sums = sums_.as<Quad<Real>>();
    part.touches = is_shared ? touches_.data() : nullptr;
    reserve_pairs(part.pairs, std::size_t{4} * (part.end - part.first));
  }

  void build(const Arrays<Real>& arrays, const Kernels<Real>& kernels, Part<Real>& part,
             const std::uint32_t* new_slots) {
    runners_.resize((part.end - part.first) / kAtomsPerRunner + 32);
    part.runners = runners_.data();
    part.most_runners = static_cast<std::uint32_t>(runners_.size());
    std::ranges::fill(touches_, 0);
    part.pairs.groups = 0;
    part.pairs.longest_row = 0;
    if (arrays.grid.radius_squared > 0) {
      for (std::uint32_t slot = part.first; (slot = kernels.list_pairs(arrays, part, slot)) != part.end;) {
        reserve_pairs(part.pairs, part.pairs.capacity + part.pairs.capacity / 2);
      }
    }
    links_.build(arrays, part, new_slots);
    if (!touches_.empty()) links_.mark_pages(touches_.data());
  }

  /// After the topology has changed.
  void forget_links(Part<Real>& part) { links_.forget(part); }

  /// Untouched pages are not counted.
  std::size_t bytes(const Part<Real>& part) const {
    const std::size_t slots = part.end - part.first + kPage * std::ranges::count(touches_, 1);
    return slots * sizeof(Quad<Real>) + 5 * part.pairs.groups * sizeof(std::uint32_t) + links_.bytes();
  }

 private:
  /// With more runners, building the lists is cheaper than looking around each.
  static constexpr std::uint32_t kAtomsPerRunner = 24;

  void reserve_pairs(PairList& list, std::size_t capacity) {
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

  Pages sums_;
  std::vector<std::uint8_t> touches_;
  std::vector<std::uint32_t> runners_;
  Pages owners_;
  Pages partners_;
  LinkStorage links_;
};

}  // namespace lockstep::cpu
