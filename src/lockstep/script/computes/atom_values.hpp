#pragma once

// One number for each atom, and the arithmetic on it.

#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lockstep/script/reference.hpp"

namespace lockstep::script {

/// A formula where that is possible, so that the atoms can stay on their device, and otherwise a list in id order.
class AtomValues {
 public:
  // NOLINTBEGIN(google-explicit-constructor): either form stands for the values
  AtomValues(AtomFormula formula) : formula_(std::move(formula)) {}
  AtomValues(std::vector<double> list) : list_(std::move(list)) {}
  // NOLINTEND(google-explicit-constructor)

  const std::optional<AtomFormula>& formula() const { return formula_; }
  std::vector<double> list(Session& session) const;

  /// `function` takes a double as well as a formula. The overloads below give both the same bits.
  template <class Function>
  AtomValues mapped(const Function& function) const {
    if (formula_) return AtomFormula(function(*formula_));
    std::vector<double> results = list_;
    for (double& value : results) value = function(value);
    return results;
  }

 private:
  std::optional<AtomFormula> formula_;
  std::vector<double> list_;
};

inline double floor_of(double a) { return std::floor(a); }
inline double magnitude(double a) { return std::abs(a); }
inline double is_less(double a, double b) { return a < b ? 1 : 0; }
inline double is_at_most(double a, double b) { return a <= b ? 1 : 0; }

inline AtomFormula floor_of(const AtomFormula& a) { return AtomFormula::apply(Opcode::floor, a); }
inline AtomFormula magnitude(const AtomFormula& a) { return AtomFormula::apply(Opcode::abs, a); }
inline AtomFormula root_of(const AtomFormula& a) { return AtomFormula::apply(Opcode::sqrt, a); }
inline AtomFormula is_less(const AtomFormula& a, const AtomFormula& b) {
  return AtomFormula::apply(Opcode::less, a, b);
}
inline AtomFormula is_at_most(const AtomFormula& a, const AtomFormula& b) {
  return AtomFormula::apply(Opcode::less_or_equal, a, b);
}

/// 0, without a sign, for the other atoms.
AtomFormula only_for(const AtomSelection& selection, const AtomFormula& formula);
std::vector<double> only_for(Session& session, const AtomSelection& selection, std::vector<double> list);

/// What a command lists as an input: a property such as `vx`, or a reference.
struct Input {
  std::string property;  ///< empty for a reference
  Reference reference = {};

  std::string text() const { return property.empty() ? reference.text() : property; }

  /// Only the group's values are meant to be used.
  AtomValues per_atom(Session& session, GroupMask group) const;

  /// Throws Error unless it has a value for each atom.
  void require_per_atom(Session& session) const;
};

using Inputs = std::vector<Input>;

/// x, y and z, with their velocities and forces.
const Names& motion_properties();

/// Takes the words that are among the properties or are references, of which there must be one at least.
Inputs parse_inputs(Arguments& arguments, const Names& properties);

/// With each range of indices replaced by its members.
Inputs spread(Session& session, const Inputs& inputs, Spread over);

/// The same for the columns of per-atom arrays. Throws Error unless every input has a value for each atom.
Inputs spread_per_atom(Session& session, const Inputs& inputs);

/// One input makes a per-atom vector, and several an array.
Offer per_atom_offer(std::size_t inputs);

/// From 0, for the column of Producer::per_atom.
inline std::size_t index_of_column(int column) { return column > 0 ? column - 1 : 0; }

}  // namespace lockstep::script
