#include "lockstep/script/workspace.hpp"

#include <algorithm>
#include <utility>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/arguments.hpp"
#include "lockstep/script/check/doubts.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/computes/built_in.hpp"

namespace lockstep::script {
namespace {

template <class Made>
Made& find_by_id(const std::vector<std::shared_ptr<Made>>& all, std::string_view id, std::string_view what) {
  Names ids;
  for (const auto& one : all) {
    if (one->id() == id) return *one;
  }
  for (const auto& one : all) ids.emplace_back(one->id());
  throw missing(what, id, ids);
}

}  // namespace

Workspace::Workspace(const Options& options) : simulation(options), computes(built_in_computes()) {}

void Workspace::require_box() const {
  if (!has_box) throw Mistake("there is no box yet; put `create_box` or `read_data` before this", Doubts::kBox);
}

void Workspace::require_no_box() const {
  if (has_box)
    throw Mistake("there is a box already; put this before `create_box` or `read_data`, or `clear` first",
                  Doubts::kBox);
}

void Workspace::require_bonds() const {
  if (!io::has_molecules(atom_style)) {
    throw Error("this atom style has no bonds or molecules; put `atom_style bond` before the box is made");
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
  if (found == regions.end()) throw missing("region", name, keys_of(regions));
  return found->second;
}

Compute& Workspace::compute(std::string_view id) const { return find_by_id(computes, id, "compute"); }

ScriptFix& Workspace::fix(std::string_view id) const { return find_by_id(fixes, id, "fix"); }

void Workspace::begin_run(std::int64_t start, std::int64_t stop) {
  // Forces made only to be printed did not know this run's ramps.
  if (std::exchange(forces_are_provisional, false)) simulation.discard_forces();
  simulation.begin_run(start, stop);
}

double Workspace::time_at(std::int64_t step) const {
  return time_origin.time + static_cast<double>(step - time_origin.step) * simulation.timestep();
}

void Workspace::set_time(double time) { time_origin = {simulation.step(), time}; }

void Workspace::set_timestep(double timestep) {
  if (timestep == simulation.timestep()) return;
  set_time(time());
  simulation.set_timestep(timestep);
}

void Workspace::reset_step(std::int64_t step) {
  if (step == simulation.step()) return;
  const double now = time();
  simulation.reset_step(step);
  set_time(now);
  progress = {.first = step, .last = step, .start = step, .stop = step, .mark = {}};
}

}  // namespace lockstep::script
