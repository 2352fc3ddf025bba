#include "lockstep/script/computes/temperature.hpp"

#include <fmt/core.h>

#include <utility>

#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/computes/styles.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/transport/profiles.hpp"

namespace lockstep::script {
namespace {

bool counts_all_motion(const Thermometer& thermometer) {
  return thermometer.atoms.group == kGroupAll && thermometer.atoms.region.is_everywhere() &&
         thermometer.axes == Thermometer{}.axes && !thermometer.removes_drift && !thermometer.has_profile();
}

class Temperature : public Compute {
 public:
  Temperature(Identity identity, Thermometer thermometer, std::string region = {})
      : Compute(std::move(identity)), thermometer_(std::move(thermometer)), region_(std::move(region)) {
    thermometer_.atoms.group = group();
  }

  Offer offer() const override { return {.scalar = true, .vector = true}; }
  std::size_t vector_size(Session& /*session*/) override { return kTensorAxes.size(); }
  bool is_extensive(std::size_t element) const override { return element > 0; }

  double scalar(Session& session) override {
    const Heat heat = measure_heat(session, current(session));
    const double boltzmann = session.workspace.definition().units.boltzmann;
    return heat.degrees_of_freedom > 0 ? heat.trace() / (heat.degrees_of_freedom * boltzmann) : 0;
  }

  std::vector<double> vector(Session& session) override {
    const SymmetricTensor tensor = measure_heat(session, current(session)).tensor;
    return {tensor.begin(), tensor.end()};
  }

  std::optional<Thermometer> thermometer(Session& session) const override { return current(session); }

  void remove_degrees(double count) { thermometer_.removed_degrees = count; }

 protected:
  Thermometer current(const Session& session) const {
    Thermometer thermometer = thermometer_;
    if (!region_.empty()) thermometer.atoms.region = session.workspace.region(region_);
    return thermometer;
  }

 private:
  Thermometer thermometer_;
  std::string region_;  ///< by name, since a script may redefine it
};

class TemperatureByBin final : public Temperature {
 public:
  using Temperature::Temperature;

