#pragma once

#include <cstdint>
#include <string>

#include "lockstep/backend/backend.hpp"
#include "lockstep/backend/problem.hpp"

namespace lockstep {

/// Says what went wrong, and what to try. The system has the positions of the step of the faulty pass.
std::string describe_fault(const Fault& fault, std::int64_t step, const System& system, const Problem& problem);

/// What the bond style says of a strained bond.
std::string describe_strain(const Problem& problem);

}  // namespace lockstep
