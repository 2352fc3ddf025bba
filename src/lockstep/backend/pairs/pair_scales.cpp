#include "lockstep/backend/pairs/pair_scales.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

/// Walks inwards from the cutoff, past the well if there is one, until the energy has risen as far as atoms can climb.
Magnitudes curve_magnitudes(const std::function<ValueAndSlope(double)>& energy, double inner, double cutoff,
                            double thermal) {
  constexpr double kStep = 0.98;
  std::vector<double> distances;
  std::vector<ValueAndSlope> samples;
  double distance = cutoff;
  while (distance >= std::max(inner, cutoff / 32) && distance > 0) {
    const ValueAndSlope sample = energy(distance);
    if (math::is_finite(sample.value) && math::is_finite(sample.slope)) {
      distances.push_back(distance);
      samples.push_back(sample);
    }
    distance *= kStep;
  }
  if (samples.empty()) return {cutoff, 0};
  std::size_t bottom = 0;
  for (std::size_t at = 0; at < samples.size() && distances[at] > cutoff / 8; ++at) {
    if (samples[at].value < samples[bottom].value) bottom = at;
  }
  const double depth = samples[0].value - samples[bottom].value;
  const double climb = depth > 0 ? std::clamp(thermal, depth, 16 * depth) : thermal;
  std::size_t contact = bottom;
  while (contact < samples.size() &&
         (samples[contact].value - samples[bottom].value < climb || distances[contact] > 0.9 * distances[bottom]))
    ++contact;
  const double length = contact < samples.size() ? distances[contact] : std::max(cutoff / 4, distances.back());
  double force = 0;
  for (std::size_t at = 0; at < samples.size() && distances[at] >= length; ++at)
    force = std::max(force, std::abs(samples[at].slope));
  // That of Lennard-Jones at sigma is 24 times what stands for it.
  return {length, force / 16};
}

Magnitudes table_magnitudes(const PairTable& table, double cutoff, const Units& units) {
  const auto nearest = [&](double distance) {
    const std::vector<double>& rows = table.distance;
    const std::size_t row = std::lower_bound(rows.begin(), rows.end() - 1, distance) - rows.begin();
    return ValueAndSlope{table.energy[row], -table.force[row]};
  };
  return curve_magnitudes(nearest, table.distance.front(), cutoff, thermal_energy(units));
}

/// Nearest neighbours are seldom closer than a third of the cutoff.
Magnitudes metal_magnitudes(const PairField& field, const MetalElement& element, const Units& units) {
  const std::vector<double>& products = element.products.back();
  const auto energy = [&](std::size_t at) {
    const double product = field.style == Eam::kName ? products[at] * products[at] : products[at];
    return product / (static_cast<double>(at) * element.distance_step);
  };
  const double length = element.cutoff / 2;
  double force = 4 * thermal_energy(units) / length;
  for (std::size_t at = products.size() - 1; at > 1; --at) {
    if (static_cast<double>(at) * element.distance_step < 0.35 * element.cutoff) break;
    force = std::max(force, std::abs(energy(at) - energy(at - 1)) / element.distance_step / 16);
  }
  return {length, force};
}

using ColumnMagnitudes = std::function<Magnitudes(const PairCoefficients&)>;

/// Empty for a Coulomb term.
ColumnMagnitudes magnitudes_for(const PairTerm& term, const Units& units) {
  const PairField& field = *term.field;
  const auto first = [](const PairCoefficients& column) { return static_cast<std::size_t>(column.values.at(0)); };
  if (term.info().form == PairForm::table)
    return [&, first](const auto& column) {
      return table_magnitudes(field.tables.at(first(column)), column.cutoff, units);
    };
  if (term.info().form == PairForm::eam)
    return [&, first](const auto& column) { return metal_magnitudes(field, field.elements.at(first(column)), units); };
  if (term.info().form == PairForm::formula) {
    return [&, formula = Expression(field.formula, "r")](const auto& column) {
      return formula_magnitudes(formula, column, units);
    };
  }
  Magnitudes (*own)(Coefficients, double) = nullptr;
  PairStyles::visit_on_host(term.style, [&](auto tag) {
    using Style = typename decltype(tag)::Type;
    if constexpr (requires { &Style::magnitudes; }) own = Style::magnitudes;
  });
  if (own == nullptr) return {};
  return [own](const PairCoefficients& column) { return own(column.values, column.cutoff); };
}

void add_magnitudes(MagnitudeRange& range, const PairTerm& term, const Units& units) {
  const ColumnMagnitudes magnitudes = magnitudes_for(term, units);
  double (*reach_of)(Coefficients, double) = nullptr;
  PairStyles::visit_on_host(term.style, [&](auto tag) { reach_of = Truncated<typename decltype(tag)::Type>::reach; });
  const PairCoefficients* last = nullptr;
  for (const auto& column : term.columns) {
    if (!magnitudes || !column || (last != nullptr && last->values == column->values && last->cutoff == column->cutoff))
      continue;
    last = &*column;
    const Magnitudes own = magnitudes(*column);
    if (!(own.length > 0)) continue;
    const double reach = reach_of(column->values, column->cutoff);
    range.add(reach > 0 ? std::min(own.length, reach) : own.length,
              std::max(own.force, std::min(own.most_force, thermal_energy(units) / own.length)));
  }
}

