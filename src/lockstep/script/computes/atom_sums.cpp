#include "lockstep/script/computes/atom_sums.hpp"

#include <cstdint>
#include <optional>

#include "lockstep/backend/host_sampler.hpp"
#include "lockstep/model/spheres.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// Nothing unless all of them are formulas.
std::optional<Formulas> formulas_of(std::span<const AtomValues> terms) {
  Formulas formulas;
  for (const AtomValues& term : terms) {
    const std::optional<AtomFormula>& formula = term.formula();
    if (!formula) return std::nullopt;
    formulas.push_back(*formula);
  }
  return formulas;
}

}  // namespace

Formulas along_axes(AtomProperty first) { return {first, along(first, 1), along(first, 2)}; }

void require_masses(const Session& session) { lockstep::require_masses(session.workspace.definition()); }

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

Formulas unwrapped_positions(Session& session, GroupMask group, bool is_centred) {
  Formulas formulas = along_axes(AtomProperty::unwrapped_x);
  if (!is_centred) return formulas;
  const std::vector<double> centre = mass_centre(session, {group}, AtomProperty::unwrapped_x);
  for (int axis = 0; axis < 3; ++axis) formulas[axis] = formulas[axis] - centre[axis];
  return formulas;
}

const LongList<Atom>& atoms_for(Session& session, const AtomSelection& selection) {
  const Simulation& simulation = session.workspace.simulation;
  return (selection.region.is_everywhere() ? simulation.definition() : simulation.system()).atoms;
}

std::vector<double> sums_of(Session& session, const AtomSelection& selection, std::span<const AtomValues> terms) {
  if (const auto formulas = formulas_of(terms)) return session.workspace.simulation.sum(selection, *formulas);
  std::vector<double> sums;
  for (const std::vector<double>& column : sums_by_bin(session, selection, AtomFormula(1.0), 1, terms))
    sums.push_back(column[0]);
  return sums;
}

Columns sums_by_bin(Session& session, const AtomSelection& selection, const AtomValues& bin, std::size_t count,
                    std::span<const AtomValues> terms) {
  const std::optional<AtomFormula>& bin_formula = bin.formula();
  if (const auto formulas = formulas_of(terms); formulas && bin_formula)
    return session.workspace.simulation.sum_by_bin(selection, *bin_formula, count, *formulas);
  Columns lists;
  for (const AtomValues& term : terms) lists.push_back(term.list(session));
  return sums_by_bin(only_for(session, selection, bin.list(session)), count, lists);
}

Columns sums_by_bin(std::span<const double> bins, std::size_t count, const Columns& terms) {
  BinnedColumns columns{bins.size(), count, bins.data(), {}};
  for (const std::vector<double>& term : terms) columns.terms.push_back(term.data());
  return HostSampler().sum_by_bin(columns);
}

Extremes checked(const Extremes& extremes) {
  if (!extremes.are_finite) throw Error("the value of an atom is not finite");
  return extremes;
}

Extremes extremes_of(Session& session, const AtomSelection& selection, const AtomValues& values) {
  if (const std::optional<AtomFormula>& formula = values.formula())
    return checked(session.workspace.simulation.extremes(selection, *formula));
  const std::vector<double> list = values.list(session);
  Extremes extremes;
  for (std::uint32_t index = 0; const Atom& atom : atoms_for(session, selection).each()) {
    if (selection.contains(atom)) extremes.add(list[index], index);
    ++index;
  }
  return checked(extremes);
}

}  // namespace lockstep::script
