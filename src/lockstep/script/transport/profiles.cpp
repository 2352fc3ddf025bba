#include "lockstep/script/transport/profiles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/engine/transport/profile.hpp"
#include "lockstep/script/commands/lengths.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// Sums for each bin: its mass, its momentum, and then more.
class BinMoments {
 public:
  BinMoments(Session& session, const Thermometer& thermometer, bool with_heat)
      : bins_(thermometer.bins.value_or(VelocityBins{})),
        bin_(formulas::Layers(session.workspace.definition().box).bin(bins_)) {
    require_masses(session);
    const Velocity velocity = formulas::property(AtomProperty::vx);
    Formulas terms{AtomProperty::inertia};
    for (const AtomFormula& component : velocity) terms.push_back(AtomProperty::inertia * component);
    if (with_heat) terms.emplace_back(1.0);
    for (int component = 0; component < 6 && with_heat; ++component)
      terms.push_back(kinetic_term(session, velocity, component));
    sums_ = session.workspace.simulation.sum_by_bin(thermometer.atoms, bin_ + 1, bins_.size(), terms);
  }

  AtomFormula flow(int axis) const {
    if (!bins_.components[axis]) return 0;
    std::vector<double> flows(bins_.size());
    for (std::size_t bin = 0; bin < flows.size(); ++bin) flows[bin] = drift(bin, axis);
    return AtomFormula::look_up(flows, bin_);
  }

  // These need `with_heat`.

  const std::vector<double>& counts() const { return sums_[4]; }

  double heat(std::size_t bin, int component) const {
    const auto [row, column] = kTensorAxes[component];
    const bool has_flow = bins_.components[row] || bins_.components[column];
    const double heat = sums_[5 + component][bin] - (has_flow ? drift(bin, row) * sums_[1 + column][bin] : 0);
    return row == column ? std::max(heat, 0.0) : heat;
  }

 private:
  double drift(std::size_t bin, int axis) const { return sums_[0][bin] > 0 ? sums_[1 + axis][bin] / sums_[0][bin] : 0; }

  VelocityBins bins_;
  AtomFormula bin_;
  Columns sums_;
};

ComputeMaker parse_temp_ramp(Arguments& arguments) {
  const VelocityRamp given{static_cast<int>(arguments.index_among("velocity component", {"vx", "vy", "vz"})),
                           arguments.real("the first velocity"),
                           arguments.real("the last velocity"),
                           parse_axis(arguments),
                           arguments.real("the first coordinate"),
                           arguments.real("the last coordinate")};
  if (given.from == given.to) throw Error("the ramp's two coordinates must differ");
  LengthUnits units;
  while (!arguments.empty()) {
    arguments.keyword({"units"});
    units.parse(arguments);
  }
  return [=](Session& session, Identity identity) {
    const Workspace& workspace = session.workspace;
    workspace.require_axis_of_motion(given.component);
    VelocityRamp ramp = given;
    for (double* speed : {&ramp.first, &ramp.last}) *speed = units.to_box(workspace, ramp.component, *speed);
    for (double* place : {&ramp.from, &ramp.to}) *place = units.to_box(workspace, ramp.axis, *place);
    return temperature_compute(std::move(identity), {.ramp = ramp});
  };
}

ComputeMaker parse_temp_profile(Arguments& arguments) {
  VelocityBins bins;
  for (bool& has_flow : bins.components) has_flow = arguments.integer("the flag of an axis", 0, 1) == 1;
  const std::string axes(arguments.one_of("bin style", {"x", "y", "z", "xy", "yz", "xz", "xyz"}));
  double total = 1;
  for (const char axis : axes) total *= bins.counts[axis - 'x'] = arguments.count("the number of bins");
  if (total > kMostBins) throw Error(fmt::format("there can be at most {} bins, not {}", kMostBins, total));
  bool lists_bins = false;
  while (!arguments.empty()) {
    arguments.keyword({"out"});
    lists_bins = arguments.one_of("kind of output", {"tensor", "bin"}) == "bin";
  }
  return [=](Session& session, Identity identity) {
    if (bins.components[2] || bins.counts[2] > 1) session.workspace.require_axis_of_motion(2);
    return temperature_compute(std::move(identity), {.bins = bins}, lists_bins);
  };
}

}  // namespace

Velocity profile_flow(Session& session, const Thermometer& thermometer) {
  if (thermometer.ramp) return formulas::flow_of(*thermometer.ramp);
  if (thermometer.removes_flow) {
    const auto& flow = session.workspace.definition().box.flow;
    return formulas::triple([&](int axis) {
      return formulas::dot(formulas::numbers({flow[0][axis], flow[1][axis], flow[2][axis]}),
                           formulas::property(AtomProperty::x)) +
             flow[3][axis];
    });
  }
  const BinMoments moments(session, thermometer, false);
  return {moments.flow(0), moments.flow(1), moments.flow(2)};
}

double sum_heat_of_bins(Session& session, const Thermometer& thermometer, SymmetricTensor& tensor) {
  const BinMoments moments(session, thermometer, true);
  double atoms = 0;
  for (std::size_t bin = 0; bin < moments.counts().size(); ++bin) {
    atoms += moments.counts()[bin];
    for (int component = 0; component < 6; ++component) tensor[component] += moments.heat(bin, component);
  }
  return atoms;
}

Columns temperatures_of_bins(Session& session, const Thermometer& thermometer) {
  const BinMoments moments(session, thermometer, true);
  const std::vector<double>& counts = moments.counts();
  const System& system = session.workspace.definition();
  double atoms = 0;
  for (const double count : counts) atoms += count;
  // Each bin loses the degrees of freedom of its own flow, and its atoms' share of the rest.
  const double flows = thermometer.bins.value_or(VelocityBins{}).component_count();
  const double with_flows =
      thermometer.degrees_of_freedom(system.box.dimension, atoms) + flows * static_cast<double>(counts.size());
  std::vector<double> temperatures(counts.size());
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const double degrees = counts[bin] > 0 ? with_flows * counts[bin] / atoms - flows : 0;
    const double trace = moments.heat(bin, 0) + moments.heat(bin, 1) + moments.heat(bin, 2);
    temperatures[bin] = degrees > 0 ? trace / (degrees * system.units.boltzmann) : 0;
  }
  return {counts, temperatures};
}

std::vector<ComputeSyntax> profile_styles() {
  return {{"temp/ramp", "vx|vy|vz VLO VHI x|y|z LO HI [units lattice|box]", parse_temp_ramp},
          {"temp/profile", "0|1 0|1 0|1 x|y|z|xy|yz|xz|xyz N... [out tensor|bin]", parse_temp_profile}};
}

}  // namespace lockstep::script
