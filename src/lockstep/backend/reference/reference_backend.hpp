#pragma once

#include <memory>

#include "lockstep/backend/backend.hpp"
#include "lockstep/backend/problem.hpp"

namespace lockstep {

/// Scalar, all pairs, and exact sums throughout. The other back ends must give its bits.
std::unique_ptr<Backend> make_reference_backend(const Problem& problem, const Atoms& atoms);

}  // namespace lockstep
