#include <fmt/core.h>

#include <array>
#include <utility>

#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/computes/per_atom.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/measures/styles.hpp"

namespace lockstep::script {
namespace {

constexpr std::array<std::string_view, 3> kFluxSources{"ke/atom", "pe/atom", "stress/atom"};

/// The sum of e v - S v over the group, and then that of e v alone.
class HeatFlux final : public Compute, public PerState<std::vector<double>> {
 public:
  using Sources = std::array<std::string, kFluxSources.size()>;

  HeatFlux(Identity identity, Sources sources, Session& session)
      : Compute(std::move(identity)), sources_(std::move(sources)) {
    check_sources(session);
  }

  Offer offer() const override { return {.vector = true}; }
  std::size_t vector_size(Session& /*session*/) override { return 6; }
  bool is_extensive(std::size_t /*element*/) const override { return true; }

  void prepare(Session& session) override {
    PerState::prepare(session);
    check_sources(session);
  }

  std::vector<double> vector(Session& session) override {
    return once(session, [&] { return measure(session); });
  }

 private:
  void check_sources(const Session& session) const {
    for (std::size_t source = 0; source < sources_.size(); ++source) {
      const std::string& style = session.workspace.compute(sources_[source]).identity().style;
      if (style == kFluxSources[source]) continue;
      throw Error(fmt::format("compute heat/flux needs a compute {} in the place of `{}`, which is a {}",
                              kFluxSources[source], sources_[source], style));
    }
  }

  std::vector<double> measure(Session& session) const {
    check_sources(session);
    session.ensure_forces();
    Workspace& workspace = session.workspace;
    const AtomFormula kinetic = workspace.compute(sources_[0]).atom_formula(session, 0).value();
    const ShareFormulas potential = share_formulas(session, workspace.compute(sources_[1]));
    const ShareFormulas stress = share_formulas(session, workspace.compute(sources_[2]));

    constexpr int kComponent[3][3] = {{0, 3, 4}, {3, 1, 5}, {4, 5, 2}};
    const Formulas v = along_axes(AtomProperty::vx);
    const AtomFormula energy = kinetic + potential.columns[0];
    Formulas terms{energy * v[0], energy * v[1], energy * v[2]};
    for (const auto& row : kComponent)
      terms.push_back(stress.columns[row[0]] * v[0] + stress.columns[row[1]] * v[1] + stress.columns[row[2]] * v[2]);
    const std::vector<double> carried = workspace.simulation.sum_with_shares(potential.kinds, group(), terms);
    const std::vector<double> worked =
        stress.kinds == potential.kinds ? carried : workspace.simulation.sum_with_shares(stress.kinds, group(), terms);

    std::vector<double> flux(6);
    for (int axis = 0; axis < 3; ++axis) {
      flux[3 + axis] = carried[axis] + 0.0;
      flux[axis] = flux[3 + axis] - worked[3 + axis] / workspace.definition().units.pressure_per_density;
    }
    return flux;
  }

  Sources sources_;
};

ComputeMaker parse_heat_flux(Arguments& arguments) {
  HeatFlux::Sources sources;
  for (std::size_t source = 0; source < sources.size(); ++source)
    sources[source] = arguments.name(fmt::format("the id of a compute {}", kFluxSources[source]));
  return [=](Session& session, Identity identity) {
    return std::make_shared<HeatFlux>(std::move(identity), sources, session);
  };
}

}  // namespace

std::vector<ComputeSyntax> heat_flux_styles() {
  return {{"heat/flux", "KE_ATOM PE_ATOM STRESS_ATOM", parse_heat_flux}};
}

}  // namespace lockstep::script
