#include "lockstep/engine/atom_terms.hpp"

#include <optional>

#include "lockstep/backend/host_shares.hpp"
#include "lockstep/engine/devices.hpp"
#include "lockstep/engine/share_sums.hpp"
#include "lockstep/engine/stepper.hpp"

namespace lockstep {
namespace {

std::vector<AtomTerms> in_system_units(const std::vector<AtomShare>& shares, const Problem& problem) {
  const double unit = problem.units.energy();
  std::vector<AtomTerms> terms(shares.size());
  for (std::size_t atom = 0; atom < shares.size(); ++atom) {
    terms[atom].energy = unit * shares[atom].part[0];
    for (int component = 0; component < 6; ++component)
      terms[atom].virial[component] = unit * shares[atom].part[1 + component];
  }
  return terms;
}

void add_fix_shares(Simulation& simulation, std::vector<AtomTerms>& shares) {
  const std::vector<double> energies = simulation.fix_shares(std::nullopt);
  for (std::size_t atom = 0; atom < shares.size(); ++atom) shares[atom].energy += energies[atom];
  for (int component = 0; component < 6; ++component) {
    const std::vector<double> virials = simulation.fix_shares(component);
    for (std::size_t atom = 0; atom < shares.size(); ++atom) shares[atom].virial[component] += virials[atom];
  }
}

}  // namespace

std::vector<AtomTerms> Simulation::interaction_shares(const TermKinds& kinds) {
  LiveSystem& live = stepper_->live;
  const bool is_current = has_current_problem(*stepper_);
  if (is_current) {
    const auto shares = live.backend().sampler().shares(share_request(definition(), live.problem(), kinds));
    if (shares) return in_system_units(*shares, live.problem());
  }
  std::optional<Problem> renewed;
  const Problem& problem = is_current ? live.whole_problem() : renewed.emplace(system(), options().precision);
  const int threads = options().threads > 0 ? options().threads : available_cores();
  const std::vector<double> pair_memory = stepper_->pair_memory();
  return in_system_units(share_on_host({system().box, system().atoms, pair_memory}, problem,
                                       share_request(definition(), problem, kinds), threads),
                         problem);
}

std::vector<AtomTerms> atom_terms(Simulation& simulation, const TermKinds& kinds) {
  std::vector<AtomTerms> shares = simulation.interaction_shares(kinds);
  if (kinds.fix) add_fix_shares(simulation, shares);
  return shares;
}

}  // namespace lockstep
