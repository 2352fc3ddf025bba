#pragma once

// The values of variables, for the commands that name them. Each throws Error if there is no such variable, or if it
// has another shape.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/engine/atom_formula.hpp"

namespace lockstep::script {

struct Session;

enum class VariableShape : std::uint8_t { single, vector, per_atom };

VariableShape variable_shape(Session& session, std::string_view name);

/// What `${name}` stands for.
std::string variable_text(Session& session, std::string_view name);

double variable_number(Session& session, std::string_view name);
std::vector<double> variable_vector(Session& session, std::string_view name);

/// A variable that names the next step of some output. Throws Error unless that comes after the current one.
std::int64_t variable_next_step(Session& session, std::string_view name);

/// In id order, and 0 outside the group.
std::vector<double> variable_per_atom(Session& session, std::string_view name, GroupMask group = kGroupAll);

// These two hold for one run, and while no variable is redefined.

/// A single variable, for a fix that needs it at every step. `at(step)` takes `step` as the current one.
Parameter variable_parameter(Session& session, std::string_view name);

/// A single or per-atom variable, or nothing if it needs what only the host has for each atom.
std::optional<AtomFormula> variable_formula(Session& session, std::string_view name);

}  // namespace lockstep::script
