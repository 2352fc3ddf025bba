#pragma once

// The atoms and the outputs of a session as arrays, in id order. Whole numbers travel as doubles, which hold them all.

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "lockstep/model/link_fields.hpp"

namespace lockstep::script {
struct Session;
}

namespace lockstep::python {

/// By rows.
struct Matrix {
  std::vector<double> values;
  std::size_t columns = 0;  ///< 0 for a vector
};

/// A row for each atom, of properties with the names that dumps give them.
struct Properties {
  std::vector<std::string> names;
  std::span<const double> values;
};

/// A property, or a `c_`, `f_` or `v_` reference. A variable is 0 outside the group.
Matrix read_per_atom(script::Session& session, const std::string& word, const std::string& group);
Matrix read_vector(script::Session& session, const std::string& word);
Matrix read_array(script::Session& session, const std::string& word);

/// Rows of a type and the ids of the atoms.
Matrix read_links(script::Session& session, LinkKind kind);

/// Changes nothing if it throws, or if the atoms have these values already.
void write_properties(script::Session& session, const Properties& properties);

/// Adds the atoms whose value is not 0.
void add_to_group(script::Session& session, const std::string& name, std::span<const double> is_member);

/// Replaces what a `fix store/state` of one value holds.
void store_in_fix(script::Session& session, const std::string& id, std::span<const double> values);

struct NewSystem {
  std::vector<double> box;  ///< the lower corner, the upper corner and the tilts
  std::vector<int> types;   ///< how many of atoms, and of each kind of link
  Properties atoms;
  std::array<std::span<const double>, 4> links;  ///< by kind, as read_links gives them
};

/// Does what `read_data` would. The ids count from 1.
void create_system(script::Session& session, const NewSystem& given);

}  // namespace lockstep::python
