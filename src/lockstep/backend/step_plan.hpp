#pragma once

// A run's fixes, compiled into operations, and the order in which every back end goes through them.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "lockstep/backend/pairs/pair_run.hpp"
#include "lockstep/model/atoms.hpp"
#include "lockstep/physics/operations.hpp"

namespace lockstep {

/// Any member of Operations, as bytes that can be copied to a GPU.
struct alignas(16) Operation {
  // Values of `due` that are no step.
  static constexpr std::int64_t kAlways = -1;
  static constexpr std::int64_t kAtLastStep = -2;
  static constexpr std::int64_t kNever = -3;

  std::uint8_t kind = 0;
  bool is_general = false;
  bool prepares = false;
  std::uint8_t sums = 0;  ///< if it has any, it does nothing else
  GroupMask group = 0;

  // When the sums are taken, and what depends on them.
  Cell totals = 0;
  int dependants = 0;  ///< the operations after it that are left out with it
  std::int64_t due = kAlways;
  std::int64_t every = 0;

  alignas(8) std::byte payload[64] = {};

  template <class Kind>
  static Operation of(const Kind& kind, GroupMask group) {
    static_assert(sizeof(Kind) <= sizeof(payload) && std::is_trivially_copyable_v<Kind>);
    Operation operation{.kind = Operations::index_of<Kind>(),
                        .is_general = IsGeneral<Kind>,
                        .prepares = Prepares<Kind>,
                        .group = group};
    if constexpr (HasTerms<Kind>) operation.sums = Kind::kSums;
    std::memcpy(operation.payload, &kind, sizeof kind);
    return operation;
  }

  /// The first four members, in one load.
  struct alignas(4) Head {
    std::uint8_t kind;
    bool is_general;
    bool prepares;
    std::uint8_t sums;
  };
  LOCKSTEP_INLINE Head head() const {
    std::uint32_t word;
    __builtin_memcpy(&word, __builtin_assume_aligned(this, 4), sizeof word);
    return {static_cast<std::uint8_t>(word), (word & 0xff00) != 0, (word & 0xff0000) != 0,
            static_cast<std::uint8_t>(word >> 24)};
  }

  template <class Kind>
  LOCKSTEP_INLINE Kind& as() {
    return *reinterpret_cast<Kind*>(payload);
  }
  template <class Kind>
  LOCKSTEP_INLINE const Kind& as() const {
    return *reinterpret_cast<const Kind*>(payload);
  }
};

/// The fields of the pair and bond tables for each step, where they change, in the back end's memory and precision.
struct FieldSchedule {
  const std::byte* rows = nullptr;
  std::int64_t first_step = 0;
  std::size_t pair_bytes = 0;
  std::size_t bond_bytes = 0;

  LOCKSTEP_INLINE const std::byte* row(std::int64_t step) const {
    return rows + static_cast<std::size_t>(step - first_step) * (pair_bytes + bond_bytes);
  }
};

/// The cells of a plan whose box changes.
struct BoxMotion {
  static constexpr Cell kNone = -1;

  Cell box = kNone;       ///< a MovingBox. The atoms are wrapped into it as it stands when a pass moves them.
  GroupMask carried = 0;  ///< see bring_back

  /// These take the virial, in kernel units, by the time of the first sum after the forces. There must be such a sum.
  Cell virial = kNone;
  int virial_components = 0;  ///< 3 for the diagonal, which the loops over forces can take along, or else 6
};

/// The operations between one evaluation of forces and the next. Those that end a step and those that begin the next
/// are neighbours here, so a back end applies them in one visit to an atom.
struct StepPlan {
  /// Both must fit into a GPU's shared memory.
  static constexpr std::size_t kMostOperations = 256;
  static constexpr std::size_t kMostCells = 2560;

  std::vector<Operation> operations;
  std::vector<double> cells;
  std::vector<Cell> column_cells;  ///< those that hold the address of a column
  int forces_end = 0;              ///< those before it complete the forces
  int step_end = 0;                ///< those before it complete the step; the rest begin the next
  int closing = 0;                 ///< the last so many of a step change the box. Energies are those from before them.
  BoxMotion motion;
  FieldSchedule fields;
  PairRun pair_run;
  bool pauses = false;  ///< the host is needed before each evaluation of forces
};

/// One visit to every atom. It ends when a sum is needed, the atoms have moved, or the run is over.
struct Pass {
  Clock clock;
  int first;
  int stop;
  bool computes_forces;  ///< else it reads the stored ones
  bool gathers;          ///< the terms of operation `stop`
  bool moves;
  bool ends_step;  ///< else it stores the forces
  bool is_general;
  bool prepares;
  bool is_last;
  bool is_closing = false;  ///< it moves the atoms with the box, and does not wrap them