  Offer offer() const override { return {.scalar = true, .array_columns = 2}; }
  bool is_extensive(std::size_t /*element*/) const override { return false; }
  Columns array(Session& session) override { return temperatures_of_bins(session, current(session)); }
};

ComputeMaker maker_of(const Thermometer& thermometer) {
  return [=](Session& /*session*/, Identity identity) { return temperature_compute(std::move(identity), thermometer); };
}

ComputeMaker parse_temp(Arguments& /*arguments*/) { return maker_of({}); }

ComputeMaker parse_temp_com(Arguments& /*arguments*/) { return maker_of({.removes_drift = true}); }

ComputeMaker parse_temp_deform(Arguments& /*arguments*/) { return maker_of({.removes_flow = true}); }

ComputeMaker parse_temp_partial(Arguments& arguments) {
  Thermometer thermometer;
  for (bool& counts : thermometer.axes) counts = arguments.integer("the flag of an axis", 0, 1) == 1;
  return [=](Session& session, Identity identity) {
    if (thermometer.axes[2]) session.workspace.require_axis_of_motion(2);
    return temperature_compute(std::move(identity), thermometer);
  };
}

ComputeMaker parse_temp_region(Arguments& arguments) {
  return [region = arguments.word("the region")](Session& session, Identity identity) {
    session.workspace.region(region);
    return std::make_shared<Temperature>(std::move(identity), Thermometer{}, region);
  };
}

}  // namespace

Velocity thermal_velocity(Session& session, const Thermometer& thermometer) {
  std::vector<double> drift;
  if (thermometer.removes_drift) drift = mass_centre(session, thermometer.atoms, AtomProperty::vx);
  const Velocity flow = thermometer.has_profile() ? profile_flow(session, thermometer) : Velocity{};
  Velocity velocity;
  for (int axis = 0; axis < 3; ++axis) {
    if (!thermometer.axes[axis]) continue;
    velocity[axis] = along(AtomProperty::vx, axis);
    if (thermometer.removes_drift) velocity[axis] = velocity[axis] - drift[axis];
    if (thermometer.has_profile()) velocity[axis] = velocity[axis] - flow[axis];
  }
  return velocity;
}

Velocity unbiased_velocity(Session& session, std::string_view compute_id) {
  const Thermometer thermometer = compute_id.empty() ? Thermometer{} : thermometer_of(session, compute_id);
  Velocity velocity = thermal_velocity(session, thermometer);
  for (int axis = 0; axis < 3; ++axis) {
    velocity[axis] = only_for(thermometer.atoms, velocity[axis]);
    if (thermometer.atoms.group == kGroupAll) continue;
    velocity[axis] =
        velocity[axis] + (1.0 - AtomFormula::in_group(thermometer.atoms.group)) * along(AtomProperty::vx, axis);
  }
  return velocity;
}

AtomFormula twice_kinetic_energy(const Session& session, const Velocity& velocity) {
  return kinetic_term(session, velocity, 0) + kinetic_term(session, velocity, 1) + kinetic_term(session, velocity, 2);
}

AtomFormula kinetic_term(const Session& session, const Velocity& velocity, int component) {
  const auto [row, column] = kTensorAxes[component];
  return AtomFormula(AtomProperty::mass) * session.workspace.definition().units.energy_per_mv2 * velocity[row] *
         velocity[column];
}

Heat measure_heat(Session& session, const Thermometer& thermometer) {
  Simulation& simulation = session.workspace.simulation;
  session.workspace.require_box();
  Heat heat;
  double count = 0;
  if (counts_all_motion(thermometer) && simulation.has_forces() && simulation.has_observed()) {
    heat.tensor = simulation.observe().kinetic_tensor;
    count = static_cast<double>(simulation.definition().atoms.size());
  } else if (thermometer.bins) {
    count = sum_heat_of_bins(session, thermometer, heat.tensor);
  } else {
    require_masses(session);
    const Velocity velocity = thermal_velocity(session, thermometer);
    Formulas terms;
    for (int component = 0; component < 6; ++component) terms.push_back(kinetic_term(session, velocity, component));
    terms.emplace_back(1.0);
    const std::vector<double> sums = simulation.sum(thermometer.atoms, terms);
    for (int component = 0; component < 6; ++component) heat.tensor[component] = sums[component];
    count = sums.back();
  }
  heat.degrees_of_freedom = thermometer.degrees_of_freedom(simulation.definition().box.dimension, count);
  if (heat.degrees_of_freedom < 0 && count > 0) {
    throw Error(fmt::format("a temperature of {} atoms has {} degrees of freedom; lower its `compute_modify extra/dof`",
                            count, heat.degrees_of_freedom));
  }
  return heat;
}

Thermometer thermometer_of(Session& session, std::string_view compute_id) {
  const Compute& compute = session.workspace.compute(compute_id);
  if (const std::optional<Thermometer> thermometer = compute.thermometer(session)) return *thermometer;
  throw Mistake(fmt::format("compute `{}` ({}) does not measure a temperature", compute_id, compute.identity().style));
}

std::shared_ptr<Compute> temperature_compute(Identity identity, const Thermometer& thermometer, bool lists_bins) {
  if (lists_bins) return std::make_shared<TemperatureByBin>(std::move(identity), thermometer);
  return std::make_shared<Temperature>(std::move(identity), thermometer);
}

void remove_degrees(Compute& compute, double count) {
  if (auto* const temperature = dynamic_cast<Temperature*>(&compute)) temperature->remove_degrees(count);
}

std::vector<ComputeSyntax> temperature_styles() {
  return {{"temp", "", parse_temp},
          {"temp/com", "", parse_temp_com},
          {"temp/deform", "", parse_temp_deform},
          {"temp/partial", "0|1 0|1 0|1", parse_temp_partial},
          {"temp/region", "REGION", parse_temp_region}};
}

}  // namespace lockstep::script
