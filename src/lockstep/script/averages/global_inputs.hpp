#pragma once

// The inputs of ave/time and ave/histo that are not values of atoms.

#include <vector>

#include "lockstep/script/computes/atom_values.hpp"

namespace lockstep::script {

/// The value of `mode`: whether the inputs are vectors.
bool parse_vector_mode(Arguments& arguments);

/// Throws Error unless each input is one number, or each a vector. It evaluates none that is.
void require_global(Session& session, const Inputs& inputs, bool as_vectors);

/// With each range of indices replaced by its members, and checked likewise.
Inputs spread_global(Session& session, const Inputs& inputs, bool as_vectors);

/// A number is given as a vector of one.
std::vector<double> global_values(Session& session, const Input& input, bool as_vector);

}  // namespace lockstep::script
