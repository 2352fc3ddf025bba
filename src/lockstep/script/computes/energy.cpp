#include "lockstep/script/computes/energy.hpp"

#include <fmt/core.h>

#include <utility>

#include "lockstep/reduce/accumulator.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/computes/styles.hpp"
#include "lockstep/script/computes/temperature.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

const Observables& observe(Session& session) {
  session.ensure_forces();
  return session.workspace.simulation.observe();
}

class KineticEnergy final : public Compute {
 public:
  using Compute::Compute;

  Offer offer() const override { return {.scalar = true}; }
  bool is_extensive(std::size_t /*element*/) const override { return true; }
  double scalar(Session& session) override { return 0.5 * measure_heat(session, {.atoms = {group()}}).trace(); }
};

class PotentialEnergy final : public Compute {
 public:
  PotentialEnergy(Identity identity, const TermKinds& terms) : Compute(std::move(identity)), terms_(terms) {}

  Offer offer() const override { return {.scalar = true}; }
  bool is_extensive(std::size_t /*element*/) const override { return true; }

  double scalar(Session& session) override {
    const Observables& all = observe(session);
    return (terms_.pair ? all.pair_energy : 0) + (terms_.bond ? all.bond_energy : 0) +
           (terms_.angle ? all.angle_energy : 0) + (terms_.dihedral ? all.dihedral_energy : 0) +
           (terms_.improper ? all.improper_energy : 0) + (terms_.fix ? all.fix_energy : 0);
  }

 private:
  TermKinds terms_;
};

class Pressure final : public Compute {
 public:
  Pressure(Identity identity, std::string temperature, const Contributions& parts)
      : Compute(std::move(identity)), temperature_(std::move(temperature)), parts_(parts) {}

  Offer offer() const override { return {.scalar = true, .vector = true}; }
  std::size_t vector_size(Session& /*session*/) override { return kTensorAxes.size(); }
  void use_temperature(const std::string& compute_id) override { temperature_ = compute_id; }
  void archive_state(Session& /*session*/, Archive& archive) override { archive("temperature", temperature_); }

  double scalar(Session& session) override {
    const SymmetricTensor sum = virial(session);
    const Heat motion = heat(session);
    // Without degrees of freedom there is no temperature, and so no kinetic pressure.
    const double trace = (motion.degrees_of_freedom > 0 ? motion.trace() : 0) + (sum[0] + sum[1] + sum[2]);
    const System& system = session.workspace.definition();
    return trace / (system.box.dimension * system.box.volume()) * system.units.pressure_per_density + tail(session);
  }

  std::vector<double> vector(Session& session) override {
    const SymmetricTensor sum = virial(session);
    const Heat motion = heat(session);
    const System& system = session.workspace.definition();
    std::vector<double> tensor;
    for (int component = 0; component < 6; ++component) {
      const double density = (motion.tensor[component] + sum[component]) / system.box.volume();
      tensor.push_back(density * system.units.pressure_per_density + (component < 3 ? tail(session) : 0));
    }
    return tensor;
  }

  bool measures(Session& session, const std::string& temperature, const Contributions& parts) const {
    if (!parts_.has_all_terms() || parts_.kinetic != parts.kinetic) return false;
    return !parts.kinetic || thermometer_of(session, temperature_) == thermometer_of(session, temperature);
  }

 private:
  Heat heat(Session& session) const {
    return parts_.kinetic ? measure_heat(session, thermometer_of(session, temperature_)) : Heat{};
  }

  double tail(Session& session) const { return parts_.terms.pair ? observe(session).tail_pressure : 0; }

  SymmetricTensor virial(Session& session) const {
    if (!parts_.has_any_terms()) return {};
    if (parts_.has_all_terms()) return observe(session).virial;
    // The engine keeps one virial for all kinds of terms.
    session.ensure_forces();
    std::array<reduce::Accumulator, 6> sums{};
    for (const AtomTerms& share : atom_terms(session.workspace.simulation, parts_.terms)) {
      for (int component = 0; component < 6; ++component) sums[component].add(share.virial[component]);
    }
    SymmetricTensor total{};
    for (int component = 0; component < 6; ++component) total[component] = sums[component].round();
    return total;
  }

