#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "lockstep/backend/cpu/kernels.hpp"
#include "lockstep/backend/cpu/pages.hpp"

namespace lockstep::cpu {

/// The storage behind a PullList.
class PullStorage {
 public:
  void clear() { count_ = 0; }

  void add(std::uint32_t owner, const ListedPull& pull, const std::uint32_t* slot_of) {
    if (count_ + kBondsAtOnce >= fields_[0].size()) {
      for (std::vector<std::uint32_t>& field : fields_) field.resize(count_ + count_ / 4 + 2 * kBondsAtOnce);
    }
    const std::array words{owner, slot_of[pull.partner], slot_of[pull.third], pull.column, pull.kind};
    for (std::size_t field = 0; field < words.size(); ++field) fields_[field][count_] = words[field];
    ++count_;
  }

  PullList padded() {
    for (std::vector<std::uint32_t>& field : fields_) {
      for (std::size_t at = count_; at < padded_bonds(count_); ++at) field[at] = field[0];
    }
    return {fields_[0].data(), fields_[1].data(), fields_[2].data(), fields_[3].data(), fields_[4].data(), count_};
  }

  std::size_t bytes() const { return fields_.size() * fields_[0].size() * sizeof(std::uint32_t); }

 private:
  std::array<std::vector<std::uint32_t>, 5> fields_;
  std::size_t count_ = 0;
};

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
    if (arrays.tables.arms.begin != nullptr || arrays.tables.weighted.begin != nullptr) list_pulls(arrays, part);
    if (arrays.tables.bonded.begin == nullptr) return;
    // Bonds only need their atoms' new slots, but over time their order loses touch with that of the atoms.
    if (builds_++ % kBuildsPerBondOrder == 0) {
      list_bonds(arrays, part);
    } else {
      for (std::size_t bond = 0; bond < padded_bonds(part.bonds.count); ++bond) {
        bond_first_[bond] = new_slots[bond_first_[bond]];
        bond_second_[bond] = new_slots[bond_second_[bond]];
      }
    }
    for (std::size_t bond = 0; bond < part.bonds.count && !touches_.empty(); ++bond) {
      touches_[bond_first_[bond] / kPage] = touches_[bond_second_[bond] / kPage] = 1;
    }
  }

  /// After the topology has changed.
  void forget_links(Part<Real>& part) {
    builds_ = 0;
    static_cast<LinkLists&>(part) = {};
  }

  /// Untouched pages are not counted.
  std::size_t bytes(const Part<Real>& part) const {
    const std::size_t slots = part.end - part.first + kPage * std::ranges::count(touches_, 1);
    return slots * sizeof(Quad<Real>) + (5 * part.pairs.groups + 3 * bond_first_.size()) * sizeof(std::uint32_t) +
           angles_.bytes() + weighted_pairs_.bytes();
  }

 private:
  /// With more runners, building the lists is cheaper than looking around each.
  static constexpr std::uint32_t kAtomsPerRunner = 24;
  static constexpr int kBuildsPerBondOrder = 16;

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

  /// A bond belongs to the atom that comes first in id order.
  void list_bonds(const Arrays<Real>& arrays, Part<Real>& part) {
    const Partners bonded = arrays.tables.bonded;
    std::size_t count = 0;
    for (std::uint32_t slot = part.first, end = part.real_end(arrays); slot < end; ++slot) {
      const std::uint32_t index = arrays.record[slot].index;
      const std::uint32_t first_bond = bonded.begin[index];
      const std::uint32_t end_bond = bonded.begin[index + 1];
      reserve_bonds(count + (end_bond - first_bond) + kBondsAtOnce);
      for (std::uint32_t at = first_bond; at < end_bond; ++at) {
        bond_first_[count] = slot;
        bond_second_[count] = bonded.partner[at];
        bond_type_[count] = arrays.tables.bond_type[at];
        count += bonded.partner[at] > index ? 1 : 0;
      }
    }
    for (std::size_t bond = 0; bond < count; ++bond) bond_second_[bond] = arrays.slot_of[bond_second_[bond]];
    for (std::size_t bond = count; bond < padded_bonds(count); ++bond) {
      for (auto* field : {&bond_first_, &bond_second_, &bond_type_}) (*field)[bond] = (*field)[0];
    }
    part.bonds = {bond_first_.data(), bond_second_.data(), bond_type_.data(), count};
  }

  void list_pulls(const Arrays<Real>& arrays, Part<Real>& part) {
    const ListedPulls arms = arrays.tables.arms;
    const ListedPulls weighted = arrays.tables.weighted;
    angles_.clear();
    weighted_pairs_.clear();
    for (std::uint32_t slot = part.first, end = part.real_end(arrays); slot < end; ++slot) {
      const std::uint32_t index = arrays.record[slot].index;
      for (std::uint32_t at = arms.first(index); at < arms.end(index); ++at) {
        const ListedPull& pull = arms.pull[at];
        if (pull.kind == ListedPull::kAtVertex && pull.partner < pull.third) angles_.add(slot, pull, arrays.slot_of);
      }
      for (std::uint32_t at = weighted.first(index); at < weighted.end(index); ++at) {
        if (index < weighted.pull[at].partner) weighted_pairs_.add(slot, weighted.pull[at], arrays.slot_of);
      }
    }
    part.angles = angles_.padded();
    part.weighted_pairs = weighted_pairs_.padded();
    for (const PullList& list : {part.angles, part.weighted_pairs}) {
      for (std::size_t at = 0; at < list.count && !touches_.empty(); ++at)
        touches_[list.partner[at] / kPage] = touches_[list.third[at] / kPage] = 1;
    }
  }

  void reserve_bonds(std::size_t count) {
    if (count <= bond_first_.size()) return;
    for (auto* field : {&bond_first_, &bond_second_, &bond_type_}) field->resize(count + count / 4);
  }

  Pages sums_;
  std::vector<std::uint8_t> touches_;
  std::vector<std::uint32_t> runners_;
  std::int64_t builds_ = 0;
  Pages owners_;
  Pages partners_;
  std::vector<std::uint32_t> bond_first_;
  std::vector<std::uint32_t> bond_second_;
  std::vector<std::uint32_t> bond_type_;
  PullStorage angles_;
  PullStorage weighted_pairs_;
};

}  // namespace lockstep::cpu
