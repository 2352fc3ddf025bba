#pragma once

// What a rehearsal has in place of a system that would take long to build, or that cannot be known.

#include <string>

namespace lockstep::script {

class Workspace;
struct Session;

/// Removes the atoms and their links.
void remove_atoms(Workspace& workspace);

/// Leaves a few atoms, which belong to every group. It does nothing if those are what there is.
void use_stand_in_atoms(Workspace& workspace);

void use_stand_in_box(Workspace& workspace);

/// Copies all but the atoms, fixes, computes and files.
void copy_definitions(const Session& from, Session& to);

/// Removes the variables, regions, templates, fixes, computes or dumps that a topic of Doubts may stand for.
void forget(Session& session, const std::string& topic);

}  // namespace lockstep::script
