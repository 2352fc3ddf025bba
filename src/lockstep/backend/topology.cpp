#include "lockstep/backend/topology.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/quanta.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMostPartners = std::numeric_limits<std::int32_t>::max();

std::array<std::uint32_t, 2> ends_of(const System& system, const Bond& bond, int least_type = 1) {
  const auto first = find_atom(system.atoms, bond.first);
  const auto second = find_atom(system.atoms, bond.second);
  const auto fault = [&](std::string_view cause) {
    return Error(fmt::format("the bond between atoms {} and {} {}", bond.first, bond.second, cause));
  };
  if (!first || !second) throw fault("names an atom that does not exist");
  if (first == second) throw fault("ties an atom to itself");
  if (bond.type < least_type || bond.type > system.bond_types)
    throw fault(fmt::format("has the unknown type {}", bond.type));
  return {static_cast<std::uint32_t>(*first), static_cast<std::uint32_t>(*second)};
}

/// The first, the vertex and the last.
std::array<std::uint32_t, 3> atoms_of(const System& system, const Angle& angle, int least_type = 1) {
  const auto first = find_atom(system.atoms, angle.first);
  const auto vertex = find_atom(system.atoms, angle.vertex);
  const auto last = find_atom(system.atoms, angle.last);
  const auto fault = [&](std::string_view cause) {
    return Error(fmt::format("the angle of atoms {}, {} and {} {}", angle.first, angle.vertex, angle.last, cause));
  };
  if (!first || !vertex || !last) throw fault("names an atom that does not exist");
  if (first == vertex || vertex == last || first == last) throw fault("names an atom twice");
  if (angle.type < least_type || angle.type > system.angle_types)
    throw fault(fmt::format("has the unknown type {}", angle.type));
  return {static_cast<std::uint32_t>(*first), static_cast<std::uint32_t>(*vertex), static_cast<std::uint32_t>(*last)};
}

std::array<std::uint32_t, 4> atoms_of(const System& system, LinkKind kind, const Dihedral& torsion,
                                      int least_type = 1) {
  const auto fault = [&](std::string_view cause) {
    return Error(fmt::format("the {} of atoms {}, {}, {} and {} {}", name_of(kind), torsion.first, torsion.second,
                             torsion.third, torsion.fourth, cause));
  };
  const std::array ids{torsion.first, torsion.second, torsion.third, torsion.fourth};
  std::array<std::uint32_t, 4> atoms{};
  for (std::size_t place = 0; place < ids.size(); ++place) {
    const auto index = find_atom(system.atoms, ids[place]);
    if (!index) throw fault("names an atom that does not exist");
    if (std::count(ids.begin(), ids.end(), ids[place]) > 1) throw fault("names an atom twice");
    atoms[place] = static_cast<std::uint32_t>(*index);
  }
  if (torsion.type < least_type || torsion.type > system.types_of(kind))
    throw fault(fmt::format("has the unknown type {}", torsion.type));
  return atoms;
}

/// Groups entries by atom, and returns the most that one has. `for_each(add)` calls add(index, entry) for them all, and
/// `place(at, entry)` stores one, after `resize(count)`.
template <class ForEach, class Resize, class Place>
std::uint32_t group_by_atom(std::size_t atoms, std::vector<std::uint32_t>& begin, ForEach for_each, Resize resize,
                            Place place) {
  begin.assign(atoms + 1, 0);
  std::size_t total = 0;
  for_each([&](std::uint32_t index, const auto& /*entry*/) {
    ++begin[index + 1];
    if (++total > kMostPartners) throw Error("there are more than 2^30 bonds, or places in other links");
  });
  const std::uint32_t most = std::ranges::max(begin);
  std::partial_sum(begin.begin(), begin.end(), begin.begin());
  resize(total);
  std::vector<std::uint32_t> next = begin;
  for_each([&](std::uint32_t index, const auto& entry) { place(next[index]++, entry); });
  return most;
}

