#pragma once

// Carrying out the operations of a pass, on `Count` atoms or vectors of atoms at a time.

#include "lockstep/backend/step_plan.hpp"

namespace lockstep {

/// Calls visit(operation, tag) for each that prepares in the pass, or for each of the others. Sums within it are those
/// that are not due.
template <bool Preparing, class Visit>
LOCKSTEP_INLINE void for_each_operation(const Operation* operations, const Pass& pass, Visit visit) {
  for (int index = pass.first; index < pass.stop; ++index) {
    const Operation& operation = operations[index];
    const Operation::Head head = operation.head();
    if (head.sums != 0) index += operation.dependants;
    if (head.sums != 0 || head.prepares != Preparing) continue;
    Operations::visit(head.kind, [&](auto tag) LOCKSTEP_LAMBDA { visit(operation, tag); });
  }
}

/// Once, before the pass.
LOCKSTEP_INLINE void prepare_operations(const Operation* operations, double* cells, const Pass& pass) {
  for_each_operation<true>(operations, pass, [&](const Operation& operation, auto tag) LOCKSTEP_LAMBDA {
    using Kind = typename decltype(tag)::Type;
    if constexpr (Prepares<Kind> && IsBuilt<Kind>) operation.as<Kind>().prepare({pass.clock, cells});
  });
}

/// `run_program(operation, terms)` must run a Machine on the atoms. It is long, so each back end has it once.
template <bool WithGeneral, class D, int Count, class RunProgram>
LOCKSTEP_INLINE void apply_operations(const Operation* operations, double* cells, const Pass& pass,
                                      AtomState<D> (&atoms)[Count], RunProgram run_program) {
  for_each_operation<false>(operations, pass, [&](const Operation& operation, auto tag) LOCKSTEP_LAMBDA {
    using Kind = typename decltype(tag)::Type;
    if constexpr (std::is_same_v<Kind, operation::Program>) {
      run_program(operation, nullptr);
    } else if constexpr (Applies<Kind> && IsBuilt<Kind> && (WithGeneral || !IsGeneral<Kind>)) {
      const Kind kind = operation.as<Kind>();
      const GroupMask group = operation.group;
      const Context context{pass.clock, cells};
      for (AtomState<D>& atom : atoms) kind.apply(atom, (atom.groups & group) != 0, context);
    }
  });
}

template <class D, int Count>
LOCKSTEP_INLINE void run_machine(const Operation& operation, Context context, AtomState<D>* atoms,
                                 D (*terms)[kMostSums]) {
  const auto& program = operation.as<operation::Program>();
  Machine<D, Count>(atoms, operation.group, context, terms).run(program.code, program.length);
}

/// An atom's terms of the sums of an operation that is not general: zero if it is not in the group.
template <class D>
LOCKSTEP_INLINE void gather_common_terms(const Operation& operation, Context context, const AtomState<D>& atom,
                                         D* terms) {
  LOCKSTEP_UNROLL
  for (int sum = 0; sum < kMostCommonSums; ++sum) terms[sum] = D{};
  Operations::visit(operation.kind, [&](auto tag) LOCKSTEP_LAMBDA {
    using Kind = typename decltype(tag)::Type;
    if constexpr (HasTerms<Kind> && IsBuilt<Kind>) operation.as<Kind>().terms(atom, context, terms);
  });
  LOCKSTEP_UNROLL
  for (int sum = 0; sum < kMostCommonSums; ++sum) terms[sum] = (atom.groups & operation.group) != 0 ? terms[sum] : D{};
}

/// Puts an operation's totals into their cells.
LOCKSTEP_INLINE void resolve(Operation& operation, double* cells, const double* totals) {
  // The sign of a zero total would depend on how many idle lanes added +0.
  for (int sum = 0; sum < operation.sums; ++sum) cells[operation.totals + sum] = totals[sum] + 0.0;
  operation.due += operation.every;
}

}  // namespace lockstep
