#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lockstep/engine/parameter.hpp"
#include "lockstep/model/selection.hpp"
#include "lockstep/physics/atom_code.hpp"

namespace lockstep {

/// A formula over the properties of one atom, which every back end can evaluate with the same bits. Copies share their
/// terms, which never change.
class AtomFormula {
 public:
  struct Term {
    Opcode opcode = Opcode::number;
    Parameter number = {};
    AtomProperty property = AtomProperty::x;
    std::string column = {};
    AtomSelection selection = {};
    std::vector<double> by_type = {};  ///< or the table of a look_up
    std::int32_t cell = -1;            ///< of a plan; also where a table or a region's shapes are, once they are in one
    std::vector<AtomFormula> operands = {};
  };

  // NOLINTBEGIN(google-explicit-constructor): so that formulas read as such
  AtomFormula(double number = 0);
  AtomFormula(const Parameter& number);
  AtomFormula(AtomProperty property);
  // NOLINTEND(google-explicit-constructor)

  /// One of System::columns.
  static AtomFormula column(const std::string& name);
  static AtomFormula in_group(GroupMask group);
  static AtomFormula in_region(const Region& region);
  static AtomFormula in_region(const Region& region, const std::array<AtomFormula, 3>& point);

  /// One value for each atom type.
  static AtomFormula by_type(const std::vector<double>& values);

  /// For the engine's own formulas: a cell of the plan that they are part of.
  static AtomFormula cell(std::int32_t cell);

  /// An entry of a table, which may be in cells. The index must lie in it for any atom at any place.
  static AtomFormula look_up(const std::vector<double>& table, const AtomFormula& index);
  static AtomFormula look_up(std::int32_t first_cell, const AtomFormula& index);

  /// The value that is not chosen need not be finite.
  static AtomFormula choose(const AtomFormula& condition, const AtomFormula& if_true, const AtomFormula& if_false);

  static AtomFormula apply(Opcode unary, const AtomFormula& a);
  static AtomFormula apply(Opcode binary, const AtomFormula& a, const AtomFormula& b);

  friend AtomFormula operator+(const AtomFormula& a, const AtomFormula& b) { return apply(Opcode::add, a, b); }
  friend AtomFormula operator-(const AtomFormula& a, const AtomFormula& b) { return apply(Opcode::subtract, a, b); }
  friend AtomFormula operator*(const AtomFormula& a, const AtomFormula& b) { return apply(Opcode::multiply, a, b); }
  friend AtomFormula operator/(const AtomFormula& a, const AtomFormula& b) { return apply(Opcode::divide, a, b); }

  /// The one that gives its value.
  const Term& term() const { return *term_; }

  /// Its number of terms, were none of them shared.
  double size() const { return size_; }

  /// Whether it is one number for all atoms, which may still change from step to step.
  bool is_uniform() const { return term_->opcode == Opcode::number; }

  /// With its parameters as they are at a step.
  AtomFormula at_step(std::int64_t step) const;

  /// What each term has become. It holds the old ones, so that their addresses stay theirs.
  using Rewritten = std::map<std::shared_ptr<const Term>, AtomFormula>;

  /// With `change` applied once to each term that `done` does not have.
  AtomFormula rewritten(const std::function<void(Term&)>& change, Rewritten& done) const;

 private:
  explicit AtomFormula(Term term);

  double size_ = 1;
  std::shared_ptr<const Term> term_;
};

}  // namespace lockstep
