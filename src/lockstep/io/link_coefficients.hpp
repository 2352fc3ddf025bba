#pragma once

// The coefficients of bonds, angles, dihedrals and impropers, as the words of scripts and data files.

#include <optional>
#include <span>
#include <string>

#include "lockstep/io/file_places.hpp"
#include "lockstep/model/link_fields.hpp"

namespace lockstep::io {

/// Where the files of tables are found, and what they must say if they state their units.
struct TableSetting {
  FilePlaces places;
  std::string units;  ///< empty for any
};

/// Gives the types from `first` to `last` what `words`, the rest of a coefficient line, say. Throws an Error that
/// lists what the style takes if they do not fit it.
void set_link_coefficients(LinkKind kind, BondField& field, int first, int last, std::span<const std::string> words,
                           const TableSetting& tables = {});

/// What follows the type on a line that gives its coefficients again, each word after a space. Empty if they are not
/// set, or if a data file has no line for them, as under `table` and `hybrid`.
std::optional<std::string> link_coefficient_words(LinkKind kind, const BondField& field, int type);

/// For a field from a restart file. Throws Error unless scripts could have made it.
void check_link_field(LinkKind kind, const BondField& field, int types);

}  // namespace lockstep::io
