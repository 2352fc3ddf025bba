#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/engine/parameter.hpp"
#include "lockstep/model/selection.hpp"
#include "lockstep/physics/atom_code.hpp"

namespace lockstep {

/// A formula over the properties of one atom, which every back end can evaluate with the same bits.
class AtomFormula {
 public:
  struct Term {
    Opcode opcode = Opcode::number;
    Parameter number = {};
    AtomProperty property = AtomProperty::x;
    std::string column = {};
    AtomSelection selection = {};
    std::vector<double> by_type = {};
    std::int32_t cell = -1;  ///< of a plan; also where a region's shapes are, once they are in one
  };

  // NOLINTBEGIN(google-explicit-constructor): so that formulas read as such
  AtomFormula(double number = 0) : terms_{{.number = number}} {}
  AtomFormula(const Parameter& number) : terms_{{.number = number}} {}
  AtomFormula(AtomProperty property) : terms_{{.opcode = Opcode::property, .property = property}} {}
  // NOLINTEND(google-explicit-constructor)

  /// One of System::columns.
  static AtomFormula column(const std::string& name) { return AtomFormula({.opcode = Opcode::column, .column = name}); }
  static AtomFormula in_group(GroupMask group) {
    return AtomFormula({.opcode = Opcode::in_group, .selection = {group}});
  }
  static AtomFormula in_region(const Region& region) {
    return in_region(region, {AtomProperty::x, AtomProperty::y, AtomProperty::z});
  }
  static AtomFormula in_region(const Region& region, const std::array<AtomFormula, 3>& point) {
    if (region.is_everywhere()) return 1;
    return joined(point, {.opcode = Opcode::in_region, .selection = {kGroupAll, region}});
  }

  /// One value for each atom type.
  static AtomFormula by_type(const std::vector<double>& values) {
    return AtomFormula({.opcode = Opcode::by_type, .by_type = values});
  }

  /// For the engine's own formulas: a cell of the plan that they are part of.
  static AtomFormula cell(std::int32_t cell) { return AtomFormula({.opcode = Opcode::cell, .cell = cell}); }

  /// The value that is not chosen need not be finite.
  static AtomFormula choose(const AtomFormula& condition, const AtomFormula& if_true, const AtomFormula& if_false) {
    return joined({condition, if_true, if_false}, {.opcode = Opcode::choose});
  }

  static AtomFormula apply(Opcode unary, AtomFormula a) {
    a.terms_.push_back({.opcode = unary});
    return a;
  }
  static AtomFormula apply(Opcode binary, AtomFormula a, const AtomFormula& b) {
    a.terms_.insert(a.terms_.end(), b.terms_.begin(), b.terms_.end());
    return apply(binary, std::move(a));
  }

  friend AtomFormula operator+(const AtomFormula& a, const AtomFormula& b) { return apply(Opcode::add, a, b); }
  friend AtomFormula operator-(const AtomFormula& a, const AtomFormula& b) { return apply(Opcode::subtract, a, b); }
  friend AtomFormula operator*(const AtomFormula& a, const AtomFormula& b) { return apply(Opcode::multiply, a, b); }
  friend AtomFormula operator/(const AtomFormula& a, const AtomFormula& b) { return apply(Opcode::divide, a, b); }

  /// In postfix order.
  const std::vector<Term>& terms() const { return terms_; }
  std::vector<Term>& terms() { return terms_; }

  /// With its parameters as they are at a step.
  AtomFormula at_step(std::int64_t step) const {
    AtomFormula frozen = *this;
    for (Term& term : frozen.terms_) term.number = term.number.value(step);
    return frozen;
  }

  /// Whether it is one number for all atoms, which may still change from step to step.
  bool is_uniform() const { return terms_.size() == 1 && terms_[0].opcode == Opcode::number; }

 private:
  explicit AtomFormula(Term term) : terms_{std::move(term)} {}

  static AtomFormula joined(const std::array<AtomFormula, 3>& operands, Term last) {
    AtomFormula all = operands[0];
    for (int next = 1; next < 3; ++next)
      all.terms_.insert(all.terms_.end(), operands[next].terms_.begin(), operands[next].terms_.end());
    all.terms_.push_back(std::move(last));
    return all;
  }

  std::vector<Term> terms_;
};

}  // namespace lockstep