/// Idle bonds too, among them those of type 0, which were removed but for their special pairs.
PartnerLists list_all_bonds(const System& system) {
  PartnerLists lists;
  const auto for_each = [&](const auto& add) {
    for (const LongList<Bond>* bonds : {&system.bonds, &system.idle_bonds}) {
      for (const Bond& bond : *bonds) {
        const auto ends = ends_of(system, bond, 0);
        for (int side = 0; side < 2; ++side) add(ends[side], ends[1 - side]);
      }
    }
  };
  lists.most = group_by_atom(
      system.atoms.size(), lists.begin, for_each, [&](std::size_t count) { lists.partner.resize(count); },
      [&](std::uint32_t at, std::uint32_t partner) { lists.partner[at] = partner; });
  return lists;
}

/// Walks outwards along bonds from one atom after another.
class BondWalker {
 public:
  BondWalker(const System& system, const PartnerLists& bonded)
      : bonded_(bonded),
        is_limited_{false, system.force_field.special_needs_angle, system.force_field.special_needs_dihedral},
        marks_(system.atoms.size()) {
    if (!is_limited_[1] && !is_limited_[2]) return;
    const auto admit = [&](int level, std::uint32_t a, std::uint32_t b) {
      if (is_limited_[level]) admitted_[level].emplace_back(std::minmax(a, b));
    };
    for (const LongList<Angle>* angles : {&system.angles, &system.idle_angles}) {
      for (const Angle& angle : *angles) {
        const auto atoms = atoms_of(system, angle, 0);
        admit(1, atoms[0], atoms[2]);
      }
    }
    for (const LongList<Dihedral>* dihedrals : {&system.dihedrals, &system.idle_dihedrals}) {
      for (const Dihedral& dihedral : *dihedrals) {
        const auto atoms = atoms_of(system, LinkKind::dihedral, dihedral, 0);
        admit(1, atoms[0], atoms[2]);
        admit(1, atoms[1], atoms[3]);
        admit(2, atoms[0], atoms[3]);
      }
    }
    for (std::vector<Ends>& pairs : admitted_) std::sort(pairs.begin(), pairs.end());
  }

  /// Calls visit(other, level) once for each atom within `depth` bonds.
  template <class Visit>
  void walk(std::uint32_t atom, int depth, Visit visit) {
    front_.assign(1, atom);
    for (int level = 0; level < depth; ++level) {
      advance(atom);
      for (const std::uint32_t other : front_) {
        if (marks_[other].visited_from == atom || !counts(level, atom, other)) continue;
        marks_[other].visited_from = atom;
        visit(other, level);
      }
    }
  }

 private:
  struct Mark {
    std::uint32_t visited_from = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t front = 0;
  };

  bool counts(int level, std::uint32_t a, std::uint32_t b) const {
    return !is_limited_[level] ||
           std::binary_search(admitted_[level].begin(), admitted_[level].end(), Ends(std::minmax(a, b)));
  }

  /// An atom can be in several fronts, since one that was passed over may count at the next level.
  void advance(std::uint32_t origin) {
    std::swap(front_, behind_);
    front_.clear();
    marks_[origin].front = ++fronts_;
    for (const std::uint32_t from : behind_) {
      for (std::uint32_t at = bonded_.begin[from]; at < bonded_.begin[from + 1]; ++at) {
        const std::uint32_t other = bonded_.partner[at];
        if (std::exchange(marks_[other].front, fronts_) != fronts_) front_.push_back(other);
      }
    }
  }

  using Ends = std::pair<std::uint32_t, std::uint32_t>;

  const PartnerLists& bonded_;
  const std::array<bool, 3> is_limited_;  // by level, to the pairs that angles and dihedrals admit
  std::array<std::vector<Ends>, 3> admitted_;
  std::vector<Mark> marks_;
  std::vector<std::uint32_t> front_;
  std::vector<std::uint32_t> behind_;
  std::uint32_t fronts_ = 0;
};

