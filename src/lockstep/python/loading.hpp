#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::script {
struct Session;
}

namespace lockstep::python {

/// Gives a session its box, atoms and links from a file in any format. Returns the names of the types of the atoms,
/// and of each kind of link.
std::vector<std::vector<std::string>> load_file(script::Session& session, const std::string& path, std::int64_t frame,
                                                bool keeps_atom_style);

}  // namespace lockstep::python
