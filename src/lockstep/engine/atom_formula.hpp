#pragma once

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
    return AtomFormula({.opcode = Opcode::in_region, .selection = {kGroupAll, region}});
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

  /// Whether it is one number for all atoms, which may still change from step to step.
  bool is_uniform() const { return terms_.size() == 1 && terms_[0].opcode == Opcode::number; }

 private:
  explicit AtomFormula(Term term) : terms_{std::move(term)} {}

  std::vector<Term> terms_;
};

}  // namespace lockstep
