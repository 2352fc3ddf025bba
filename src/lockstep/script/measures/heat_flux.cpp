#include <fmt/core.h>

#include <array>
#include <utility>

#include "lockstep/reduce/reduce.hpp"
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
    const auto values = [&](std::size_t source, int column) {
      return session.workspace.compute(sources_[source]).per_atom(session, column);
    };
    const std::vector<double> kinetic = values(0, 0);
    const std::vector<double> potential = values(1, 0);
    Columns stress;
    for (int component = 1; component <= 6; ++component) stress.push_back(values(2, component));

    constexpr int kComponent[3][3] = {{0, 3, 4}, {3, 1, 5}, {4, 5, 2}};
    const System& system = session.workspace.simulation.system();
    std::vector<double> carried(system.atoms.size());
    std::vector<double> worked(system.atoms.size());
    std::vector<double> flux(6);
    for (int axis = 0; axis < 3; ++axis) {
      const int* const row = kComponent[axis];
      for (std::size_t index = 0; index < system.atoms.size(); ++index) {
        if ((system.atoms[index].groups & group()) == 0) continue;
        const Vec3<double>& v = system.atoms[index].velocity;
        carried[index] = (kinetic[index] + potential[index]) * v[axis];
        worked[index] = stress[row[0]][index] * v[0] + stress[row[1]][index] * v[1] + stress[row[2]][index] * v[2];
      }
      flux[3 + axis] = reduce::sum(carried) + 0.0;
      flux[axis] = flux[3 + axis] - reduce::sum(worked) / system.units.pressure_per_density;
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
