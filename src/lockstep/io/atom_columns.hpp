#pragma once

#include <span>
#include <string_view>

#include "lockstep/model/system.hpp"

namespace lockstep::io {

/// A property of an atom, by the name that dumps and formulas give it.
struct AtomColumn {
  std::string_view name;
  bool holds_integers = false;
  double (*value)(const System&, const Atom&) = nullptr;
};

std::span<const AtomColumn> atom_columns();

/// Null if there is no such column.
const AtomColumn* find_atom_column(std::string_view name);

}  // namespace lockstep::io