  LOCKSTEP_INLINE bool only_reads() const { return first == stop && !computes_forces && !moves; }

  /// The part of a pass that computes and stores the forces, for a back end that takes the rest apart.
  LOCKSTEP_INLINE Pass forces_alone() const {
    return {clock, first, first, true, false, false, false, false, false, false};
  }
  LOCKSTEP_INLINE bool is_forces_alone() const { return !gathers && !ends_step && !is_last; }
};

/// Where a run stands in its plan. It is plain data, so a kernel can stop and a later one go on.
class PassSequence {
 public:
  PassSequence() = default;

  /// Gives the atoms their forces at the current step.
  static PassSequence set_up(const StepPlan& plan, Clock clock) { return {plan, clock, 0, 0, plan.forces_end, true}; }

  /// Takes one or more steps from stored forces. The last is left for closing().
  static PassSequence steps(const StepPlan& plan, Clock clock, std::int64_t steps) {
    return {plan, clock, steps, plan.step_end, plan.step_end - plan.closing, false};
  }

  /// For a plan that has such operations.
  static PassSequence closing(const StepPlan& plan, Clock clock) {
    return {plan, clock, 0, plan.step_end - plan.closing, plan.step_end, false};
  }

  /// Goes once through the operations that complete the forces, with the forces that are stored.
  static PassSequence once(const StepPlan& plan, Clock clock) { return {plan, clock, 0, 0, plan.forces_end, false}; }

  LOCKSTEP_INLINE bool is_done() const { return is_done_; }
  LOCKSTEP_INLINE bool needs_forces() const { return needs_forces_; }
  LOCKSTEP_INLINE Clock clock() const { return clock_; }
  LOCKSTEP_INLINE std::int64_t last_step() const { return last_step_; }

  LOCKSTEP_INLINE Pass next(const Operation* operations) const {
    const bool is_last = clock_.step == last_step_;
    const int end = is_last ? last_end_ : size_;
    bool is_general = false;
    bool prepares = false;
    int stop = position_;
    for (; stop < end; ++stop) {
      const Operation& operation = operations[stop];
      if (operation.sums == 0) {
        is_general |= operation.is_general;
        prepares |= operation.prepares;
      } else if (operation.due == clock_.step || operation.due == Operation::kAlways ||
                 (is_last && operation.due == Operation::kAtLastStep)) {
        is_general |= operation.is_general;
        break;
      } else {
        stop += operation.dependants;
      }
    }
    const bool gathers = stop < end;
    const bool ends_step = !gathers && !is_last;
    const bool moves_and_gathers = gathers && stop > moves_after_;
    const bool is_closing = is_last && stop > moves_after_;
    return {clock_,    position_,
            stop,      needs_forces_,
            gathers,   ends_step || moves_and_gathers || is_closing,
            ends_step, is_general || moves_and_gathers || is_closing,
            prepares,  is_last && stop + (gathers ? 1 : 0) == end,
            is_closing};
  }

  /// If the pass gathers, resolve() its operation before asking for the next.
  LOCKSTEP_INLINE void complete(const Pass& pass) {
    position_ = pass.ends_step ? 0 : pass.stop + (pass.gathers ? 1 : 0);
    needs_forces_ = pass.ends_step;
    is_done_ = pass.is_last;
    clock_.step += pass.ends_step ? 1 : 0;
    clock_.noise_step += pass.ends_step ? 1 : 0;
  }

 private:
  PassSequence(const StepPlan& plan, Clock clock, std::int64_t steps, int position, int last_end, bool needs_forces)
      : clock_(clock),
        last_step_(clock.step + steps),
        size_(static_cast<int>(plan.operations.size())),
        moves_after_(plan.step_end - plan.closing),
        last_end_(last_end),
        position_(position),
        needs_forces_(needs_forces),
        is_done_(false) {}

  Clock clock_{};
  std::int64_t last_step_ = 0;
  int size_ = 0;
  int moves_after_ = 0;
  int last_end_ = 0;
  int position_ = 0;
  bool needs_forces_ = false;
  bool is_done_ = true;
};

}  // namespace lockstep
