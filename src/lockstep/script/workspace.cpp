#include "lockstep/script/workspace.hpp"

#include <algorithm>
#include <utility>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/arguments.hpp"

namespace lockstep::script {

System& Workspace::edit() {
  System& system = simulation.edit();
  groups.commit(system.atoms);
  return system;
}

void Workspace::require_box() const {
  if (!has_box) throw Error("there is no box yet; put `create_box` or `read_data` before this");
}

void Workspace::require_no_box() const {
  if (has_box) throw Error("there is a box already; put this before `create_box` or `read_data`, or `clear` first");
}

void Workspace::require_bonds() const {
  if (atom_style == io::AtomStyle::atomic) {
    throw Error("atom_style atomic has no bonds or molecules; put `atom_style bond` before the box is made");
  }
}

void Workspace::require_axis_of_motion(int axis) const {
  if (axis >= definition().box.dimension) throw Error("a two-dimensional system has no velocity along z");
}

int Workspace::require_atom_type(int type) const {
  return TypeRange{type, type}.within(definition().atom_types(), "atom type").first;
}

const Region& Workspace::region(std::string_view name) const {
  const auto found = regions.find(name);
  if (found == regions.end()) throw Error(undefined("region", name, keys_of(regions)));
  return found->second;
}

const Fix& Workspace::fix(std::string_view id) const {
  const std::vector<Fix>& fixes = simulation.fixes();
  if (const auto found = std::ranges::find(fixes, id, &Fix::id); found != fixes.end()) return *found;
  Names ids;
  for (const Fix& other : fixes) ids.emplace_back(other.id);
  throw Error(undefined("fix", id, ids));
}

void Workspace::write_frame(Dump& dump) {
  const System& system = simulation.system();
  dump.writer.write(dump.layout, system, groups.members(system.atoms, dump.group), simulation.step(), time());
  dump.last_written = simulation.step();
}

void Workspace::ensure_forces() {
  if (simulation.has_forces()) return;
  require_box();
  simulation.begin_run(simulation.step(), simulation.step());
  forces_are_provisional_ = true;
}

void Workspace::begin_run(std::int64_t start, std::int64_t stop) {
  // Forces made only to be printed did not know this run's ramps.
  if (std::exchange(forces_are_provisional_, false)) edit();
  simulation.begin_run(start, stop);
}

double Workspace::time() const {
  return origin_time_ + static_cast<double>(simulation.step() - origin_step_) * simulation.timestep();
}

void Workspace::move_time_origin() {
  origin_time_ = time();
  origin_step_ = simulation.step();
}

void Workspace::set_timestep(double timestep) {
  if (timestep == simulation.timestep()) return;
  move_time_origin();
  simulation.set_timestep(timestep);
}

void Workspace::reset_step(std::int64_t step) {
  if (step == simulation.step()) return;
  move_time_origin();
  simulation.reset_step(step);
  origin_step_ = step;
  progress = {.first = step, .last = step, .start = step, .mark = {}};
  for (auto& [id, dump] : dumps) {
    if (dump.last_written) dump.last_written = -1;
  }
}

}  // namespace lockstep::script
