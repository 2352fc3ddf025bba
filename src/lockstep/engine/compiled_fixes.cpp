#include "lockstep/engine/compiled_fixes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/engine/boxes/pressure_goal.hpp"
#include "lockstep/engine/fixes/fix_compiler.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {

void check_fix(const Fix& fix) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw Error(fmt::format("fix {}: {}", fix.id, what));
  };
  std::visit(
      [&](const auto& style) {
        if constexpr (requires { style.every; })
          require(style.every >= (fix.is_one_of<Adapt>() ? 0 : 1), "the interval must be positive");
        if constexpr (requires { style.damping_time; })
          require(style.damping_time > 0, "the damping time must be positive");
        if constexpr (requires { style.start_temperature; }) {
          require(style.start_temperature >= 0 && style.stop_temperature >= 0, "a temperature cannot be negative");
        }
      },
      fix.style);
  const auto* const barostat = std::get_if<Barostat>(&fix.style);
  if (const auto* chain =
          barostat != nullptr && barostat->thermostat ? &*barostat->thermostat : std::get_if<NoseHoover>(&fix.style)) {
    require(chain->start_temperature > 0 && chain->stop_temperature > 0, "the target temperature must be positive");
    require(chain->length > 0 && chain->loops > 0, "the chain needs at least one link and one loop");
  }
}

std::vector<CompiledFix> compile_fixes(PlanBuilder& plan, const System& system, const std::vector<Fix>& fixes,
                                       const FixStates& states, RunSettings settings) {
  std::vector<CompiledFix> compiled;
  check_box_fixes(fixes, system, settings.minimizes);
  for (const Fix& fix : fixes) {
    if (fix.moves_box(settings.minimizes) && !plan.moves_box()) plan.move_box();
    settings.changes_velocities |=
        fix.is_one_of<RescaleTemperature, Berendsen, StochasticRescale, Gjf, AddHeat, Swaps, RemoveMomentum>();
  }
  plan.digest().add_number(settings.timestep);
  for (const Fix& fix : fixes) {
    plan.digest().add_text(fmt::format("{} {} {} {} {} {}", fix.id, fix.style_name(), fix.group, fix.counts_energy,
                                       fix.counts_virial, fix.signature));
    // A fix that rests still has its outputs.
    const bool rests = settings.minimizes && !fix.acts_in_minimization();
    if (fix.is_one_of<Gjf>() && !rests && settings.ramp_stop > settings.step) check_gjf_atoms(fixes, fix, system.atoms);
    plan.at(Stage::on_forces);
    plan.set_resting(rests);
    const auto state = states.find(fix.id);
    std::visit(formulas::FixCompiler(plan, system, settings,
                                     state == states.end() ? std::vector<double>() : state->second.values,
                                     compiled.emplace_back(CompiledFix{fix})),
               fix.style);
    if (rests) compiled.back().shares.clear();
  }
  plan.set_resting(false);
  // Last, so that no fix can push an atom out of the plane, whatever the order of the script.
  plan.at(Stage::on_forces);
  if (system.box.dimension == 2) plan.add(operation::Flatten{});
  return compiled;
}

namespace formulas {

Cell FixCompiler::state(std::size_t size) {
  if (state_.size() != size) state_.assign(size, 0);
  result_.state_size = size;
  return result_.state = plan_.new_cells(state_);
}

Due FixCompiler::every(std::int64_t interval) const {
  const std::int64_t finished = run_.step - (run_.is_mid_step ? 1 : 0);
  return {(finished / interval + 1) * interval, interval};
}

Ramp FixCompiler::ramp(double start, double stop) const {
  return {start, stop - start, run_.ramp_start,
          static_cast<double>(std::max<std::int64_t>(run_.ramp_stop - run_.ramp_start, 1))};
}

/// Two fixes with one seed get different noise.
PhiloxKey FixCompiler::noise_key(std::uint32_t seed) const {
  if (!(run_.timestep > 0)) throw Error(fmt::format("fix {} needs a positive time step", fix_.id));
  std::uint32_t hash = 2166136261U;
  for (const char letter : fix_.id) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return {seed, hash};
}

double FixCompiler::count(GroupMask group) const { return static_cast<double>(count_members(system_, group)); }

Triple FixCompiler::first_positions() const {
  return triple([&](int axis) { return F::column(fix_.column(axis)); });
}

F FixCompiler::factor_by_type(const std::vector<std::pair<int, double>>& factors) const {
  if (factors.empty()) return 1;
  std::vector<double> table(system_.masses.size(), 1);
  for (const auto& [type, factor] : factors) {
    if (type < 1 || type > system_.atom_types())
      throw Error(fmt::format("fix {}: there is no atom type {}", fix_.id, type));
    table[type - 1] = factor;
  }
  return F::by_type(table);
}

void FixCompiler::output(Cell first, int count) {
  result_.outputs = [=](const double* cells) { return std::vector<double>(cells + first, cells + first + count); };
}

void FixCompiler::fail_if(const F& condition, std::string_view cause, std::string_view advice) {
  const Cell first = plan_.new_cells(2);
  plan_.compute({{first, condition}});
  plan_.add(operation::NoteStep{first, first + 1});
  result_.failures.push_back({first + 1, cause, advice});
}

Cell FixCompiler::report(const F& energy, const std::vector<F>& virial, const std::vector<F>& more) {
  std::vector<F> share{plan_.bound(energy)};
  for (std::size_t component = 0; component < virial.size() && fix_.counts_virial; ++component)
    share.push_back(plan_.bound(virial[component]));
  // The virial goes first, so that the energy is beside both it and the rest.
  std::ranges::rotate(share, share.begin() + 1);
  std::vector<F> terms = share;
  terms.insert(terms.end(), more.begin(), more.end());
  const Cell totals = plan_.sum(terms, fix_.group, kAtLastStep);
  result_.shares.push_back({share, totals});
  return totals + static_cast<Cell>(share.size()) - 1;
}

}  // namespace formulas
}  // namespace lockstep
