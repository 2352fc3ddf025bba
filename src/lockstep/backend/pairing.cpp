#include "lockstep/backend/pairing.hpp"

#include <numeric>
#include <utility>

#include "lockstep/backend/problem.hpp"

namespace lockstep {
namespace {

template <class T>
const T* data_or_null(const std::vector<T>& values) {
  return values.empty() ? nullptr : values.data();
}

Member member_of(const PairGrid& grid, const Atoms& atoms, std::uint32_t index) {
  return {grid.wrapped(atoms[index].position), index, atoms[index].type - 1};
}

void choose_bonds_to_break(const PairingRule& rule, const Ties& ties, const Atoms& atoms,
                           std::vector<PartnerChoice>& choices) {
  Member other{};
  const auto member_at = [&](std::uint32_t index) {
    other = member_of(rule.grid, atoms, index);
    return (atoms[index].groups & rule.group) != 0 ? &other : nullptr;
  };
  for (std::uint32_t index = 0; index < atoms.size(); ++index) {
    if ((atoms[index].groups & rule.group) != 0)
      choices[index].partner = rule.most_stretched(ties, member_of(rule.grid, atoms, index), member_at);
  }
}

/// The atoms that can take another bond, sorted by cell. In most runs they are few.
struct FreeAtoms {
  FreeAtoms(const PairingRule& rule, const Ties& ties, const Atoms& atoms) : starts(rule.grid.cell_count() + 1) {
    std::vector<std::pair<Member, std::uint32_t>> placed;
    for (std::uint32_t index = 0; index < atoms.size(); ++index) {
      const Atom& atom = atoms[index];
      if ((atom.groups & rule.group) == 0 || !rule.is_free(ties, {{}, index, atom.type - 1})) continue;
      const Member member = member_of(rule.grid, atoms, index);
      placed.emplace_back(member, rule.grid.index_of(rule.grid.cell_of(member.position)));
      ++starts[placed.back().second];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    members.resize(placed.size());
    for (const auto& [member, cell] : placed) members[--starts[cell]] = member;
  }

  std::vector<std::uint32_t> starts;
  std::vector<Member> members;
};

void choose_bonds_to_form(const PairingRule& rule, const Ties& ties, const Atoms& atoms,
                          std::vector<PartnerChoice>& choices) {
  const FreeAtoms free(rule, ties, atoms);
  // A distance within a row is quick to find, but rounds otherwise than the rule's.
  const double roughly_near = rule.grid.cutoff_squared * (1 + 1e-6);
  for (std::uint32_t slot = 0; slot < free.members.size(); ++slot) {
    const Member& one = free.members[slot];
    bool is_own_row = true;
    rule.grid.for_each_later_row(rule.grid.cell_of(one.position), [&](const CellRow& row) {
      const Vec3<double> here = moved_back(one.position, row.shift);
      for (std::uint32_t at = is_own_row ? slot + 1 : free.starts[row.first]; at < free.starts[row.end]; ++at) {
        const Member& other = free.members[at];
        if (distance_squared_between(here, other.position) > roughly_near) continue;
        const double distance_squared = rule.distance_squared(one, other);
        if (!rule.may_join(ties, one, other, distance_squared)) continue;
        choices[one.index].consider(distance_squared, other.index);
        choices[other.index].consider(distance_squared, one.index);
      }
      is_own_row = false;
    });
  }
}

}  // namespace

Ties Ties::of(const Problem& problem) {
  return {{data_or_null(problem.bonded.begin), data_or_null(problem.bonded.partner)},
          data_or_null(problem.bond_type),
          {data_or_null(problem.excluded.begin), data_or_null(problem.excluded.partner)},
          data_or_null(problem.shunning)};
}

PairGrid PairingRule::grid_for(const Box& box, std::size_t atoms, double distance) {
  // With cells as wide as the distance, which is half of this grid's.
  PairGrid grid = PairGrid::make(box, atoms, 2 * distance);
  for (int& reach : grid.reach.component) reach = (reach + 1) / 2;
  grid.cutoff_squared = distance * distance;
  return grid;
}

std::vector<IndexPair> choose_pairs(const PairingRule& rule, const Ties& ties, const Atoms& atoms) {
  std::vector<PartnerChoice> choices(atoms.size());
  (rule.breaks ? choose_bonds_to_break : choose_bonds_to_form)(rule, ties, atoms, choices);
  std::vector<IndexPair> pairs;
  for (std::uint32_t index = 0; index < atoms.size(); ++index) {
    const std::uint32_t partner = choices[index].partner;
    if (partner < index && choices[partner].partner == index) pairs.push_back({partner, index});
  }
  return pairs;
}

}  // namespace lockstep
