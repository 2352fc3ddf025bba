#pragma once

// References to computes, fixes and variables, such as `c_msd[4]`, `f_wall[*]` or `v_a`, and their values.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/script/producer.hpp"

namespace lockstep::script {

struct Reference {
  enum class Kind : std::uint8_t { compute, fix, variable };

  Kind kind = Kind::compute;
  std::string id;
  std::vector<std::int64_t> indices = {};  ///< none, one or two, each from 1
  std::optional<TypeRange> range = {};     ///< in place of the indices, as in `[*]` or `[2*4]`

  /// Whether the word begins with `c_`, `f_` or `v_`.
  static bool begins(std::string_view word);

  /// Throws SyntaxError if the word is not a reference.
  static Reference parse(std::string_view word);

  std::string text() const;
};

// These throw an Error that says what the compute, fix or variable offers instead. Values are finite and not
// normalised.

/// The compute or fix.
Producer& producer_of(Session& session, const Reference& reference);

/// What a range counts: the elements of a global vector, the columns of a global array, or those of a per-atom array.
enum class Spread : std::uint8_t { elements, columns, atom_columns };

/// One reference for each index in its range, or itself if it has none.
std::vector<Reference> spread(Session& session, const Reference& reference, Spread over);

/// A scalar, an element of a vector or of an array, or an equal-style variable.
double number_of(Session& session, const Reference& reference);

/// Whether thermo output divides that number by the number of atoms.
bool is_extensive(Session& session, const Reference& reference);

/// A vector, a column of an array, or a vector-style variable.
std::vector<double> vector_of(Session& session, const Reference& reference);

/// Whether it names one number for each atom.
bool is_per_atom(Session& session, const Reference& reference);

/// Those numbers, in id order. An atom-style variable is evaluated for the group alone, and is 0 for the rest.
std::vector<double> per_atom_of(Session& session, const Reference& reference, GroupMask group = kGroupAll);

/// The same as a formula, if it can be one.
std::optional<AtomFormula> atom_formula_of(Session& session, const Reference& reference);

}  // namespace lockstep::script
