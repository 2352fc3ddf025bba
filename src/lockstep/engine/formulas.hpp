#pragma once

// Shorthand for the engine's own formulas.

#include <array>
#include <vector>

#include "lockstep/engine/plan_builder.hpp"

namespace lockstep::formulas {

using F = AtomFormula;
using Triple = std::array<F, 3>;
using enum AtomProperty;

template <class Component>
Triple triple(Component component) {
  return {F(component(0)), F(component(1)), F(component(2))};
}

inline Triple property(AtomProperty first) {
  return triple([=](int axis) { return along(first, axis); });
}
inline Triple cells(Cell first) {
  return triple([=](int axis) { return F::cell(first + axis); });
}
inline Triple numbers(const Vec3<double>& values) {
  return triple([&](int axis) { return values[axis]; });
}

inline F operator-(const F& a) { return F::apply(Opcode::negate, a); }
inline F sqrt(const F& a) { return F::apply(Opcode::sqrt, a); }
inline F less(const F& a, const F& b) { return F::apply(Opcode::less, a, b); }
inline F equal(const F& a, const F& b) { return F::apply(Opcode::equal, a, b); }
inline F both(const F& a, const F& b) { return F::apply(Opcode::logical_and, a, b); }
inline F unless(const F& a) { return F::apply(Opcode::logical_not, a); }
inline F larger(const F& a, const F& b) { return F::choose(less(a, b), b, a); }
inline F only_if(const F& condition, const F& value) { return F::choose(condition, value, 0); }

/// 0 where the divisor is.
inline F ratio(const F& a, const F& b) { return only_if(b, a / b); }

inline Triple operator+(const Triple& a, const Triple& b) {
  return triple([&](int axis) { return a[axis] + b[axis]; });
}
inline Triple operator-(const Triple& a, const Triple& b) {
  return triple([&](int axis) { return a[axis] - b[axis]; });
}
inline Triple operator*(const F& factor, const Triple& a) {
  return triple([&](int axis) { return factor * a[axis]; });
}
inline F dot(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Triple cross(const Triple& a, const Triple& b) {
  return triple([&](int k) { return a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]; });
}

/// By the Triangular in these cells.
inline Triple times(Cell matrix, const Triple& a) {
  const Triple diagonal = cells(matrix);
  const Triple upper = cells(matrix + 3);
  return {diagonal[0] * a[0] + upper[kXy] * a[1] + upper[kXz] * a[2], diagonal[1] * a[1] + upper[kYz] * a[2],
          diagonal[2] * a[2]};
}

/// By the AffineMap in these cells.
inline Triple mapped(Cell map, const Triple& a) { return times(map, a) + cells(map + kCellsOf<Triangular>); }

/// In the order of SymmetricTensor.
inline std::vector<F> products(const Triple& a, const Triple& b) {
  return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[0] * b[1], a[0] * b[2], a[1] * b[2]};
}

inline constexpr std::array<bool, 3> kAllAxes{true, true, true};

inline Triple on_axes(const Triple& a, const std::array<bool, 3>& axes) {
  return triple([&](int axis) { return axes[axis] ? a[axis] : F(0); });
}

/// The value in the region, and `outside` elsewhere.
inline F within(const Region& region, const F& value, const F& outside = 0) {
  return region.is_everywhere() ? value : F::choose(F::in_region(region), value, outside);
}

inline std::vector<Assignment> set(AtomProperty first, const Triple& values,
                                   const std::array<bool, 3>& axes = kAllAxes) {
  std::vector<Assignment> assignments;
  for (int axis = 0; axis < 3; ++axis) {
    if (axes[axis]) assignments.push_back({along(first, axis), values[axis]});
  }
  return assignments;
}

inline std::vector<Assignment> set(Cell first, const Triple& values) {
  return {{first, values[0]}, {first + 1, values[1]}, {first + 2, values[2]}};
}

inline std::vector<Assignment> operator+(std::vector<Assignment> a, const std::vector<Assignment>& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// The group's mass-weighted mean of a vector, and its mass.
struct Mean {
  Triple value;
  F mass;
};

inline Mean mean_of(PlanBuilder& plan, const Triple& vector, GroupMask group, Due due = {}) {
  const Triple weighted = F(inertia) * vector;
  const Cell sums = plan.sum({weighted[0], weighted[1], weighted[2], inertia}, group, due);
  const Cell mean = plan.new_cells(3);
  plan.compute(set(mean, triple([&](int axis) { return ratio(F::cell(sums + axis), F::cell(sums + 3)); })));
  return {cells(mean), F::cell(sums + 3)};
}

}  // namespace lockstep::formulas
