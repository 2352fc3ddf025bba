// The computes that give each atom's energy, stress and properties.
#include "lockstep/script/computes/per_atom.hpp"

#include <utility>

#include "lockstep/engine/share_sums.hpp"
#include "lockstep/io/atom_columns.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/computes/energy.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/computes/styles.hpp"
#include "lockstep/script/computes/temperature.hpp"

namespace lockstep::script {
namespace {

class AtomKineticEnergy final : public PerAtomCompute {
 public:
  using PerAtomCompute::PerAtomCompute;
  Offer offer() const override { return {.atom_vector = true}; }

 private:
  AtomValues values(Session& session, std::size_t /*index*/) override {
    require_masses(session);
    return twice_kinetic_energy(session, thermal_velocity(session, {})) * 0.5;
  }
};

/// A compute that is made of each atom's share of the interactions.
class SharesCompute : public PerAtomCompute, public PerState<std::vector<AtomTerms>> {
 public:
  SharesCompute(Identity identity, const Contributions& parts) : PerAtomCompute(std::move(identity)), parts_(parts) {}

  const Contributions& parts() const { return parts_; }

  /// For all atoms, from share_formula().
  virtual std::vector<AtomFormula> formulas(Session& session) const = 0;

 protected:
  /// The first compute with the same terms finds them for all.
  const std::vector<AtomTerms>& shares(Session& session) {
    for (const auto& compute : session.workspace.computes) {
      auto* const other = dynamic_cast<SharesCompute*>(compute.get());
      if (other != nullptr && other->parts_.terms == parts_.terms) return other->own_shares(session);
    }
    return own_shares(session);
  }

 private:
  const std::vector<AtomTerms>& own_shares(Session& session) {
    return once(session, [&] {
      session.ensure_forces();
      return atom_terms(session.workspace.simulation, parts_.terms);
    });
  }

  bool has_formulas() const override { return false; }

  Contributions parts_;
};

class AtomPotentialEnergy final : public SharesCompute {
 public:
  using SharesCompute::SharesCompute;
  Offer offer() const override { return {.atom_vector = true}; }
  std::vector<AtomFormula> formulas(Session& /*session*/) const override { return {share_formula(std::nullopt)}; }

 private:
  AtomValues values(Session& session, std::size_t /*index*/) override {
    std::vector<double> energies;
    for (const AtomTerms& share : shares(session)) energies.push_back(share.energy);
    return energies;
  }
};

class AtomStress final : public SharesCompute {
 public:
  AtomStress(Identity identity, const Contributions& parts, std::string temperature)
      : SharesCompute(std::move(identity), parts), temperature_(std::move(temperature)) {}

  Offer offer() const override { return {.atom_columns = 6}; }

  std::vector<AtomFormula> formulas(Session& session) const override {
    const double unit = session.workspace.definition().units.pressure_per_density;
    const Velocity velocity = parts().kinetic ? unbiased_velocity(session, temperature_) : Velocity{};
    std::vector<AtomFormula> stresses;
    for (int component = 0; component < 6; ++component) {
      const AtomFormula virial = share_formula(component);
      stresses.push_back((parts().kinetic ? virial + kinetic_term(session, velocity, component) : virial) * -unit);
    }
    return stresses;
  }

 private:
  AtomValues values(Session& session, std::size_t index) override {
    const std::vector<AtomTerms>& virials = shares(session);
    std::vector<double> stresses(virials.size());
    if (parts().kinetic) {
      const AtomValues kinetic =
          kinetic_term(session, unbiased_velocity(session, temperature_), static_cast<int>(index));
      stresses = kinetic.list(session);
    }
    const double unit = session.workspace.definition().units.pressure_per_density;
    for (std::size_t atom = 0; atom < stresses.size(); ++atom)
      stresses[atom] = 0.0 - (virials[atom].virial[index] + stresses[atom]) * unit;
    return stresses;
  }

  std::string temperature_;
};

class AtomProperties final : public PerAtomCompute {
 public:
  AtomProperties(Identity identity, Inputs inputs) : PerAtomCompute(std::move(identity)), inputs_(std::move(inputs)) {}
  Offer offer() const override { return per_atom_offer(inputs_.size()); }

 private:
  AtomValues values(Session& session, std::size_t index) override { return inputs_[index].per_atom(session, group()); }

  Inputs inputs_;
};

ComputeMaker parse_ke_atom(Arguments& /*arguments*/) {
  return
      [](Session& /*session*/, Identity identity) { return std::make_shared<AtomKineticEnergy>(std::move(identity)); };
}

ComputeMaker parse_pe_atom(Arguments& arguments) {
  return [parts = parse_energy_keywords(arguments)](Session& /*session*/, Identity identity) {
    return std::make_shared<AtomPotentialEnergy>(std::move(identity), parts);
  };
}

ComputeMaker parse_stress_atom(Arguments& arguments) {
  const std::string temperature = parse_temperature_id(arguments);
  return [=, parts = parse_stress_keywords(arguments)](Session& session, Identity identity) {
    if (!temperature.empty()) thermometer_of(session, temperature);
    return std::make_shared<AtomStress>(std::move(identity), parts, temperature);
  };
}

ComputeMaker parse_property_atom(Arguments& arguments) {
  Inputs inputs;
  do {
    inputs.push_back({std::string(arguments.one_of("property of an atom", names_in(io::atom_columns())))});
  } while (!arguments.empty());
  return [=](Session& /*session*/, Identity identity) {
    return std::make_shared<AtomProperties>(std::move(identity), inputs);
  };
}

}  // namespace

std::vector<double> PerAtomCompute::per_atom(Session& session, int column) {
  return only_for(session, {group()}, values(session, index_of_column(column)).list(session));
}

std::optional<AtomFormula> PerAtomCompute::atom_formula(Session& session, int column) {
  if (!has_formulas()) return std::nullopt;
  const std::optional<AtomFormula> formula = values(session, index_of_column(column)).formula();
  return formula ? std::optional(only_for({group()}, *formula)) : std::nullopt;
}

ShareFormulas share_formulas(Session& session, const Compute& compute) {
  const auto& source = dynamic_cast<const SharesCompute&>(compute);
  ShareFormulas formulas{source.parts().terms, source.formulas(session)};
  for (AtomFormula& column : formulas.columns) column = only_for({compute.group()}, column);
  return formulas;
}

std::vector<ComputeSyntax> per_atom_styles() {
  return {
      {"ke/atom", "", parse_ke_atom},
      {"pe/atom", "[pair|bond|angle|dihedral|improper|kspace|fix]...", parse_pe_atom},
      {"stress/atom", "COMPUTE|NULL [ke|pair|bond|angle|dihedral|improper|kspace|fix|virial]...", parse_stress_atom},
      {"property/atom", "PROPERTY...", parse_property_atom}};
}

}  // namespace lockstep::script
