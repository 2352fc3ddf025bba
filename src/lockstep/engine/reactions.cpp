// The bonds of a Simulation that form and break in the middle of a step.

#include <algorithm>
#include <cmath>
#include <utility>

#include "lockstep/backend/sampler.hpp"
#include "lockstep/engine/host_formulas.hpp"
#include "lockstep/engine/reaction.hpp"
#include "lockstep/engine/stepper.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/lots.hpp"

namespace lockstep {
namespace {

bool are_types_excluded(const System& system, const Reaction& reaction) {
  const auto& excluded = system.force_field.exclusions.types;
  const int a = reaction.sides[0].type;
  const int b = reaction.sides[1].type;
  return std::count(excluded.begin(), excluded.end(), std::pair(a, b)) > 0 ||
         std::count(excluded.begin(), excluded.end(), std::pair(b, a)) > 0;
}

std::vector<IndexPair> eligible_pairs(LiveSystem& live, const Reaction& reaction) {
  const System& system = live.definition();
  if (reaction.breaks ? system.bonds.empty() : are_types_excluded(system, reaction)) return {};
  // No two atoms are further apart, and a grid for a longer distance would only repeat the box.
  const Box& box = system.box;
  double span = 0;
  for (int axis = 0; axis < 3; ++axis) span += box.length(axis) + std::abs(box.tilt[axis]);
  const auto& [one, other] = reaction.sides;
  const auto is_switched_off = [&field = system.force_field](int level) {
    return field.special_weights[level] == 0 && field.coulomb_weights[level] == 0;
  };
  PairingRule rule{
      .grid = PairingRule::grid_for(box, system.atoms.size(), std::min(reaction.distance, span)),
      .group = reaction.group,
      .bond_type = static_cast<std::uint32_t>(reaction.bond_type - 1),
      .breaks = reaction.breaks,
      .types = {one.type - 1, other.type - 1},
      .most_bonds = {static_cast<std::uint32_t>(one.most_bonds), static_cast<std::uint32_t>(other.most_bonds)},
      .is_barred = {is_switched_off(1), is_switched_off(2)},
      .molecules = reaction.between == Reaction::Between::any_atoms ? nullptr : live.column_address(kMoleculeColumn),
      .joins_molecules = reaction.between == Reaction::Between::two_molecules};
  std::optional<std::vector<IndexPair>> pairs = live.backend().sampler().choose_pairs(rule);
  if (!pairs) {
    const std::vector<double> molecules =
        rule.molecules != nullptr ? column_values(system, kMoleculeColumn).released() : std::vector<double>();
    if (rule.molecules != nullptr) rule.molecules = molecules.data();
    pairs = choose_pairs(rule, Ties::of(live.whole_problem()), live.current().atoms);
  }
  std::sort(pairs->begin(), pairs->end(), [](IndexPair a, IndexPair b) { return a.first < b.first; });
  return std::move(*pairs);
}

/// A bond that is switched off still takes the place of a new one.
void drop_idle_pairs(const System& system, std::vector<IndexPair>& pairs) {
  if (pairs.empty() || system.idle_bonds.empty()) return;
  std::vector<std::pair<AtomId, AtomId>> idle;
  idle.reserve(system.idle_bonds.size());
  for (const Bond& bond : system.idle_bonds) idle.emplace_back(std::minmax(bond.first, bond.second));
  std::sort(idle.begin(), idle.end());
  std::erase_if(pairs, [&](IndexPair pair) {
    return std::binary_search(idle.begin(), idle.end(),
                              std::pair(system.atoms[pair.first].id, system.atoms[pair.second].id));
  });
}

/// Changes the types of the atoms that have just got their last bond.
void sate(System& system, const Reaction& reaction, std::span<const Bond> formed) {
  const auto& [one, other] = reaction.sides;
  if (one.sated_type == one.type && other.sated_type == other.type) return;
  const auto index_of = [&](AtomId id) { return find_atom(system.atoms, id).value(); };
  std::vector<int> counts(system.atoms.size());
  for (const Bond& bond : system.bonds) {
    if (bond.type != reaction.bond_type) continue;
    for (const AtomId id : {bond.first, bond.second}) ++counts[index_of(id)];
  }
  for (const Bond& bond : formed) {
    for (const std::size_t index : {index_of(bond.first), index_of(bond.second)}) {
      const Reaction::Side& side = system.atoms[index].type == one.type ? one : other;
      if (counts[index] == side.most_bonds) system.atoms[index].type = side.sated_type;
    }
  }
}

std::size_t react_once(LiveSystem& live, const Reaction& reaction, std::uint64_t noise_step) {
  std::vector<IndexPair> pairs = eligible_pairs(live, reaction);
  System& system = live.definition();
  if (!reaction.breaks) drop_idle_pairs(system, pairs);
  const Lots lots(reaction.seed, reaction.id, noise_step);
  std::vector<Bond> bonds;
  for (const IndexPair pair : pairs) {
    const Bond bond{reaction.bond_type, system.atoms[pair.first].id, system.atoms[pair.second].id};
    if (lots.of(bond.first, bond.second) < reaction.probability) bonds.push_back(bond);
  }
  if (bonds.empty()) return 0;
  if (reaction.breaks) {
    break_bonds(system, bonds);
  } else {
    form_bonds(system, bonds, reaction.induced);
    sate(system, reaction, bonds);
  }
  return bonds.size();
}

}  // namespace

std::vector<std::size_t> Simulation::react(std::span<const Reaction> reactions) {
  LiveSystem& live = stepper_->live;
  if (!is_intervening() || !live.is_started()) throw Error("bonds can react only at the start of an intervention");
  // New tables are the dear part, so bonds that form and bonds that break share them: neither sees the other's work.
  bool has_formed = false;
  bool has_broken = false;
  std::vector<std::size_t> counts;
  for (const Reaction& reaction : reactions) {
    bool& has_changed = reaction.breaks ? has_broken : has_formed;
    if (has_changed) {
      live.retie();
      has_formed = has_broken = false;
    }
    counts.push_back(react_once(live, reaction, noise_step()));
    has_changed = counts.back() > 0;
    if (has_changed) discard_forces();
  }
  if (has_formed || has_broken) live.retie();
  return counts;
}

}  // namespace lockstep
