#include "lockstep/backend/cpu/link_storage.hpp"

#include <algorithm>

namespace lockstep::cpu {
namespace {

template <class Real>
std::uint32_t part_of(const PartTables<Real>& parts, std::uint32_t column) {
  return parts.count > 0 ? parts.part_of[column] : 0;
}

}  // namespace

void LinkColumns::clear(int slots, int words) {
  slots_ = slots;
  words_ = words;
  count_ = 0;
}

void LinkColumns::add(const std::array<std::uint32_t, kMostWords>& link) {
  if (count_ + kBondsAtOnce >= columns_[0].size()) {
    for (int word = 0; word < words_; ++word) columns_[word].resize(count_ + count_ / 4 + 2 * kBondsAtOnce);
  }
  for (int word = 0; word < words_; ++word) columns_[word][count_] = link[word];
  ++count_;
}

void LinkColumns::pad() {
  for (int word = 0; word < words_; ++word) {
    for (std::size_t at = count_; at < padded_bonds(count_); ++at) columns_[word][at] = columns_[word][0];
  }
}

void LinkColumns::renumber(const std::uint32_t* new_slots) {
  for (int word = 0; word < slots_; ++word) {
    std::uint32_t* const slots = columns_[word].data();
    for (std::size_t at = 0, end = padded_bonds(count_); at < end; ++at) slots[at] = new_slots[slots[at]];
  }
}

void LinkColumns::mark_pages(std::uint8_t* touches) const {
  for (int word = 0; word < slots_; ++word) {
    const std::uint32_t* const slots = columns_[word].data();
    for (std::size_t at = 0, end = count_; at < end; ++at) touches[slots[at] / kPage] = 1;
  }
}

template <class Real>
void LinkStorage::build(const Arrays<Real>& arrays, std::uint32_t first, std::uint32_t end, const Sides& sides,
                        const std::uint32_t* new_slots) {
  // Links only need their atoms' new slots, but over time their order loses touch with that of the atoms.
  constexpr int kBuildsPerOrder = 16;
  if (!arrays.tables.has_topology()) return;
  if (builds_++ % kBuildsPerOrder != 0) {
    for (LinkColumns& list : lists_) list.renumber(new_slots);
    return;
  }
  clear();
  for (std::uint32_t slot = first; slot < end; ++slot) {
    list_ties_of(arrays, slot);
    list_bends_of(arrays, slot);
  }
  publish(sides);
}

template void LinkStorage::build(const Arrays<float>&, std::uint32_t, std::uint32_t, const Sides&,
                                 const std::uint32_t*);
template void LinkStorage::build(const Arrays<double>&, std::uint32_t, std::uint32_t, const Sides&,
                                 const std::uint32_t*);

void LinkStorage::forget(const Sides& sides) {
  builds_ = 0;
  clear();
  publish(sides);
}

void LinkStorage::mark_pages(std::uint8_t* touches) const {
  for (const LinkColumns& list : lists_) list.mark_pages(touches);
}

std::size_t LinkStorage::bytes() const {
  std::size_t total = 0;
  for (const LinkColumns& list : lists_) total += list.bytes();
  return total;
}

void LinkStorage::clear() {
  for (const int side : {0, kBorder, kForeign}) {
    for (int part = 0; part < kMostSubStyles; ++part) {
      lists_[side + kBonds + part].clear(2, 3);
      lists_[side + kAngles + part].clear(3, 4);
    }
    lists_[side + kWeighted].clear(2, 4);
    for (int kind = 0; kind < 2; ++kind) lists_[side + kTorsions + kind].clear(4, 5);
  }
}

void LinkStorage::publish(const Sides& sides) {
  for (LinkColumns& list : lists_) list.pad();
  for (std::size_t side = 0; side < sides.size(); ++side) {
    LinkLists& lists = *sides[side];
    const LinkColumns* const own = lists_.data() + side * kBorder;
    for (int part = 0; part < kMostSubStyles; ++part) {
      const LinkColumns& bonds = own[kBonds + part];
      const LinkColumns& angles = own[kAngles + part];
      lists.bonds[part] = {bonds[0], bonds[1], bonds[2], bonds.count()};
      lists.angles[part] = {angles[0], angles[1], angles[2], angles[3], nullptr, angles.count()};
    }
    const LinkColumns& pairs = own[kWeighted];
    lists.weighted_pairs = {pairs[0], pairs[1], pairs[1], pairs[2], pairs[3], pairs.count()};
    for (int kind = 0; kind < 2; ++kind) {
      const LinkColumns& torsions = own[kTorsions + kind];
      lists.torsions[kind] = {{torsions[0], torsions[1], torsions[2], torsions[3]}, torsions[4], torsions.count()};
    }
  }
}

/// A bond or a weighted pair belongs to the atom with the lower index. Ghosts have the highest.
template <class Real>
void LinkStorage::list_ties_of(const Arrays<Real>& arrays, std::uint32_t slot) {
  const LinkTables<Real>& tables = arrays.tables;
  const std::uint32_t* const slot_of = arrays.slot_of;
  const std::uint32_t index = arrays.record[slot].index;
  const auto side_of = [&](std::uint32_t partner) { return partner < arrays.count ? 0 : kBorder; };
  for (std::uint32_t at = tables.bonded.first(index); at < tables.bonded.end(index); ++at) {
    const std::uint32_t partner = tables.bonded.partner[at];
    const std::uint32_t column = tables.bond_type[at];
    if (index < partner)
      lists_[side_of(partner) + kBonds + part_of(tables.bond_parts, column)].add({slot, slot_of[partner], column});
  }
  for (std::uint32_t at = tables.weighted.first(index); at < tables.weighted.end(index); ++at) {
    const ListedPull& pull = tables.weighted.pull[at];
    if (index < pull.partner)
      lists_[side_of(pull.partner) + kWeighted].add({slot, slot_of[pull.partner], pull.column, pull.kind});
  }
}

/// An angle belongs to its vertex, and a torsion to its second atom. If that is a ghost, the lowest index lists it.
template <class Real>
void LinkStorage::list_bends_of(const Arrays<Real>& arrays, std::uint32_t slot) {
  const LinkTables<Real>& tables = arrays.tables;
  const std::uint32_t* const slot_of = arrays.slot_of;
  const std::uint32_t index = arrays.record[slot].index;
  for (std::uint32_t at = tables.arms.first(index); at < tables.arms.end(index); ++at) {
    const ListedPull& pull = tables.arms.pull[at];
    const std::size_t list = kAngles + part_of(tables.angle_parts, pull.column);
    if (pull.kind == ListedPull::kAtVertex && pull.partner < pull.third)
      lists_[list].add({slot, slot_of[pull.partner], slot_of[pull.third], pull.column});
    if (pull.kind == ListedPull::kAtEnd && pull.partner >= arrays.count && index < pull.third)
      lists_[kForeign + list].add({slot_of[pull.partner], slot, slot_of[pull.third], pull.column});
  }
  for (std::uint32_t at = tables.torsions.first(index); at < tables.torsions.end(index); ++at) {
    const ListedTorsion& torsion = tables.torsions.torsion[at];
    const std::uint32_t second = torsion.atom<1>(index);
    if (second != index && (second < arrays.count || index > std::ranges::min(torsion.other))) continue;
    lists_[(second == index ? 0 : kForeign) + kTorsions + torsion.improper()].add(
        {slot_of[torsion.atom<0>(index)], slot_of[second], slot_of[torsion.atom<2>(index)],
         slot_of[torsion.atom<3>(index)], static_cast<std::uint32_t>(torsion.column())});
  }
}

}  // namespace lockstep::cpu
