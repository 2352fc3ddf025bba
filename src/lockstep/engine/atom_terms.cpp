#include "lockstep/engine/atom_terms.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <future>
#include <optional>
#include <utility>

#include "lockstep/backend/atom_shares.hpp"
#include "lockstep/backend/host_tables.hpp"
#include "lockstep/backend/pairs/pair_memory.hpp"
#include "lockstep/engine/devices.hpp"
#include "lockstep/engine/share_sums.hpp"
#include "lockstep/engine/stepper.hpp"
#include "lockstep/numerics/background.hpp"

namespace lockstep {
namespace {

template <class Real>
std::vector<AtomShare> share_on_host(const System& system, const Problem& problem, const ShareRequest& request,
                                     std::span<const double> pair_memory, int threads) {
  const HostTables<Real> tables(problem);
  const SortedMembers sorted(request.grid, system.box, system.atoms, kGroupAll);
  const std::size_t count = sorted.members.size();
  std::vector<std::uint32_t> slots(count);
  for (std::uint32_t slot = 0; slot < count; ++slot) slots[sorted.members[slot].index] = slot;
  const MemberView<Real> view{tables->space, request.grid, sorted.starts.data(), sorted.members.data(), slots.data()};

  constexpr std::size_t kAtomsPerThread = 200;
  const std::size_t parts = std::clamp<std::size_t>(count / kAtomsPerThread, 1, threads);
  std::vector<AtomShare> shares(count);
  const auto for_each_slot = [&](const std::function<void(std::uint32_t)>& work) {
    const auto work_on = [&](std::size_t part) {
      for (std::size_t slot = count * part / parts; slot < count * (part + 1) / parts; ++slot) work(slot);
    };
    std::vector<std::future<void>> others;
    for (std::size_t part = 1; part < parts; ++part) others.push_back(in_background([&, part] { work_on(part); }));
    work_on(0);
    for (std::future<void>& other : others) other.get();
  };
  if (const PairLayers<Real>& layers = tables->layers; request.pair && layers.has_traits()) {
    for_each_slot([&](std::uint32_t slot) {
      note_standing_traits(*tables, view, slot);
      if (layers.motions != nullptr) note_motion(layers, slot, {}, system.atoms[view.index(slot)].id);
    });
    recall_pairs_into(layers, count, pair_memory);
  }
  for_each_slot([&](std::uint32_t slot) { shares[view.index(slot)] = share_of(*tables, view, request, slot); });
  return shares;
}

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
  const LiveSystem& live = stepper_->live;
  const bool is_current = has_current_problem(*stepper_);
  std::optional<Problem> renewed;
  const Problem& problem = is_current ? live.problem() : renewed.emplace(system(), options().precision);

  const ShareRequest request = share_request(definition(), problem, kinds);
  if (is_current) {
    if (const auto shares = live.backend().sampler().shares(request)) return in_system_units(*shares, problem);
  }
  const auto share = problem.precision == Precision::mixed ? share_on_host<float> : share_on_host<double>;
  const int threads = options().threads > 0 ? options().threads : available_cores();
  return in_system_units(share(system(), problem, request, stepper_->pair_memory(), threads), problem);
}

std::vector<AtomTerms> atom_terms(Simulation& simulation, const TermKinds& kinds) {
  std::vector<AtomTerms> shares = simulation.interaction_shares(kinds);
  if (kinds.fix) add_fix_shares(simulation, shares);
  return shares;
}

}  // namespace lockstep