  std::string temperature_;
  Contributions parts_;
};

Contributions parse_keywords(Arguments& arguments, const Names& names) {
  if (arguments.empty()) return {};
  Contributions parts{{false, false, false, false, false, false}, false};
  while (!arguments.empty()) {
    // No kspace style can be defined, so its part is 0.
    const std::string_view keyword = arguments.keyword(names);
    if (keyword == "ke") parts.kinetic = true;
    if (keyword == "pair") parts.terms.pair = true;
    if (keyword == "bond") parts.terms.bond = true;
    if (keyword == "angle") parts.terms.angle = true;
    if (keyword == "dihedral") parts.terms.dihedral = true;
    if (keyword == "improper") parts.terms.improper = true;
    if (keyword == "fix") parts.terms.fix = true;
    if (keyword == "virial") parts.terms = {};
  }
  return parts;
}

void require_group_all(const Identity& identity) {
  if (identity.group == kGroupAll) return;
  throw Mistake(fmt::format("compute {} needs the group `all`; for a group, sum {}/atom with `compute reduce`",
                            identity.style, identity.style == "pe" ? "pe" : "stress"));
}

ComputeMaker parse_ke(Arguments& /*arguments*/) {
  return [](Session& /*session*/, Identity identity) { return std::make_shared<KineticEnergy>(std::move(identity)); };
}

ComputeMaker parse_pe(Arguments& arguments) {
  return [parts = parse_energy_keywords(arguments)](Session& /*session*/, Identity identity) {
    require_group_all(identity);
    return potential_energy_compute(std::move(identity), parts.terms);
  };
}

ComputeMaker parse_pressure(Arguments& arguments) {
  const std::string temperature = parse_temperature_id(arguments);
  const Contributions parts = parse_stress_keywords(arguments);
  if (parts.kinetic && temperature.empty())
    throw SyntaxError("the kinetic part of a pressure needs a temperature compute; name one, or write `NULL virial`");
  return [=](Session& session, Identity identity) {
    require_group_all(identity);
    if (!temperature.empty()) thermometer_of(session, temperature);
    return pressure_compute(std::move(identity), temperature, parts);
  };
}

}  // namespace

Contributions parse_energy_keywords(Arguments& arguments) {
  return parse_keywords(arguments, {"pair", "bond", "angle", "dihedral", "improper", "kspace", "fix"});
}

Contributions parse_stress_keywords(Arguments& arguments) {
  return parse_keywords(arguments, {"ke", "pair", "bond", "angle", "dihedral", "improper", "kspace", "fix", "virial"});
}

std::string parse_temperature_id(Arguments& arguments) {
  return arguments.accept("NULL") ? "" : arguments.name("the temperature compute");
}

std::shared_ptr<Compute> potential_energy_compute(Identity identity, const TermKinds& terms) {
  return std::make_shared<PotentialEnergy>(std::move(identity), terms);
}

std::shared_ptr<Compute> pressure_compute(Identity identity, std::string temperature, const Contributions& parts) {
  return std::make_shared<Pressure>(std::move(identity), std::move(temperature), parts);
}

void require_barometer(Session& session, const std::string& compute_id, const std::string& temperature,
                       const Contributions& parts) {
  const auto* const pressure = dynamic_cast<const Pressure*>(&session.workspace.compute(compute_id));
  if (pressure == nullptr) throw Mistake(fmt::format("compute `{}` does not measure a pressure", compute_id));
  if (pressure->measures(session, temperature, parts)) return;
  throw Error(fmt::format("a barostat cannot use compute `{}`; it takes only the whole of `pressure {}{}`", compute_id,
                          temperature, parts.kinetic ? "" : " virial"));
}

std::vector<ComputeSyntax> energy_styles() {
  return {{"ke", "", parse_ke},
          {"pe", "[pair|bond|angle|dihedral|improper|kspace|fix]...", parse_pe},
          {"pressure", "COMPUTE|NULL [ke|pair|bond|angle|dihedral|improper|kspace|fix|virial]...", parse_pressure}};
}

}  // namespace lockstep::script