bool is_plain(const LinkFields& field, int level, bool has_coulomb) {
  return field.special_weights[level] == 1 && (!has_coulomb || field.coulomb_weights[level] == 1);
}

bool has_force(const BondField& field) { return !field.style.empty() && field.style != Zero::kName; }

template <class Add>
void for_each_torsion_entry(const System& system, LinkKind kind, const Add& add) {
  const bool is_improper = kind == LinkKind::improper;
  const bool acts = has_force(system.force_field.of(kind));
  for (const Dihedral& torsion : is_improper ? system.impropers : system.dihedrals) {
    const std::array<std::uint32_t, 4> atoms = atoms_of(system, kind, torsion);
    for (std::uint32_t place = 0; place < 4 && acts; ++place) {
      const auto other = [&](std::uint32_t k) { return atoms[k < place ? k : k + 1]; };
      add(atoms[place],
          ListedTorsion{{other(0), other(1), other(2)}, ListedTorsion::code_of(torsion.type - 1, is_improper, place)});
    }
  }
}

template <class Add>
void for_each_angle_pull(const System& system, const Add& add) {
  for (const Angle& angle : system.angles) {
    const auto [first, vertex, last] = atoms_of(system, angle);
    if (!has_force(system.force_field.angle)) continue;
    const auto column = static_cast<std::uint32_t>(angle.type - 1);
    add(first, ListedPull{vertex, last, column, ListedPull::kAtEnd});
    add(last, ListedPull{vertex, first, column, ListedPull::kAtEnd});
    add(vertex, ListedPull{first, last, column, ListedPull::kAtVertex});
    add(vertex, ListedPull{last, first, column, ListedPull::kAtVertex});
  }
}

template <class Add>
void for_each_weighted_pull(const System& system, const SpecialPairs& special, const std::vector<Shunning>& shunning,
                            bool has_coulomb, const Add& add) {
  const ForceField& field = system.force_field;
  const PartnerLists& lists = special.lists;
  for (std::uint32_t index = 0; index + 1 < lists.begin.size(); ++index) {
    for (std::uint32_t at = lists.begin[index]; at < lists.begin[index + 1]; ++at) {
      const std::uint32_t other = lists.partner[at];
      const std::uint32_t level = special.level[at];
      if (field.special_weights[level] == 0 && (!has_coulomb || field.coulomb_weights[level] == 0)) continue;
      if (!shunning.empty() && shunning[index].shuns(shunning[other])) continue;
      const int column = (system.atoms[index].type - 1) * system.atom_types() + system.atoms[other].type - 1;
      add(index, ListedPull{other, other, static_cast<std::uint32_t>(column), ListedPull::kWeighted + level});
    }
  }
}

template <class ForEach>
PullLists list_pulls(const System& system, const ForEach& for_each) {
  PullLists lists;
  lists.most = group_by_atom(
      system.atoms.size(), lists.begin, for_each, [&](std::size_t count) { lists.pull.resize(count); },
      [&](std::uint32_t at, const ListedPull& pull) { lists.pull[at] = pull; });
  if (lists.pull.empty()) return {};
  return lists;
}

}  // namespace

PartnerLists list_bonds(const System& system, std::vector<std::uint32_t>& types) {
  PartnerLists lists;
  if (system.bonds.empty()) return lists;
  using Entry = std::pair<std::uint32_t, std::uint32_t>;
  const auto for_each = [&](const auto& add) {
    for (const Bond& bond : system.bonds) {
      const auto ends = ends_of(system, bond);
      for (int side = 0; side < 2; ++side) add(ends[side], Entry(ends[1 - side], bond.type - 1));
    }
  };
  const auto resize = [&](std::size_t count) {
    lists.partner.resize(count);
    types.resize(count);
  };
  lists.most =
      group_by_atom(system.atoms.size(), lists.begin, for_each, resize, [&](std::uint32_t at, const Entry& entry) {
        lists.partner[at] = entry.first;
        types[at] = entry.second;
      });
  return lists;
}

