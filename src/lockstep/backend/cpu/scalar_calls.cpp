#include <utility>

#include "lockstep/backend/atom_shares.hpp"
#include "lockstep/backend/cpu/kernels.hpp"
#include "lockstep/backend/wide_path.hpp"
#include "lockstep/reduce/instruction_set.hpp"
#include "lockstep/reduce/reduce.hpp"

namespace lockstep::cpu {
namespace {

/// The wide path's view of the arrays.
template <class Real>
struct WideView {
  const Arrays<Real>& arrays;

  LOCKSTEP_INLINE Vec3<double> position(std::uint32_t slot) const {
    return {arrays.position[0][slot], arrays.position[1][slot], arrays.position[2][slot]};
  }
  LOCKSTEP_INLINE Vec3<std::uint64_t> fraction(std::uint32_t slot) const {
    return arrays.tables.space.fractions(position(slot));
  }
  int type(std::uint32_t slot) const { return static_cast<int>(arrays.type[slot]); }
  std::uint32_t index(std::uint32_t slot) const { return arrays.record[slot].index; }
  std::uint32_t slot_of(std::uint32_t index) const { return arrays.slot_of[index]; }

  template <class Visit>
  LOCKSTEP_INLINE void for_each_candidate(std::uint32_t slot, Visit visit) const {
    const auto anchor = [&](std::uint32_t at) {
      return Vec3<std::uint32_t>{arrays.anchor[0][at], arrays.anchor[1][at], arrays.anchor[2][at]};
    };
    const std::uint32_t* const starts[] = {arrays.cell_start, arrays.ghost_cell_start};
    for (int set = 0; set < 2 && starts[set] != nullptr; ++set)
      arrays.grid.for_each_near(starts[set], anchor, slot, visit);
  }
};

#ifdef __x86_64__
/// A box under two cutoffs spends all its time here, and without the instruction each fused multiply-add is a call.
template <class Real>
__attribute__((target("avx2,fma"))) WideForce wide_force_with_fma(const Arrays<Real>& arrays, std::uint32_t slot) {
  return wide_force<3>(arrays.tables, WideView<Real>{arrays}, slot);
}
#endif

template <class Real>
WideForce wide_force_on_this_cpu(const Arrays<Real>& arrays, std::uint32_t slot) {
#ifdef __x86_64__
  if (reduce::is_supported(reduce::InstructionSet::avx2)) return wide_force_with_fma(arrays, slot);
#endif
  return wide_force<3>(arrays.tables, WideView<Real>{arrays}, slot);
}

}  // namespace

template <class Real>
Outcome wide_force_at(const Arrays<Real>& arrays, std::uint32_t slot, Vec3<double>& force) {
  const WideForce result = wide_force_on_this_cpu(arrays, slot);
  force = result.force;
  return {result.is_finite() ? Fault() : Fault(Fault::Kind::force, arrays.id[slot]), result.is_strained};
}

template <class Real>
void wide_tally_at(const Arrays<Real>& arrays, std::uint32_t slot, reduce::Accumulator* sums) {
  wide_tally(arrays.tables, WideView<Real>{arrays}, slot, 0, kInteractionChannels, sums);
}

template <class Real>
std::uint64_t wide_density_at(const Arrays<Real>& arrays, std::uint32_t slot) {
  return wide_density(arrays.tables, WideView<Real>{arrays}, slot);
}

template std::uint64_t wide_density_at(const Arrays<float>&, std::uint32_t);
template std::uint64_t wide_density_at(const Arrays<double>&, std::uint32_t);
template Outcome wide_force_at(const Arrays<float>&, std::uint32_t, Vec3<double>&);
template Outcome wide_force_at(const Arrays<double>&, std::uint32_t, Vec3<double>&);
template void wide_tally_at(const Arrays<float>&, std::uint32_t, reduce::Accumulator*);
template void wide_tally_at(const Arrays<double>&, std::uint32_t, reduce::Accumulator*);

bool finish_shares(const Arrays<float>& arrays, const Part<float>& part, ShareRow* rows, const ShareRequest& request,
                   AtomShare* shares) {
  const WideView<float> view{arrays};
  const bool embeds = request.pair && arrays.tables.layers.embeddings != nullptr;
  bool holds = true;
  for (std::uint32_t slot = part.first; slot < part.real_end(arrays); ++slot) {
    const ShareRow row = std::exchange(rows[slot], {});
    holds = holds && row.load < ShareRow::kLimit;
    AtomShare share{};
    if (embeds || arrays.tables.has_topology()) {
      ShareSums sums(1);
      sums.add_sixths(row.sixths);
      if (embeds) sums.add(2, wide::embedding_terms(arrays.tables, slot));
      add_unlisted_shares(arrays.tables, view, request, slot, sums);
      holds = holds && sums.holds();
      share = sums.total();
    } else {
      for (int at = 0; at < AtomShare::kParts; ++at) share.part[at] = row.sixths[at] / 6;
    }
    if (request.columns.first != nullptr) {
      request.columns.put(view.index(slot), share);
    } else {
      shares[view.index(slot)] = share;
    }
  }
  return holds;
}

void accumulate(reduce::Accumulator& sum, const double* values, std::size_t count) {
  reduce::accumulate(sum, std::span<const double>(values, count));
}

}  // namespace lockstep::cpu
