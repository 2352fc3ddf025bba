// compute group/group.
#include <array>
#include <utility>

#include "lockstep/backend/pairs/pair_probe.hpp"
#include "lockstep/reduce/accumulator.hpp"
#include "lockstep/script/computes/pair_search.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/measures/host_threads.hpp"
#include "lockstep/script/measures/styles.hpp"

namespace lockstep::script {
namespace {

struct GroupPairRequest {
  bool has_pairs = true;
  bool within_molecules = true;
  bool between_molecules = true;
};

/// The force on the first group, and then the energy.
template <class T>
using Exchange = std::array<T, 4>;

class GroupInteraction final : public Compute, public PerState<Exchange<double>> {
 public:
  GroupInteraction(Identity identity, std::string other, const GroupPairRequest& request, const Session& session)
      : Compute(std::move(identity)), other_(std::move(other)), request_(request) {
    session.workspace.groups.find(other_);
  }

  Offer offer() const override { return {.scalar = true, .vector = true}; }
  std::size_t vector_size(Session& /*session*/) override { return 3; }
  bool is_extensive(std::size_t /*element*/) const override { return true; }

  void begin(Session& session) override {
    session.workspace.groups.find(other_);
    if (request_.has_pairs) probe_of(session.workspace.definition());
  }

  double scalar(Session& session) override { return exchange(session)[3]; }

  std::vector<double> vector(Session& session) override {
    const Exchange<double>& all = exchange(session);
    return {all[0], all[1], all[2]};
  }

 private:
  using Sums = Exchange<reduce::Accumulator>;

  static PairProbe probe_of(const System& system) {
    if (system.force_field.pair.style.empty()) throw Error("compute group/group needs a pair style");
    PairProbe probe(system);
    if (!probe.is_pairwise()) {
      throw Error(
          "compute group/group cannot split an embedding energy into pairs; sum pe/atom over the group instead");
    }
    return probe;
  }

  const Exchange<double>& exchange(Session& session) {
    return once(session, [&] { return request_.has_pairs ? measure(session) : Exchange<double>{}; });
  }

  Exchange<double> measure(Session& session) const {
    constexpr std::size_t kAtomsPerThread = 1000;
    const Simulation& simulation = session.workspace.simulation;
    const System& system = simulation.system();
    const GroupMask other = session.workspace.groups.find(other_);
    const PairProbe probe = probe_of(system);
    if (!(probe.cutoff() > 0)) return {};
    const PairSearch search(system, group() | other, probe.cutoff(), true);
    std::vector<Sums> sums(thread_count(simulation, search.members().size() / kAtomsPerThread));
    on_threads(sums.size(), [&](std::size_t part) {
      const auto visit = [&](std::uint32_t member, std::span<const PairSearch::Neighbour> neighbours) {
        for (const PairSearch::Neighbour& neighbour : neighbours)
          add_pair({system, probe, search, other}, member, neighbour, sums[part]);
      };
      search.for_each_pair(visit, part, sums.size());
    });
    Exchange<double> totals{};
    for (std::size_t at = 0; at < totals.size(); ++at) {
      for (std::size_t part = 1; part < sums.size(); ++part) sums[0][at].merge(sums[part][at]);
      totals[at] = sums[0][at].round() + 0.0;
    }
    return totals;
  }

  struct Scene {
    const System& system;
    const PairProbe& probe;
    const PairSearch& search;
    GroupMask other;
  };

  void add_pair(const Scene& scene, std::uint32_t member, const PairSearch::Neighbour& neighbour, Sums& sums) const {
    const Atom& a = scene.system.atoms[scene.search.members()[member].index];
    const Atom& b = scene.system.atoms[scene.search.members()[neighbour.member].index];
    const bool acts_on_a = (a.groups & group()) != 0 && (b.groups & scene.other) != 0;
    const bool acts_on_b = (b.groups & group()) != 0 && (a.groups & scene.other) != 0;
    if (!acts_on_a && !acts_on_b) return;
    if (!(a.molecule == b.molecule ? request_.within_molecules : request_.between_molecules)) return;
    const ForceField& field = scene.system.force_field;
    const std::optional<int> level = scene.search.special_level(member, neighbour);
    const Interaction<double> pair =
        scene.probe.between(a.type, b.type, neighbour.distance_squared, a.charge * b.charge,
                            level ? field.special_weights[*level] : 1, level ? field.coulomb_weights[*level] : 1);
    sums[3].add(pair.energy);
    if (acts_on_a == acts_on_b) return;
    const Vec3<double> a_to_b = scene.search.separation(member, neighbour);
    const double pull = acts_on_b ? pair.force_over_distance : -pair.force_over_distance;
    for (int axis = 0; axis < 3; ++axis) sums[axis].add(pull * a_to_b[axis]);
  }

  std::string other_;  ///< by name, since a script may delete the group
  GroupPairRequest request_;
};

ComputeMaker parse_group_group(Arguments& arguments) {
  const std::string other = arguments.word("the second group");
  GroupPairRequest request;
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"pair", "kspace", "boundary", "molecule"});
    if (keyword == "pair") request.has_pairs = arguments.yes_or_no(keyword);
    if (keyword == "kspace") arguments.require_no(keyword);
    // It changes the kspace part alone.
    if (keyword == "boundary") arguments.yes_or_no(keyword);
    if (keyword == "molecule") {
      const std::string_view pairs = arguments.one_of("choice of pairs", {"off", "inter", "intra"});
      request.within_molecules = pairs != "inter";
      request.between_molecules = pairs != "intra";
    }
  }
  return [=](Session& session, Identity identity) {
    if (request.within_molecules != request.between_molecules) io::require_molecules(session.workspace.atom_style);
    return std::make_shared<GroupInteraction>(std::move(identity), other, request, session);
  };
}

}  // namespace

std::vector<ComputeSyntax> group_pair_styles() {
  return {{"group/group", "GROUP [pair yes|no] [kspace no] [boundary yes|no] [molecule off|inter|intra]",
           parse_group_group}};
}

}  // namespace lockstep::script
