#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "lockstep/backend/step_plan.hpp"
#include "lockstep/engine/parameter.hpp"

namespace lockstep {

/// A step plan, with what the host must give it before it can run.
struct Plan {
  /// The cell takes the column's address.
  struct Column {
    std::string name;
    Cell cell;
    bool is_written;
  };

  struct Input {
    Parameter parameter;
    Cell cell;
    bool begins_step;  ///< it is used before the step's number has gone up
    bool is_on_forces;
    bool closes_step;
    int feed;  ///< its operation, unless it reads the state
  };

  /// How many of the steps after this one lead to the first that ends with a leap of the box, or all of them. The atoms
  /// that go along may move half a box, which is a fault unless that step is the last of its sequence.
  std::function<std::int64_t(std::int64_t step, std::int64_t steps)> steps_to_leap;

  StepPlan steps;
  std::vector<Column> columns;
  std::vector<Input> inputs;
  Cell virial_scales = BoxMotion::kNone;  ///< an operation::VirialScales
  GroupMask groups = 0;                   ///< all that it tests
  std::uint64_t digest = 0;               ///< of its constants and formulas
};

/// Columns of these names are the atoms' own properties.
inline const std::string kMoleculeColumn = "(molecule)";
inline const std::string kChargeColumn = "(charge)";

}  // namespace lockstep
