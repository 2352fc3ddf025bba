#include "lockstep/model/create_bonds.hpp"

#include <algorithm>
#include <array>

#include "lockstep/model/near_pairs.hpp"

namespace lockstep {
namespace {

/// How many bonds apart two atoms are, for up to three.
class BondDistances {
 public:
  explicit BondDistances(const System& system) : partners_(system.bonds.empty() ? 0 : system.atoms.size()) {
    for (const Bond& bond : system.bonds) {
      const auto first = find_atom(system.atoms, bond.first);
      const auto second = find_atom(system.atoms, bond.second);
      if (!first || !second) continue;
      partners_[*first].push_back(*second);
      partners_[*second].push_back(*first);
    }
    steps_.resize(partners_.size());
  }

  /// 0 if they are further apart. Quick while `from` stays the same.
  int between(std::size_t from, std::size_t to) {
    if (partners_.empty()) return 0;
    if (reached_.empty() || reached_.front() != from) explore(from);
    return steps_[to];
  }

 private:
  void explore(std::size_t from) {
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

  std::vector<std::vector<std::size_t>> partners_;
  std::vector<int> steps_;
  std::vector<std::size_t> reached_;
};

}  // namespace

void bond_near_pairs(System& system, const BondRule& rule) {
  BondDistances distances(system);
  const std::array<double, 3>& weights = system.force_field.special_weights;
  const auto joins = [&](const Atom& a, const Atom& b) {
    return (a.groups & rule.first_group) != 0 && (b.groups & rule.second_group) != 0;
  };
  for_each_near_pair(system.box, system.atoms, rule.longest, [&](std::size_t i, std::size_t j, double squared) {
    const Atom& a = system.atoms[i];
    const Atom& b = system.atoms[j];
    if (squared < rule.shortest * rule.shortest || !(joins(a, b) || joins(b, a))) return;
    const int apart = distances.between(i, j);
    if (apart == 1 || (apart > 1 && weights[apart - 1] == 0)) return;
    system.bonds.push_back({rule.type, a.id, b.id});
  });
}

}  // namespace lockstep
