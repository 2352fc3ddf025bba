#include "lockstep/backend/host_shares.hpp"

#include <algorithm>
#include <cstdint>
#include <future>

#include "lockstep/backend/atom_shares.hpp"
#include "lockstep/backend/host_tables.hpp"
#include "lockstep/backend/pairs/pair_memory.hpp"
#include "lockstep/numerics/background.hpp"

namespace lockstep {
namespace {

template <class Real>
std::vector<AtomShare> share_in(const SharingAtoms& given, const Problem& problem, const ShareRequest& request,
                                int threads) {
  const HostTables<Real> tables(problem);
  const SortedMembers sorted(request.grid, given.box, given.atoms, kGroupAll);
  const std::size_t count = sorted.members.size();
  std::vector<std::uint32_t> slots(count);
  for (std::uint32_t slot = 0; slot < count; ++slot) slots[sorted.members[slot].index] = slot;
  const MemberView<Real> view{tables->space, request.grid, sorted.starts.data(), sorted.members.data(), slots.data()};

  constexpr std::size_t kAtomsPerThread = 200;
  const std::size_t parts = std::clamp<std::size_t>(count / kAtomsPerThread, 1, threads);
  std::vector<AtomShare> shares(given.owned);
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
      if (layers.motions != nullptr) note_motion(layers, slot, {}, given.atoms[view.index(slot)].id);
    });
    recall_pairs_into(layers, count, given.pair_memory, slots.data());
    // A ghost's density lacks the atoms beyond the halo.
    if (layers.embeddings != nullptr && given.tell_ghosts) {
      std::vector<double> slopes(count);
      for (std::size_t index = 0; index < count; ++index) slopes[index] = layers.embedding_slopes[slots[index]];
      given.tell_ghosts(slopes);
      for (std::size_t index = 0; index < count; ++index)
        layers.embedding_slopes[slots[index]] = static_cast<Real>(slopes[index]);
    }
  }
  for_each_slot([&](std::uint32_t slot) {
    if (view.index(slot) < given.owned) shares[view.index(slot)] = share_of(*tables, view, request, slot);
  });
  return shares;
}

}  // namespace

std::vector<AtomShare> share_on_host(const SharingAtoms& given, const Problem& problem, const ShareRequest& request,
                                     int threads) {
  const auto share = problem.precision == Precision::mixed ? share_in<float> : share_in<double>;
  return share(given, problem, request, threads);
}

}  // namespace lockstep
