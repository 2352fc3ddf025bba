#pragma once

// What a checkpoint holds of a script's variables, computes, fixes and files, beyond their definitions.

#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/variables.hpp"

namespace lockstep::script {

struct Session;

/// Every variable, with its definition, and the random streams of formulas.
void archive_variables(Session& session, Archive& archive);

/// The computes, fixes, dumps and series of restart files, which must be defined as they were. Loading may be repeated.
void archive_producers(Session& session, Archive& archive);

void archive_fields(Archive& archive, Variable& variable);
void archive_fields(Archive& archive, Ranmar& random);

/// As two sequences, which is much smaller than a list of pairs.
void archive_atom_values(Archive& archive, Variable::AtomValues& values);

}  // namespace lockstep::script
