#include "lockstep/engine/atom_terms.hpp"

#include <cstdint>
#include <optional>
#include <utility>

#include "lockstep/backend/host_tables.hpp"
#include "lockstep/backend/reference/all_atoms.hpp"
#include "lockstep/backend/wide_path.hpp"
#include "lockstep/model/near_pairs.hpp"

namespace lockstep {
namespace {

/// Gives each interaction's energy and virial to its atoms in equal parts.
template <class Real>
class Sharer {
 public:
  Sharer(const System& system, const Problem& problem)
      : system_(system),
        problem_(problem),
        tables_(problem),
        view_(system.atoms, tables_->space),
        shares_(system.atoms.size()) {}

  std::vector<AtomTerms> share(const TermKinds& kinds) && {
    if (kinds.pair && problem_.cutoff > 0) share_pairs();
    for (std::uint32_t atom = 0; atom < shares_.size(); ++atom) {
      if (kinds.bond)
        wide::for_each_bond(*tables_, view_, atom, [&](const WideTerms& terms) { give(atom, 0.5, terms); });
      wide::for_each_pull(*tables_, view_, atom, [&](const ListedPull& listed, const WideTerms& terms) {
        if (listed.is_pair() && kinds.pair) give(atom, 0.5, terms);
        if (listed.kind != ListedPull::kAtVertex || !kinds.angle) return;
        for (const std::uint32_t member : {atom, listed.partner, listed.third}) give(member, 1.0 / 3, terms);
      });
    }
    return std::move(shares_);
  }

 private:
  void give(std::uint32_t atom, double part, const WideTerms& terms) {
    const double factor = part * problem_.units.energy();
    shares_[atom].energy += factor * terms.energy;
    for (int component = 0; component < 6; ++component)
      shares_[atom].virial[component] += factor * terms.virial[component];
  }

  void share_images(std::size_t first, std::size_t second) {
    const auto i = static_cast<std::uint32_t>(first);
    const auto j = static_cast<std::uint32_t>(second);
    wide::for_each_image(*tables_, view_, i, view_.fraction(i), j, [&](const WideTerms& terms) {
      give(i, 0.5, terms);
      if (j != i) give(j, 0.5, terms);
    });
  }

  void share_pairs() {
    constexpr double kRoundingMargin = 1 + 1e-4;
    for_each_near_pair(system_.box, system_.atoms, kRoundingMargin * problem_.cutoff,
                       [&](std::size_t i, std::size_t j, double /*distance_squared*/) { share_images(i, j); });
    for (std::size_t atom = 0; atom < shares_.size() && tables_->is_thin(); ++atom) share_images(atom, atom);
  }

  const System& system_;
  const Problem& problem_;
  const HostTables<Real> tables_;
  const AllAtoms view_;
  std::vector<AtomTerms> shares_;
};

void add_fix_shares(Simulation& simulation, std::vector<AtomTerms>& shares) {
  const std::vector<double> energies = simulation.fix_shares(std::nullopt);
  for (std::size_t atom = 0; atom < shares.size(); ++atom) shares[atom].energy += energies[atom];
  for (int component = 0; component < 6; ++component) {
    const std::vector<double> virials = simulation.fix_shares(component);
    for (std::size_t atom = 0; atom < shares.size(); ++atom) shares[atom].virial[component] += virials[atom];
  }
}

}  // namespace

std::vector<AtomTerms> atom_terms(Simulation& simulation, const TermKinds& kinds) {
  const System& system = simulation.system();
  const Problem problem(system, simulation.options().precision);
  std::vector<AtomTerms> shares = problem.precision == Precision::mixed ? Sharer<float>(system, problem).share(kinds)
                                                                        : Sharer<double>(system, problem).share(kinds);
  if (kinds.fix) add_fix_shares(simulation, shares);
  return shares;
}

}  // namespace lockstep
