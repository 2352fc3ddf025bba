#pragma once

// What formulas read from single atoms.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "lockstep/script/formulas/program.hpp"

namespace lockstep::script {

struct Session;

/// Nothing for a gap among the ids, where formulas read 0. Throws Error past the last.
std::optional<std::size_t> index_of_atom(const Session& session, std::int64_t id);

/// The name is one of io::atom_columns().
double property_of_atom(Session& session, const std::string& name, std::int64_t id);
Instruction property_of_each_atom(Session& session, const std::string& name);

/// The present set of an atomfile variable.
Instruction atom_file_values(Session& session, const std::string& variable);

}  // namespace lockstep::script
