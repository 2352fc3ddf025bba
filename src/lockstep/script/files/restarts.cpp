#include "lockstep/script/files/restarts.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>
#include <utility>

#include "lockstep/io/paths.hpp"
#include "lockstep/io/system_sections.hpp"
#include "lockstep/numerics/background.hpp"
#include "lockstep/numerics/version.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/fix_memory.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

constexpr std::array<std::string_view, 2> kPrecisionNames{"mixed", "double"};

/// What a restart holds besides the system.
struct Progress {
  std::int32_t numerics_version = kNumericsVersion;
  Precision precision = Precision::mixed;
  io::AtomStyle atom_style = io::AtomStyle::atomic;
  std::array<bool, 3> skips_coefficients{};          // of pairs, bonds and angles
  std::array<bool, 2> skips_torsion_coefficients{};  // of dihedrals and impropers
  std::vector<std::string> groups;
  std::int64_t step = 0;
  double timestep = 0;
  Workspace::TimeOrigin time_origin;
  Memory memory;
};

/// These layouts are those of released files and never change. New data goes into new sections.
template <class Visitor>
void visit_sections(const Visitor& section, Progress& progress) {
  section("numerics", [&](auto& bytes) {
    bytes(progress.numerics_version);
    bytes.choice(progress.precision, kPrecisionNames);
  });
  section("atom_style", [&](auto& bytes) { bytes.choice(progress.atom_style, io::kAtomStyleNames); });
  section("nocoeff", [&](auto& bytes) { bytes(progress.skips_coefficients); });
  section.optional("nocoeff_dihedral", [&](auto& bytes) { bytes(progress.skips_torsion_coefficients); });
  section("groups", [&](auto& bytes) { bytes.list(progress.groups); });
  section("clock", [&](auto& bytes) {
    bytes(progress.step, progress.timestep, progress.time_origin.step, progress.time_origin.time);
  });
  section("memory", [&](auto& bytes) {
    bytes(progress.memory.noise_step, progress.memory.force_digest, progress.memory.is_relaxed);
    bytes.list(progress.memory.fixes, [](auto& fix_bytes, auto& fix) {
      fix_bytes(fix.first, fix.second.style);
      fix_bytes.list(fix.second.values);
    });
  });
}

Progress get_progress(const io::Sections& sections) {
  constexpr std::int64_t kLastStep = std::numeric_limits<std::int64_t>::max() / 2;
  Progress progress;
  visit_sections(io::SectionReader{sections}, progress);
  for (const std::int64_t step : {progress.step, progress.time_origin.step}) {
    if (step < 0 || step > kLastStep) throw Error("there is a fault in its step");
  }
  return progress;
}

void warn_of_other_numerics(Session& session, const Progress& progress) {
  const Precision precision = session.workspace.simulation.options().precision;
  if (progress.precision == precision && progress.numerics_version == kNumericsVersion) return;
  session.log.warn(fmt::format(
      "the restart file is from {} precision and numerics version {}, and this run has {} and {}, so its last digits "
      "will differ from those of an unbroken run",
      kPrecisionNames[static_cast<int>(progress.precision)], progress.numerics_version,
      kPrecisionNames[static_cast<int>(precision)], kNumericsVersion));
}

}  // namespace

io::Sections restart_sections(Session& session) {
  const Workspace& workspace = session.workspace;
  const Simulation& simulation = workspace.simulation;
  io::Sections sections;
  io::put_system(simulation.system(), sections);
  Progress progress{
      .precision = simulation.options().precision,
      .atom_style = workspace.atom_style,
      .skips_coefficients = {workspace.skips_pair_coefficients, workspace.skips_bond_coefficients,
                             workspace.skips_angle_coefficients},
      .skips_torsion_coefficients = {workspace.skips_dihedral_coefficients, workspace.skips_improper_coefficients},
      .groups = workspace.groups.names(),
      .step = simulation.step(),
      .timestep = simulation.timestep(),
      .time_origin = workspace.time_origin,
      .memory = simulation.memory()};
  remember_fixes(workspace, progress.memory);
  // The next run of this session would not keep such forces either.
  if (workspace.forces_are_provisional) progress.memory.force_digest = 0;
  visit_sections(io::SectionWriter{sections}, progress);
  return sections;
}

void restore_from(Session& session, const io::Sections& sections, bool with_exclusions) {
  System system = io::get_system(sections);
  Progress progress = get_progress(sections);
  if (system.spheres.empty() == (progress.atom_style == io::AtomStyle::sphere))
    throw Error("there is a fault in its spheres");
  Workspace& workspace = session.workspace;
  workspace.groups.restore(std::move(progress.groups));
  warn_of_other_numerics(session, progress);
  if (!with_exclusions) system.force_field.exclusions = workspace.definition().force_field.exclusions;
  if (system.units.name != workspace.definition().units.name) workspace.simulation.set_skin(system.units.skin);
  workspace.edit() = std::move(system);
  workspace.has_box = true;
  workspace.atom_style = progress.atom_style;
  workspace.skips_pair_coefficients = progress.skips_coefficients[0];
  workspace.skips_bond_coefficients = progress.skips_coefficients[1];
  workspace.skips_angle_coefficients = progress.skips_coefficients[2];
  workspace.skips_dihedral_coefficients = progress.skips_torsion_coefficients[0];
  workspace.skips_improper_coefficients = progress.skips_torsion_coefficients[1];
  workspace.set_timestep(progress.timestep);
  workspace.reset_step(progress.step);
  workspace.time_origin = progress.time_origin;
  workspace.simulation.recall(progress.memory);
}

void list_progress(const io::Sections& sections, Archive& archive) {
  Progress progress = get_progress(sections);
  while (!progress.groups.empty() && progress.groups.back().empty()) progress.groups.pop_back();
  archive.record("numerics", [&](Archive& own) {
    own("version", progress.numerics_version).choice("precision", progress.precision, kPrecisionNames);
  });
  archive.choice("atom_style", progress.atom_style, io::kAtomStyleNames)("groups", progress.groups);
  archive.record("clock", [&](Archive& own) {
    own("step", progress.step)("timestep", progress.timestep);
    own("origin_step", progress.time_origin.step)("origin_time", progress.time_origin.time);
  });
  archive.record("memory", [&](Archive& own) {
    own("noise_step", progress.memory.noise_step)("is_relaxed", progress.memory.is_relaxed);
    own.record("fixes", [&](Archive& fixes) {
      for (auto& [id, state] : progress.memory.fixes) fixes(id, state.values);
    });
  });
}

void RestartSeries::prepare(Session& session) const {
  for (const std::string& path : paths_) io::require_writable_folder(session.files, path);
}

void RestartSeries::write(Session& session) {
  const std::int64_t step = session.workspace.simulation.step();
  if (std::exchange(last_written, step) == step) return;
  const std::string path = paths_.size() == 1 ? io::path_for_step(paths_[0], step) : paths_[turn_];
  turn_ = 1 - turn_;
  wait();
  const std::string file = session.files.for_replacing(path);
  pending_ = in_background(io::job_of_writing(file, restart_sections(session)));
}

void RestartSeries::archive(Archive& archive) {
  archive("schedule", schedule)("last_written", last_written).within("turn", turn_, 0, 1);
}

void RestartSeries::wait() {
  if (pending_.valid()) pending_.get();
}

}  // namespace lockstep::script
