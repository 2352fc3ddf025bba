#include "lockstep/backend/pairs/pair_probe.hpp"

#include <algorithm>

#include "lockstep/backend/pairs/one_pair.hpp"
#include "lockstep/backend/pairs/pair_problem.hpp"

namespace lockstep {

struct PairProbe::Tables {
  PairProblem problem;
  ForceTables<double> forces{};
};

PairProbe::PairProbe(const System& system) {
  const PairTerms terms = acting_pair_terms(system, system.force_field.pair);
  const auto tables = std::make_shared<Tables>();
  PairProblem& problem = tables->problem;
  problem.compile_pairs(system, terms, KernelUnits{}, Precision::float64);
  const FieldValues& pairs = problem.pairs;
  tables->forces.atom_types = system.atom_types();
  tables->forces.pairs = {pairs.style, pairs.columns, pairs.stride, pairs.fields.data()};
  tables->forces.layers.pieces = problem.pieces.data();
  tables_ = tables;
  cutoff_ = longest_reach(terms);
  is_pairwise_ = problem.layer_of(PairForm::eam) == nullptr;
  has_coulomb_ = problem.has_coulomb();
}

Interaction<double> PairProbe::between(int type_i, int type_j, double distance_squared, double charge_product,
                                       double lj_weight, double coulomb_weight) const {
  const ForceTables<double>& forces = tables_->forces;
  const double scale = tables_->problem.charge_scale;
  const int column = (type_i - 1) * forces.atom_types + (type_j - 1);
  Interaction<double> sum{};
  for (const PairLayer& layer : tables_->problem.layers) {
    const double weight = layer.is_coulomb() ? coulomb_weight : lj_weight;
    if (weight == 0 || !(distance_squared < forces.pairs.row(layer.first_row)[column])) continue;
    PairTraits<double> traits{};
    if (layer.is_coulomb()) traits = {charge_product, scale * scale, 0, 0};
    const Interaction<double> own = evaluate_layer(forces, layer, column, distance_squared, traits);
    sum = {sum.force_over_distance + weight * own.force_over_distance, sum.energy + weight * own.energy};
  }
  return sum;
}

double longest_pair_cutoff(const System& system) {
  System bare;
  bare.masses = system.masses;
  return longest_reach(acting_pair_terms(bare, system.force_field.pair));
}

}  // namespace lockstep
