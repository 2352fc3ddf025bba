#pragma once

// Giving a plan the values of its parameters.

#include <cstdint>
#include <memory>
#include <vector>

#include "lockstep/backend/backend.hpp"
#include "lockstep/engine/plan.hpp"

namespace lockstep {

/// The most steps for which values are listed ahead.
inline constexpr std::int64_t kLongestSchedule = 1000;

// These two take the inputs that the forces need: either those that read the state, or the others.
void fill_force_inputs(Plan& plan, std::int64_t step, bool reading_state);
std::vector<double> force_inputs(const Plan& plan, bool reading_state);

/// Gives either kind the values that they had in an earlier plan of the same fixes.
void keep_force_inputs(Plan& plan, const std::vector<double>& values, bool reading_state);

/// Lists, for the rest of the sequence, the values that do not depend on the state. The plan points into the result.
std::unique_ptr<Storage> schedule_inputs(Plan& plan, const PassSequence& sequence, Backend& backend);

/// Finds those that do, for the half of a step that comes next.
void read_state_inputs(Plan& plan, const PassSequence& sequence);

}  // namespace lockstep
