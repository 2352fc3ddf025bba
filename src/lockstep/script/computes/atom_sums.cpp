#include "lockstep/script/computes/atom_sums.hpp"

#include <fmt/core.h>

#include "lockstep/script/session.hpp"

namespace lockstep::script {

Formulas along_axes(AtomProperty first) { return {first, along(first, 1), along(first, 2)}; }

void require_masses(const Session& session) {
  const std::vector<double>& masses = session.workspace.definition().masses;
  for (std::size_t type = 1; type <= masses.size(); ++type) {
    if (masses[type - 1] == 0)
      throw Error(fmt::format("atom type {0} has no mass; put `mass {0} VALUE` before this", type));
  }
}

std::vector<double> weighted_means(Session& session, const AtomSelection& selection, const AtomFormula& weight,
                                   const Formulas& formulas) {
  Formulas terms;
  for (const AtomFormula& formula : formulas) terms.push_back(weight * formula);
  terms.push_back(weight);
  std::vector<double> means = session.workspace.simulation.sum(selection, terms);
  const double total = means.back();
  means.pop_back();
  for (double& mean : means) mean = total > 0 ? mean / total : 0;
  return means;
}

std::vector<double> mass_centre(Session& session, const AtomSelection& selection, AtomProperty first) {
  require_masses(session);
  return weighted_means(session, selection, AtomProperty::mass, along_axes(first));
}

}  // namespace lockstep::script
