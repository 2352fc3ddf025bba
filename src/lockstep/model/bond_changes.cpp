#include "lockstep/model/bond_changes.hpp"

#include <map>
#include <vector>

namespace lockstep {
namespace {

/// Bonds that share no atom.
class Matching {
 public:
  Matching(const Atoms& atoms, std::span<const Bond> bonds) : atoms_(atoms), partner_(atoms.size()) {
    for (const Bond& bond : bonds) {
      partner_[find_atom(atoms, bond.first).value()] = bond.second;
      partner_[find_atom(atoms, bond.second).value()] = bond.first;
    }
  }

  /// 0 for none.
  AtomId partner_of(AtomId atom) const { return partner_[find_atom(atoms_, atom).value()]; }
  bool has(AtomId a, AtomId b) const { return partner_of(a) == b; }

 private:
  const Atoms& atoms_;
  std::vector<AtomId> partner_;
};

using BondedAtoms = std::map<AtomId, std::vector<AtomId>>;

/// The partners of the atoms that are at most one bond from a new bond, in the order of their bonds.
BondedAtoms partners_near(const System& system, const Matching& formed) {
  std::vector<bool> is_near(system.atoms.size());
  const auto index = [&](AtomId atom) { return find_atom(system.atoms, atom).value(); };
  for (const Bond& bond : system.bonds) {
    if (formed.partner_of(bond.first) != 0 || formed.partner_of(bond.second) != 0)
      is_near[index(bond.first)] = is_near[index(bond.second)] = true;
  }
  BondedAtoms partners;
  const auto add = [&](AtomId atom, AtomId partner) {
    if (!is_near[index(atom)]) return;
    std::vector<AtomId>& own = partners[atom];
    std::erase(own, partner);  // two bonds may join the same atoms
    own.push_back(partner);
  };
  for (const Bond& bond : system.bonds) {
    add(bond.first, bond.second);
    add(bond.second, bond.first);
  }
  return partners;
}

/// The new bond is the centre's last.
void add_links_around(System& system, AtomId centre, const std::vector<AtomId>& partners, const InducedTypes& induced) {
  const std::size_t older = partners.size() - 1;
  for (std::size_t a = 0; a < older; ++a) {
    if (induced.angle != 0) system.angles.push_back({induced.angle, partners[a], centre, partners.back()});
    for (std::size_t b = a + 1; b < older && induced.improper != 0; ++b)
      system.impropers.push_back({induced.improper, centre, partners[a], partners[b], partners.back()});
  }
}

void add_dihedrals_about(System& system, const BondedAtoms& partners, const Matching& formed, const Bond& axis,
                         int type) {
  const AtomId second = axis.first;
  const AtomId third = axis.second;
  for (const AtomId first : partners.at(second)) {
    for (const AtomId last : partners.at(third)) {
      if (first == third || last == second || first == last) continue;
      if (formed.has(first, second) || formed.has(second, third) || formed.has(third, last))
        system.dihedrals.push_back({type, first, second, third, last});
    }
  }
}

}  // namespace

void form_bonds(System& system, std::span<const Bond> bonds, const InducedTypes& induced) {
  system.bonds.append(bonds);
  if (induced.angle == 0 && induced.dihedral == 0 && induced.improper == 0) return;
  const Matching formed(system.atoms, bonds);
  const BondedAtoms partners = partners_near(system, formed);
  for (const auto& [atom, own] : partners) {
    if (formed.partner_of(atom) != 0) add_links_around(system, atom, own, induced);
    for (const AtomId other : own) {
      if (induced.dihedral != 0 && atom < other && partners.contains(other))
        add_dihedrals_about(system, partners, formed, {0, atom, other}, induced.dihedral);
    }
  }
}

void break_bonds(System& system, std::span<const Bond> bonds) {
  if (bonds.empty()) return;
  const Matching broken(system.atoms, bonds);
  system.bonds.erase_if([&, type = bonds.front().type](const Bond& bond) {
    return bond.type == type && broken.has(bond.first, bond.second);
  });
  system.angles.erase_if([&](const Angle& angle) {
    return broken.has(angle.vertex, angle.first) || broken.has(angle.vertex, angle.last);
  });
  system.dihedrals.erase_if([&](const Dihedral& link) {
    return broken.has(link.first, link.second) || broken.has(link.second, link.third) ||
           broken.has(link.third, link.fourth);
  });
  // Which atom of an improper is its centre depends on the style.
  system.impropers.erase_if([&](const Dihedral& link) {
    const auto is_in = [&](AtomId atom) { return atom == link.second || atom == link.third || atom == link.fourth; };
    return is_in(broken.partner_of(link.first)) || is_in(broken.partner_of(link.second)) ||
           is_in(broken.partner_of(link.third));
  });
}

}  // namespace lockstep
