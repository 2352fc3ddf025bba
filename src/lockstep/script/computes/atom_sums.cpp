#include "lockstep/script/computes/atom_sums.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <numeric>

#include "lockstep/reduce/accumulator.hpp"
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

const Atoms& atoms_for(Session& session, const AtomSelection& selection) {
  const Simulation& simulation = session.workspace.simulation;
  return (selection.region.is_everywhere() ? simulation.definition() : simulation.system()).atoms;
}

std::vector<double> sums_of(Session& session, const AtomSelection& selection, std::span<const AtomValues> terms) {
  Formulas formulas;
  for (const AtomValues& term : terms) {
    if (const std::optional<AtomFormula>& formula = term.formula()) formulas.push_back(*formula);
  }
  if (formulas.size() == terms.size()) return session.workspace.simulation.sum(selection, formulas);
  std::vector<double> sums;
  for (const std::vector<double>& column : sums_by_bin(session, selection, AtomFormula(1.0), 1, terms))
    sums.push_back(column[0]);
  return sums;
}

Columns sums_by_bin(Session& session, const AtomSelection& selection, const AtomValues& bin, std::size_t count,
                    std::span<const AtomValues> terms) {
  Columns lists;
  for (const AtomValues& term : terms) lists.push_back(term.list(session));
  return sums_by_bin(only_for(session, selection, bin.list(session)), count, lists);
}

Columns sums_by_bin(std::span<const double> bins, std::size_t count, const Columns& terms) {
  // An accumulator is too large to keep one for each bin, so the items are sorted by bin.
  const auto slot_of = [&](double bin) {
    return bin >= 1 && bin <= static_cast<double>(count) ? static_cast<std::size_t>(bin) : 0;
  };
  std::vector<std::uint32_t> ends(count + 2);
  for (const double bin : bins) ++ends[slot_of(bin) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::uint32_t> order(bins.size());
  for (std::uint32_t item = 0; item < bins.size(); ++item) order[ends[slot_of(bins[item])]++] = item;

  Columns sums(terms.size(), std::vector<double>(count));
  for (std::size_t term = 0; term < terms.size(); ++term) {
    for (std::size_t bin = 0; bin < count; ++bin) {
      if (ends[bin] == ends[bin + 1]) continue;
      reduce::Accumulator sum{};
      for (std::uint32_t place = ends[bin]; place < ends[bin + 1]; ++place) sum.add(terms[term][order[place]]);
      sums[term][bin] = sum.round() + 0.0;
    }
  }
  return sums;
}

void Extremes::add(double value, std::size_t index) {
  if (!std::isfinite(value)) throw Error("the value of an atom is not finite");
  if (!least_at || value < least) {
    least = value;
    least_at = index;
  }
  if (!largest_at || value > largest) {
    largest = value;
    largest_at = index;
  }
}

Extremes extremes_of(Session& session, const AtomSelection& selection, const AtomValues& values) {
  const std::vector<double> list = values.list(session);
  const Atoms& atoms = atoms_for(session, selection);
  Extremes extremes;
  for (std::size_t index = 0; index < atoms.size(); ++index) {
    if (selection.contains(atoms[index])) extremes.add(list[index], index);
  }
  return extremes;
}

}  // namespace lockstep::script