/// Coulomb forces fall so slowly that their magnitudes add up to hundreds of the largest.
void add_coulomb_magnitudes(MagnitudeRange& range, const System& system, const ActingTerm& term) {
  double charge = 0;
  for (const double own : system.atoms.each(&Atom::charge)) charge = std::max(charge, std::abs(own));
  const double reach = *std::max_element(term.reaches.begin(), term.reaches.end());
  const double length = range.largest.length > 0 ? range.largest.length : reach / 4;
  if (!(length > 0)) return;
  const double force = system.units.coulomb / system.force_field.dielectric * charge * charge / (4 * length * length);
  range.largest = {length, std::max(range.largest.force, force)};
}

/// By Gauss's rule of two points, in cutoff / distance.
TailIntegrals formula_tail(const Expression& formula, const PairCoefficients& column) {
  const auto scaled_at = [&](double ratio) {
    const double distance = column.cutoff / ratio;
    const ValueAndSlope energy = formula(distance, column.values);
    const double weight = distance * distance * distance / ratio;
    return TailIntegrals{weight * energy.value, -weight * distance * energy.slope};
  };
  if (!(std::abs(scaled_at(1e-4).energy) <= 1.5 * std::abs(scaled_at(1e-3).energy)))
    throw Error("pair_modify tail needs a formula that falls at least as fast as 1/r^4");
  constexpr int kPanels = 256;
  constexpr double kOffset = 0.28867513459481288;
  TailIntegrals sum;
  for (int point = 0; point < 2 * kPanels; ++point) {
    const int panel = point / 2;
    const TailIntegrals own = scaled_at((panel + 0.5 + (point % 2 == 0 ? -kOffset : kOffset)) / kPanels);
    sum = {sum.energy + own.energy / (2 * kPanels), sum.virial + own.virial / (2 * kPanels)};
  }
  return sum;
}

/// Empty if the style has no tail.
std::function<TailIntegrals(const PairCoefficients&)> tail_for(const PairTerm& term) {
  if (term.info().form == PairForm::formula)
    return
        [formula = Expression(term.field->formula, "r")](const auto& column) { return formula_tail(formula, column); };
  TailIntegrals (*own)(Coefficients, double) = nullptr;
  PairStyles::visit_on_host(term.style, [&](auto tag) {
    if constexpr (HasTail<typename decltype(tag)::Type>) own = decltype(tag)::Type::tail;
  });
  if (own == nullptr) return {};
  return [own](const PairCoefficients& column) { return own(column.values, column.cutoff); };
}

}  // namespace

double thermal_energy(const Units& units) { return units.boltzmann * (units.is_reduced() ? 1 : 300); }

Magnitudes formula_magnitudes(const Expression& formula, const PairCoefficients& column, const Units& units) {
  if (column.values.size() != formula.names().size()) throw Error("the pair formula has other coefficients");
  const auto energy = [&](double distance) { return formula(distance, column.values); };
  return curve_magnitudes(energy, 0, column.cutoff, thermal_energy(units));
}

MagnitudeRange pair_magnitudes(const System& system, const PairTerms& terms) {
  // A thermostat says nothing of the atoms' size, so it counts only where nothing else does.
  const auto is_thermostat = [](const PairTerm& term) { return term.field->style == DpdThermostat::kName; };
  MagnitudeRange range;
  for (const ActingTerm& term : terms) {
    if (!is_thermostat(term)) add_magnitudes(range, term, system.units);
  }
  for (const ActingTerm& term : terms) {
    if (is_thermostat(term) && range.largest.force == 0) add_magnitudes(range, term, system.units);
    if (term.info().form == PairForm::coulomb) add_coulomb_magnitudes(range, system, term);
  }
  return range;
}

TailIntegrals sum_pair_tails(const System& system, const PairField& field) {
  const auto has_tail = [](const PairField& one) { return one.tail; };
  if (!field.tail && std::none_of(field.parts.begin(), field.parts.end(), has_tail)) return {};
  if (system.box.dimension == 2) throw Error("pair_modify tail is for three dimensions only");
  std::vector<double> counts(system.masses.size());
  for (const int type : system.atoms.each(&Atom::type)) counts[type - 1] += 1;
  TailIntegrals sum;
  for (const PairTerm& term : pair_terms(field, system.atom_types())) {
    if (!term.field->tail) continue;
    if (term.field->shift) throw Error("pair_modify shift and tail cannot both be on");
    const auto tail_of = tail_for(term);
    for (std::size_t at = 0; at < term.columns.size() && tail_of; ++at) {
      const std::optional<PairCoefficients>& column = term.columns[at];
      if (!column || column->cutoff == 0) continue;
      const TailIntegrals tail = tail_of(*column);
      const double pair_count = counts[at / counts.size()] * counts[at % counts.size()];
      sum = {sum.energy + pair_count * tail.energy, sum.virial + pair_count * tail.virial};
    }
  }
  return sum;
}

}  // namespace lockstep
