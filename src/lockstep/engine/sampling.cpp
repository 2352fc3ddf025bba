// The measurements of a Simulation that its back end's Sampler takes.

#include <algorithm>
#include <bit>
#include <string>

#include "lockstep/backend/host_sampler.hpp"
#include "lockstep/engine/stepper.hpp"

namespace lockstep {
namespace {

/// Formulas' values for each atom, in the memory of the sampler that can reduce them.
class SampledColumns {
 public:
  /// The first formula is evaluated for all atoms, and the others at least for the group.
  SampledColumns(Stepper& stepper, GroupMask group, std::span<const AtomFormula> formulas) {
    if (stepper.live.is_started() && write_on_backend(stepper, group, formulas)) return;
    for (const AtomFormula& formula : formulas)
      addresses_.push_back(lists_.emplace_back(stepper.evaluate(formula).released()).data());
  }

  Sampler& sampler() { return on_backend_ != nullptr ? *on_backend_ : on_host_; }
  const std::vector<const double*>& addresses() const { return addresses_; }

 private:
  /// Returns false if the formulas are too long for a back end.
  bool write_on_backend(Stepper& stepper, GroupMask group, std::span<const AtomFormula> formulas) {
    const auto name = [](std::size_t column) { return "(sample " + std::to_string(column) + ")"; };
    PlanBuilder builder(stepper.live.definition());
    for (std::size_t column = 0; column < formulas.size(); ++column)
      builder.assign(column == 0 ? kGroupAll : group, {{name(column), formulas[column].at_step(stepper.clock.step)}});
    Plan plan = builder.finish(false);
    if (plan.steps.cells.size() > StepPlan::kMostCells) return false;

    const std::size_t stride = stepper.live.definition().atoms.size() + kColumnSlack;
    double* const room = stepper.live.backend().sampler().room(formulas.size() * stride);
    for (std::size_t column = 0; column < formulas.size(); ++column) {
      // Taken out of the plan's list, it does not become one of the system's columns.
      const auto listed = std::ranges::find(plan.columns, name(column), &Plan::Column::name);
      addresses_.push_back(room + column * stride);
      plan.steps.cells[listed->cell] = std::bit_cast<double>(addresses_.back());
      plan.columns.erase(listed);
    }
    stepper.run_once(plan);
    on_backend_ = &stepper.live.backend().sampler();
    return true;
  }

  std::vector<const double*> addresses_;
  Sampler* on_backend_ = nullptr;
  HostSampler on_host_;
  std::vector<std::vector<double>> lists_;
};

AtomFormula is_selected(const AtomSelection& selection) {
  return AtomFormula::in_group(selection.group) * AtomFormula::in_region(selection.region);
}

}  // namespace

BinSums Simulation::sum_by_bin(const AtomSelection& selection, const AtomFormula& bin, std::size_t count,
                               std::span<const AtomFormula> terms) {
  constexpr std::size_t kTermsAtOnce = 8;  // which bounds the memory for their columns
  BinSums sums;
  for (std::size_t first = 0; first < terms.size(); first += kTermsAtOnce) {
    std::vector<AtomFormula> formulas{AtomFormula::choose(is_selected(selection), bin, 0)};
    for (const AtomFormula& term : terms.subspan(first, std::min(kTermsAtOnce, terms.size() - first)))
      formulas.push_back(term);
    SampledColumns columns(*stepper_, selection.group, formulas);
    const std::vector<const double*>& at = columns.addresses();
    const BinnedColumns binned{definition().atoms.size(), count, at[0], {at.begin() + 1, at.end()}};
    for (std::vector<double>& of_term : columns.sampler().sum_by_bin(binned)) sums.push_back(std::move(of_term));
  }
  return sums;
}

Extremes Simulation::extremes(const AtomSelection& selection, const AtomFormula& formula) {
  const AtomFormula formulas[] = {is_selected(selection), formula};
  SampledColumns columns(*stepper_, selection.group, formulas);
  return columns.sampler().extremes(columns.addresses()[0], columns.addresses()[1], definition().atoms.size());
}

std::optional<PairCounts> Simulation::count_pairs(const PairHistograms& histograms) {
  const LiveSystem& live = stepper_->live;
  if (!live.is_started()) return std::nullopt;
  // A back end lists the weighted pairs among the excluded ones.
  const auto& problem = live.problem();
  const ForceField& field = definition().force_field;
  const bool has_bonds = !definition().bonds.empty() || !definition().idle_bonds.empty();
  for (int level = 0; level < 3 && has_bonds; ++level) {
    const bool is_listed = problem.special_weights[level] != 1 || problem.coulomb_weights[level] != 1;
    if (is_listed && (field.special_weights[level] != 0 || field.coulomb_weights[level] != 0)) return std::nullopt;
  }
  return live.backend().sampler().count_pairs(histograms);
}

}  // namespace lockstep
