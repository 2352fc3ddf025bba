#pragma once

#include "lockstep/model/system.hpp"

namespace lockstep {

/// The letter of a face in the `boundary` command.
constexpr char letter_of(Face face) { return "pfsm"[static_cast<int>(face)]; }

/// Makes a box of new bounds or faces ready, as LAMMPS does: the margin is 1e-4 of the length, a shrunk face moves out
/// by it, and a bounded face takes its present place as its least. Throws Error if the bounds or faces make no box.
void open_box(Box& box);

/// Throws Error if the tilts do not suit the dimension, the lengths or the faces.
void check_tilts(const Box& box);

/// Wraps the atoms and lets the faces follow them. Those of a loose box stay: they cross a face with a change of
/// velocity, which only the fix that moves the box knows.
void ready_for_search(System& system);

/// Brings every atom into the box along the periodic axes.
void wrap_atoms(System& system);

}  // namespace lockstep
