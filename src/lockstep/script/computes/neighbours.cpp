// The computes that look at each atom's neighbours.
#include <algorithm>
#include <numeric>
#include <utility>

#include "lockstep/script/computes/pair_search.hpp"
#include "lockstep/script/computes/per_atom.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/computes/styles.hpp"
#include "lockstep/script/measures/styles.hpp"

namespace lockstep::script {
namespace {

using Neighbours = std::span<const PairSearch::Neighbour>;

class Coordination final : public PerAtomCompute, public PerState<Columns> {
 public:
  Coordination(Identity identity, double cutoff, GroupMask counted, std::vector<std::pair<int, int>> types)
      : PerAtomCompute(std::move(identity)), cutoff_(cutoff), counted_(counted), types_(std::move(types)) {}

  Offer offer() const override { return per_atom_offer(types_.size()); }

 private:
  bool has_formulas() const override { return false; }

  AtomValues values(Session& session, std::size_t index) override {
    return once(session, [&] { return count(session.workspace.simulation.system()); })[index];
  }

  Columns count(const System& system) const {
    Columns counts(types_.size(), std::vector<double>(system.atoms.size()));
    const auto count_around = [&](std::uint32_t centre, const Atom& other) {
      if ((other.groups & counted_) == 0) return;
      for (std::size_t column = 0; column < types_.size(); ++column) {
        if (other.type >= types_[column].first && other.type <= types_[column].second) ++counts[column][centre];
      }
    };
    const PairSearch search(system, group() | counted_, cutoff_);
    search.for_each_pair([&](std::uint32_t member, Neighbours neighbours) {
      const std::uint32_t one = search.members()[member].index;
      for (const PairSearch::Neighbour& neighbour : neighbours) {
        const std::uint32_t other = search.members()[neighbour.member].index;
        count_around(one, system.atoms[other]);
        count_around(other, system.atoms[one]);
      }
    });
    return counts;
  }

  double cutoff_;
  GroupMask counted_;
  std::vector<std::pair<int, int>> types_;
};

/// Each atom gets the lowest id in its cluster.
class Clusters final : public PerAtomCompute, public PerState<std::vector<double>> {
 public:
  Clusters(Identity identity, double cutoff) : PerAtomCompute(std::move(identity)), cutoff_(cutoff) {}

  Offer offer() const override { return {.atom_vector = true}; }

 private:
  bool has_formulas() const override { return false; }

  AtomValues values(Session& session, std::size_t /*index*/) override {
    return once(session, [&] { return label(session.workspace.simulation.system()); });
  }

  std::vector<double> label(const System& system) const {
    std::vector<std::uint32_t> parents(system.atoms.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root = [&](std::uint32_t atom) {
      for (; parents[atom] != atom; atom = parents[atom]) parents[atom] = parents[parents[atom]];
      return atom;
    };
    const PairSearch search(system, group(), cutoff_);
    search.for_each_pair([&](std::uint32_t member, Neighbours neighbours) {
      for (const PairSearch::Neighbour& neighbour : neighbours) {
        const std::uint32_t one = root(search.members()[member].index);
        const std::uint32_t other = root(search.members()[neighbour.member].index);
        parents[std::max(one, other)] = std::min(one, other);
      }
    });
    std::vector<double> labels(parents.size());
    for (std::uint32_t atom = 0; atom < parents.size(); ++atom) labels[atom] = system.atoms[root(atom)].id;
    return labels;
  }

  double cutoff_;
};

ComputeMaker parse_coord_atom(Arguments& arguments) {
  if (arguments.one_of("style of coord/atom", {"cutoff", "orientorder"}) == "orientorder")
    return parse_connected_neighbours(arguments);
  const double cutoff = arguments.positive("the cutoff");
  const std::string counted = arguments.accept("group") ? arguments.word("the group") : "all";
  std::vector<TypeRange> ranges;
  while (!arguments.empty()) ranges.push_back(arguments.type_range("the atom type"));
  if (ranges.empty()) ranges.emplace_back();
  return [=](Session& session, Identity identity) {
    const Workspace& workspace = session.workspace;
    std::vector<std::pair<int, int>> types;
    types.reserve(ranges.size());
    for (const TypeRange& range : ranges)
      types.push_back(range.within(workspace.definition().atom_types(), "atom type"));
    return std::make_shared<Coordination>(std::move(identity), cutoff, workspace.groups.find(counted), types);
  };
}

ComputeMaker parse_cluster_atom(Arguments& arguments) {
  return [cutoff = arguments.positive("the cutoff")](Session& /*session*/, Identity identity) {
    return std::make_shared<Clusters>(std::move(identity), cutoff);
  };
}

}  // namespace

std::vector<ComputeSyntax> neighbour_styles() {
  return {{"coord/atom", "cutoff CUTOFF [group GROUP] [TYPES]... | orientorder COMPUTE THRESHOLD", parse_coord_atom},
          {"cluster/atom", "CUTOFF", parse_cluster_atom}};
}

}  // namespace lockstep::script