int special_depth(const LinkFields& field, bool has_coulomb) {
  int depth = 3;
  while (depth > 0 && is_plain(field, depth - 1, has_coulomb)) --depth;
  return depth;
}

SpecialPairs list_special_pairs(const System& system, std::size_t listed, const PartnerLists& bonded,
                                bool has_coulomb) {
  const int depth = special_depth(system.force_field, has_coulomb);
  if (depth == 0 || (system.bonds.empty() && system.idle_bonds.empty())) return {};

  SpecialPairs special;
  PartnerLists& lists = special.lists;
  const PartnerLists with_idle = system.idle_bonds.empty() ? PartnerLists() : list_all_bonds(system);
  BondWalker walker(system, system.idle_bonds.empty() ? bonded : with_idle);
  lists.begin.push_back(0);
  for (std::uint32_t atom = 0; atom < system.atoms.size(); ++atom) {
    walker.walk(atom, atom < listed ? depth : 0, [&](std::uint32_t other, int level) {
      if (is_plain(system.force_field, level, has_coulomb)) return;
      lists.partner.push_back(other);
      special.level.push_back(static_cast<std::uint8_t>(level));
    });
    if (lists.partner.size() > kMostPartners) throw Error("special_bonds excludes more than 2^30 pairs");
    lists.most = std::max(lists.most, static_cast<std::uint32_t>(lists.partner.size()) - lists.begin.back());
    lists.begin.push_back(static_cast<std::uint32_t>(lists.partner.size()));
  }
  if (lists.partner.empty()) return {};
  return special;
}

std::vector<Shunning> list_shunning(const System& system) {
  const Exclusions& exclusions = system.force_field.exclusions;
  std::vector<Shunning> all;
  if (exclusions.groups_named() == 0) return all;
  const auto joined = [](const std::vector<GroupMask>& masks) {
    return std::accumulate(masks.begin(), masks.end(), GroupMask{0}, std::bit_or());
  };
  const GroupMask within = joined(exclusions.within_molecules);
  const GroupMask between = joined(exclusions.between_molecules);
  for (const Atom& atom : system.atoms) {
    GroupMask anywhere = 0;
    for (const auto& [first, second] : exclusions.groups) {
      if ((atom.groups & first) != 0) anywhere |= second;
      if ((atom.groups & second) != 0) anywhere |= first;
    }
    all.push_back({atom.groups, atom.molecule, anywhere | (atom.groups & within), anywhere | (atom.groups & between)});
  }
  return all;
}

PullLists list_arms(const System& system) {
  if (system.angles.empty()) return {};
  return list_pulls(system, [&](const auto& add) { for_each_angle_pull(system, add); });
}

TorsionLists list_torsions(const System& system) {
  if (system.dihedrals.empty() && system.impropers.empty()) return {};
  TorsionLists lists;
  const auto for_each = [&](const auto& add) {
    for (const LinkKind kind : {LinkKind::dihedral, LinkKind::improper}) for_each_torsion_entry(system, kind, add);
  };
  lists.most = group_by_atom(
      system.atoms.size(), lists.begin, for_each, [&](std::size_t count) { lists.torsion.resize(count); },
      [&](std::uint32_t at, const ListedTorsion& torsion) { lists.torsion[at] = torsion; });
  if (lists.torsion.empty()) return {};
  return lists;
}

PullLists list_weighted_pairs(const System& system, const SpecialPairs& special, const std::vector<Shunning>& shunning,
                              bool has_coulomb) {
  if (special.level.empty()) return {};
  return list_pulls(system,
                    [&](const auto& add) { for_each_weighted_pull(system, special, shunning, has_coulomb, add); });
}

}  // namespace lockstep
