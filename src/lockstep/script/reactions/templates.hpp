#pragma once

// Molecule templates, for the commands that put copies of them into the box.

#include <string>
#include <vector>

#include "lockstep/model/molecule.hpp"

namespace lockstep::script {

struct Session;

/// The molecules of one `molecule` command.
struct MoleculeTemplate {
  std::vector<Molecule> molecules;
};

/// Throws Error if there is none.
const MoleculeTemplate& find_template(const Session& session, const std::string& name);

/// For copies with that offset of their atom types. Throws Error unless the box has room for such atoms and links, and
/// warns of what they cannot keep.
Stamp stamp_for(Session& session, const Molecule& molecule, int type_offset);

}  // namespace lockstep::script
