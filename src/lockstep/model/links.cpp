#include "lockstep/model/links.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/numerics/error.hpp"

namespace lockstep {

std::size_t count_links(const System& system, LinkKind kind) {
  return visit_links(system, kind, [](const auto& active, const auto& idle) {
    std::size_t count = active.size();
    for (const auto& link : idle.each()) count += link.type != 0 ? 1 : 0;
    return count;
  });
}

void require_distinct(LinkKind kind, const LinkAtoms& atoms) {
  for (int end = 1; end < atoms_in(kind); ++end) {
    if (std::count(atoms.begin(), atoms.begin() + end, atoms[end]) == 0) continue;
    const bool takes_an = kind == LinkKind::angle || kind == LinkKind::improper;
    throw Error(fmt::format("{} {} must join {} different atoms", takes_an ? "an" : "a", name_of(kind),
                            std::array{"two", "three", "four"}[atoms_in(kind) - 2]));
  }
}

void add_link(System& system, LinkKind kind, int type, const LinkAtoms& atoms) {
  visit_links(system, kind, [&](auto& active, auto& /*idle*/) {
    std::ranges::range_value_t<decltype(active)> link;
    link.type = type;
    const AtomId* id = atoms.data();
    for (const auto end : listed_ends_of(link)) link.*end = *id++;
    active.push_back(link);
  });
}

BondDistances::BondDistances(const System& system) {
  if (system.bonds.empty() && system.idle_bonds.empty()) return;
  partners_.resize(system.atoms.size());
  steps_.resize(system.atoms.size());
  for (const auto* const bonds : {&system.bonds, &system.idle_bonds}) {
    for (const Bond& bond : *bonds) {
      const auto first = find_atom(system.atoms, bond.first);
      const auto second = find_atom(system.atoms, bond.second);
      if (!first || !second) continue;
      partners_[*first].push_back(*second);
      partners_[*second].push_back(*first);
    }
  }
}

int BondDistances::between(std::size_t from, std::size_t to) {
  if (partners_.empty()) return 0;
  if (reached_.empty() || reached_.front() != from) explore(from);
  return steps_[to];
}

void BondDistances::explore(std::size_t from) {
  for (const std::size_t atom : reached_) steps_[atom] = 0;
  reached_.assign(1, from);
  for (std::size_t next = 0; next < reached_.size() && steps_[reached_[next]] < 3; ++next) {
    const std::size_t atom = reached_[next];
    for (const std::size_t partner : partners_[atom]) {
      if (partner == from || steps_[partner] != 0) continue;
      steps_[partner] = steps_[atom] + 1;
      reached_.push_back(partner);
    }
  }
}

}  // namespace lockstep
