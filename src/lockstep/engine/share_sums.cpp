// Sums of formulas that read each atom's share of the interactions, and columns that are filled where the atoms are.

#include "lockstep/engine/share_sums.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "lockstep/backend/sampler.hpp"
#include "lockstep/engine/stepper.hpp"

namespace lockstep {
namespace {

std::string share_column(int part) { return "(share " + std::to_string(part) + ")"; }

bool fixes_have_shares(const FixSet& fixes) {
  for (const CompiledFix& one : fixes.compiled()) {
    for (const CompiledFix::Share& share : one.shares) {
      if (one.fix.counts_energy || share.terms.size() > 1) return true;
    }
  }
  return false;
}

/// The columns begin at null if the back end cannot find the shares.
ShareColumns share_on_backend(Stepper& stepper, const TermKinds& kinds) {
  if (!has_current_problem(stepper) || (kinds.fix && fixes_have_shares(stepper.fixes))) return {};
  const LiveSystem& live = stepper.live;
  ShareRequest request = share_request(live.definition(), live.problem(), kinds);
  Sampler& sampler = live.backend().sampler();
  const std::size_t stride = live.definition().atoms.size() + kColumnSlack;
  request.columns = {sampler.room(AtomShare::kParts * stride), stride, live.problem().units.energy()};
  return sampler.shares(request) ? request.columns : ShareColumns{};
}

std::vector<double> sum_with_copied_shares(Simulation& simulation, const TermKinds& kinds, GroupMask group,
                                           std::span<const AtomFormula> formulas) {
  const std::vector<AtomTerms> shares = atom_terms(simulation, kinds);
  for (int part = 0; part < AtomShare::kParts; ++part) {
    std::vector<double> values;
    values.reserve(shares.size());
    for (const AtomTerms& share : shares) values.push_back(part == 0 ? share.energy : share.virial[part - 1]);
    simulation.set_column(share_column(part), std::move(values));
  }
  std::vector<double> sums = simulation.sum({group}, formulas);
  for (int part = 0; part < AtomShare::kParts; ++part) simulation.remove_column(share_column(part));
  return sums;
}

}  // namespace

AtomFormula share_formula(std::optional<int> component) {
  return AtomFormula::column(share_column(component ? 1 + *component : 0));
}

bool has_current_problem(const Stepper& stepper) {
  const LiveSystem& live = stepper.live;
  // Under fix adapt, the back end's problem holds the original coefficients.
  return live.is_started() && live.problem().precision == live.options().precision &&
         std::ranges::none_of(stepper.fixes.all(), &Fix::is_one_of<Adapt>);
}

ShareRequest share_request(const System& system, const Problem& problem, const TermKinds& kinds) {
  constexpr double kRoundingMargin = 1 + 1e-4;
  return {PairGrid::make(system.box, system.atoms.size(), kRoundingMargin * problem.cutoff),
          kinds.pair && problem.cutoff > 0,
          kinds.bond,
          kinds.angle,
          kinds.dihedral,
          kinds.improper,
          system.box.is_loose};
}

std::vector<double> Simulation::sum_with_shares(const TermKinds& kinds, GroupMask group,
                                                std::span<const AtomFormula> formulas) {
  const ShareColumns columns = share_on_backend(*stepper_, kinds);
  if (columns.first == nullptr) return sum_with_copied_shares(*this, kinds, group, formulas);
  std::vector<AtomFormula> terms;
  for (const AtomFormula& formula : formulas) terms.push_back(formula.at_step(step()));
  PlanBuilder builder(definition());
  const Cell totals = builder.sum(terms, group);
  Plan plan = builder.finish();
  for (int part = 0; part < AtomShare::kParts; ++part) {
    // Taken out of the plan's list, it is not looked for among the system's columns.
    const auto listed = std::ranges::find(plan.columns, share_column(part), &Plan::Column::name);
    if (listed == plan.columns.end()) continue;
    plan.steps.cells[listed->cell] = std::bit_cast<double>(columns.first + part * columns.stride);
    plan.columns.erase(listed);
  }
  stepper_->run_once(plan);
  const auto first = plan.steps.cells.begin() + totals;
  return {first, first + std::ssize(terms)};
}

void Simulation::assign_column(const std::string& name, const AtomFormula& formula) {
  const auto kept = definition().columns.find(name);
  const bool has_every_atom = kept != definition().columns.end() && kept->second.size() == definition().atoms.size();
  if (!stepper_->live.is_started() || !has_every_atom) return set_column(name, stepper_->evaluate(formula));
  PlanBuilder builder(definition());
  builder.assign(kGroupAll, {{name, formula.at_step(step())}});
  Plan plan = builder.finish();
  stepper_->run_once(plan);
}

}  // namespace lockstep
