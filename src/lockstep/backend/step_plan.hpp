#pragma once

// A run's fixes, compiled into per-atom operations, and the order in which every back end goes through them.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "lockstep/model/atoms.hpp"
#include "lockstep/physics/operations.hpp"

namespace lockstep {

/// Any member of Operations, as bytes that can be copied to a GPU.
struct Operation {
  static constexpr std::int64_t kNever = -1;

  int kind = 0;
  GroupMask group = 0;
  std::int64_t due = kNever;  ///< the next step at which an operation with sums acts
  std::int64_t every = 0;
  alignas(8) std::byte payload[88] = {};

  template <class Kind>
  static Operation of(const Kind& kind, GroupMask group) {
    static_assert(sizeof(Kind) <= sizeof(payload) && std::is_trivially_copyable_v<Kind>);
    Operation operation{.kind = Operations::index_of<Kind>(), .group = group};
    std::memcpy(operation.payload, &kind, sizeof kind);
    return operation;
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

/// The operations between one evaluation of forces and the next. Those that end a step and those that begin the next
/// are neighbours here, so a back end applies them in one visit to an atom.
struct StepPlan {
  std::vector<Operation> operations;
  int forces_end = 0;  ///< those before it complete the forces
  int step_end = 0;    ///< those before it complete the step; the rest begin the next
};

/// One visit to every atom. It ends when a sum is needed, the atoms have moved, or the run is over.
struct Pass {
  Clock clock;
  int first;
  int stop;
  bool computes_forces;  ///< else it reads the stored ones
  bool is_resolved;      ///< operation `first` has just got its sums
  bool gathers;          ///< the terms of operation `stop`
  bool moves;            ///< else it stores the forces
};

/// Where a run stands in its plan. It is plain data, so a kernel can stop and a later one go on.
class PassSequence {
 public:
  PassSequence() = default;

  /// Gives the atoms their forces at the current step.
  static PassSequence set_up(const StepPlan& plan, Clock clock) { return {plan, clock, 0, 0, plan.forces_end}; }

  /// Takes one or more steps from stored forces.
  static PassSequence steps(const StepPlan& plan, Clock clock, std::int64_t steps) {
    return {plan, clock, steps, plan.step_end, plan.step_end};
  }

  LOCKSTEP_INLINE bool is_done() const { return is_done_; }
  LOCKSTEP_INLINE Clock clock() const { return clock_; }

  LOCKSTEP_INLINE Pass next(const Operation* operations) const {
    const bool is_last = clock_.step == last_step_;
    const int end = is_last ? last_end_ : size_;
    int stop = position_;
    while (stop < end && operations[stop].due != clock_.step) ++stop;
    return {clock_, position_, stop, needs_forces_, is_resolved_, stop < end, stop == end && !is_last};
  }

  /// If the pass gathers, resolve() its operation before asking for the next.
  LOCKSTEP_INLINE void complete(const Pass& pass) {
    position_ = pass.moves ? 0 : pass.stop;
    needs_forces_ = pass.moves;
    is_resolved_ = pass.gathers;
    is_done_ = !pass.moves && !pass.gathers;
    clock_.step += pass.moves ? 1 : 0;
    clock_.noise_step += pass.moves ? 1 : 0;
  }

 private:
  PassSequence(const StepPlan& plan, Clock clock, std::int64_t steps, int position, int last_end)
      : clock_(clock),
        last_step_(clock.step + steps),
        size_(static_cast<int>(plan.operations.size())),
        last_end_(last_end),
        position_(position),
        needs_forces_(steps == 0),
        is_done_(false) {}

  Clock clock_{};
  std::int64_t last_step_ = 0;
  int size_ = 0;
  int last_end_ = 0;
  int position_ = 0;
  bool needs_forces_ = false;
  bool is_resolved_ = false;
  bool is_done_ = true;
};

/// Calls visit(apply) for each operation that acts in the pass, where apply(atom) applies it.
template <class Visit>
LOCKSTEP_INLINE void for_each_operation(const Operation* operations, const Pass& pass, Visit visit) {
  for (int index = pass.first; index < pass.stop; ++index) {
    const Operation& operation = operations[index];
    Operations::visit(operation.kind, [&](auto tag) LOCKSTEP_LAMBDA {
      using Kind = typename decltype(tag)::Type;
      if (NeedsSums<Kind> && !(pass.is_resolved && index == pass.first)) return;
      const Kind kind = operation.as<Kind>();
      const GroupMask group = operation.group;
      const Clock clock = pass.clock;
      visit([&](auto& atom) LOCKSTEP_LAMBDA { kind.apply(atom, (atom.groups & group) != 0, clock); });
    });
  }
}

template <class D>
LOCKSTEP_INLINE void apply_operations(const Operation* operations, const Pass& pass, AtomState<D>& atom) {
  for_each_operation(operations, pass, [&](const auto& apply) LOCKSTEP_LAMBDA { apply(atom); });
}

LOCKSTEP_INLINE int sum_count(const Operation& operation) {
  int count = 0;
  Operations::visit(operation.kind, [&](auto tag) LOCKSTEP_LAMBDA {
    using Kind = typename decltype(tag)::Type;
    if constexpr (NeedsSums<Kind>) count = Kind::kSums;
  });
  return count;
}

/// An atom's terms of the operation's sums: zero if it is not in the group.
template <class D>
LOCKSTEP_INLINE void gather_terms(const Operation& operation, const AtomState<D>& atom, D (&terms)[kMostSums]) {
  LOCKSTEP_UNROLL
  for (D& term : terms) term = D{};
  Operations::visit(operation.kind, [&](auto tag) LOCKSTEP_LAMBDA {
    using Kind = typename decltype(tag)::Type;
    if constexpr (NeedsSums<Kind>) operation.as<Kind>().terms(atom, terms);
  });
  LOCKSTEP_UNROLL
  for (D& term : terms) term = (atom.groups & operation.group) != 0 ? term : D{};
}

/// Hands an operation its totals.
LOCKSTEP_INLINE void resolve(Operation& operation, double* totals, Clock clock) {
  // The sign of a zero total would depend on how many idle lanes added +0.
  for (int sum = 0; sum < sum_count(operation); ++sum) totals[sum] += 0.0;
  Operations::visit(operation.kind, [&](auto tag) LOCKSTEP_LAMBDA {
    using Kind = typename decltype(tag)::Type;
    if constexpr (NeedsSums<Kind>) operation.as<Kind>().resolve(totals, clock);
  });
  operation.due += operation.every;
}

}  // namespace lockstep
