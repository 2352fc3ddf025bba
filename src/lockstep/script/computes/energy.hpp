#pragma once

#include <memory>
#include <string>

#include "lockstep/engine/atom_terms.hpp"
#include "lockstep/script/producer.hpp"

namespace lockstep::script {

/// What an energy or a stress is made of.
struct Contributions {
  TermKinds terms;
  bool kinetic = true;

  bool has_any_terms() const {
    return terms.pair || terms.bond || terms.angle || terms.dihedral || terms.improper || terms.fix;
  }
  bool has_all_terms() const {
    return terms.pair && terms.bond && terms.angle && terms.dihedral && terms.improper && terms.fix;
  }
};

/// The keywords that are left. None stands for all.
Contributions parse_energy_keywords(Arguments& arguments);
Contributions parse_stress_keywords(Arguments& arguments);

/// The id of a compute, or empty for `NULL`.
std::string parse_temperature_id(Arguments& arguments);

std::shared_ptr<Compute> potential_energy_compute(Identity identity, const TermKinds& terms = {});
std::shared_ptr<Compute> pressure_compute(Identity identity, std::string temperature, const Contributions& parts = {});

/// Throws Error unless that compute is a pressure of these parts, whose temperature is measured as that one is.
void require_barometer(Session& session, const std::string& compute_id, const std::string& temperature,
                       const Contributions& parts);

}  // namespace lockstep::script
