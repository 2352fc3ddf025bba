#include "lockstep/script/checkpoint/snapshot.hpp"

#include <fmt/core.h>

#include <utility>

#include "lockstep/script/checkpoint/plain_fields.hpp"
#include "lockstep/script/checkpoint/reseed.hpp"
#include "lockstep/script/checkpoint/session_state.hpp"
#include "lockstep/script/files/restarts.hpp"
#include "lockstep/script/reactions/templates.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// A restart file must have a box and atom types, and a script may not have come to them yet.
io::Sections sections_of_system(Session& session) {
  Workspace& workspace = session.workspace;
  if (workspace.has_box) return restart_sections(session);
  System& system = workspace.edit();
  const System unfinished = system;
  system.box.hi = {1, 1, 1};
  system.masses = {0};
  if (workspace.atom_style == io::AtomStyle::sphere) system.spheres = {Sphere{}};
  io::Sections sections = restart_sections(session);
  system = unfinished;
  return sections;
}

void archive_templates(Archive& archive, Workspace& workspace) {
  std::map<std::string, std::vector<Molecule>> templates;
  for (const auto& [name, one] : workspace.templates) templates[name] = one->molecules;
  archive("templates", templates);
  if (!archive.is_loading()) return;
  for (auto& [name, molecules] : templates) {
    archive.require(!molecules.empty(), "templates");
    workspace.templates[name] = std::make_shared<MoleculeTemplate>(MoleculeTemplate{std::move(molecules)});
  }
}

/// The settings that are plain data.
void archive_workspace(Archive& archive, Session& session) {
  Workspace& workspace = session.workspace;
  archive("has_box", workspace.has_box)("regions", workspace.regions)("minimizer", workspace.minimizer);
  archive_templates(archive, workspace);
  archive.within("thermo_every", workspace.thermo_schedule.every, 0, kLastStoredStep);
  archive("thermo_variable", workspace.thermo_schedule.variable)("thermo_normalises", workspace.thermo.normalise);
  archive("progress", workspace.progress)("forces_are_provisional", workspace.forces_are_provisional);
  archive.choice("echo", session.echo, kEchoNames)("environment", session.environment);

  std::string directory = session.files.working_directory();
  std::vector<std::string> groups = workspace.groups.names();
  std::optional<double> timeout =
      session.timer.has_limit() ? std::optional(session.timer.seconds_left()) : std::nullopt;
  std::int64_t warnings = session.log.warning_count();
  std::int64_t most_warnings = session.log.most_warnings();
  archive("directory", directory)("groups", groups)("timeout", timeout)("most_warnings", most_warnings);
  archive.within("warnings", warnings, 0, kLastStoredStep);
  if (!archive.is_loading()) return;
  session.files.set_working_directory(directory);
  workspace.groups.restore(groups);
  session.timer.set_limit(timeout);
  session.log.reset_warning_count(warnings);
  session.log.limit_warnings(most_warnings);
}

void archive_script(Archive& archive, Session& session, ScriptTexts::ByPath& texts, std::vector<std::string>& command) {
  archive.record("place", [&](Archive& place) { session.flow.archive(place); })("files", texts)("command", command);
}

void archive_engine(Archive& archive, std::optional<RunMoment>& moment, bool& is_recalling) {
  archive("moment", moment)("is_recalling", is_recalling);
}

}  // namespace

io::Sections take_snapshot(Session& session, Course& course, const WorkInHand& work) {
  Simulation& simulation = session.workspace.simulation;
  io::Sections sections = sections_of_system(session);
  const auto save = [&](const char* section, const auto& layout) { sections[section] = save_record(layout); };

  std::optional<RunMoment> moment = simulation.has_forces() ? std::optional(simulation.moment()) : std::nullopt;
  if (moment && work.run != nullptr) moment->plan_digest.reset();
  bool is_recalling = simulation.is_recalling();
  save("engine", [&](Archive& archive) { archive_engine(archive, moment, is_recalling); });

  ScriptTexts::ByPath texts = course.texts.gather(session);
  std::vector<std::string> command(work.command.begin(), work.command.end());
  save("script", [&](Archive& archive) { archive_script(archive, session, texts, command); });

  course.definitions.prune(session);
  save("definitions", [&](Archive& archive) { course.definitions.archive(archive); });
  save("workspace", [&](Archive& archive) { archive_workspace(archive, session); });
  save("variables", [&](Archive& archive) { archive_variables(session, archive); });
  save("producers", [&](Archive& archive) { archive_producers(session, archive); });
  if (work.run != nullptr) save("run", [&](Archive& archive) { work.run->archive(archive); });
  return sections;
}

template <class Layout>
void Restoration::load(std::string_view section, const Layout& layout) const {
  const std::string& bytes = checkpoint_.section(section);
  try {
    load_record(bytes, layout);
  } catch (const Error& error) {
    throw Error(fmt::format("section `{}` is faulty: {}", section, error.what()));
  }
}

Restoration::Restoration(Session& session, Course& course, const Checkpoint& checkpoint)
    : session_(session), checkpoint_(checkpoint) {
  Workspace& workspace = session.workspace;
  restore_from(session, checkpoint.sections, /*with_exclusions=*/true);
  memory_ = workspace.simulation.memory();
  load("engine", [&](Archive& archive) { archive_engine(archive, moment_, is_recalling_); });
  load_workspace();
  System system = workspace.definition();
  if (!workspace.has_box) {
    system.box.hi = system.box.lo;
    system.masses.clear();
    system.spheres.clear();
  }

  load("variables", [&](Archive& archive) { archive_variables(session, archive); });
  load("definitions", [&](Archive& archive) { course.definitions.archive(archive); });
  course.definitions.define_again(session, memory_);
  workspace.edit() = std::move(system);
  workspace.simulation.take_up(memory_);
  load_workspace();
  load_states();

  ScriptTexts::ByPath texts;
  load("script", [&](Archive& archive) { archive_script(archive, session, texts, command_); });
  if (const auto sources = session.flow.sources(); !sources.empty()) texts.emplace(sources[0]->name, *sources[0]);
  edited_scripts_ = course.texts.stand_in(std::move(texts));
}

void Restoration::load_workspace() {
  load("workspace", [&](Archive& archive) { archive_workspace(archive, session_); });
}

void Restoration::load_states() {
  load("variables", [&](Archive& archive) { archive_variables(session_, archive); });
  load("producers", [&](Archive& archive) { archive_producers(session_, archive); });
}

/// The participants prepare in the box that the run began with, and nothing that they then do to the atoms stays.
void Restoration::prepare_run() {
  Workspace& workspace = session_.workspace;
  RunProgress progress = workspace.progress;
  const std::int64_t step = workspace.simulation.step();
  if (!moment_ || moment_->has_minimized || !workspace.has_box || step < progress.first || step > progress.last)
    throw Error("there is a fault in its run");
  System system = workspace.definition();
  load("run", [&](Archive& archive) { archive("first_box", workspace.edit().box); });
  run_.emplace(session_, RunSpan{progress.first, progress.last, progress.start, progress.stop});
  workspace.edit() = std::move(system);
  progress.has_span = progress.is_active = true;
  progress.is_minimizing = false;
  progress.mark = {.step = step, .seconds = progress.seconds};
  workspace.progress = progress;
}

/// Between runs the atoms may have forces from fixes that name what the script has since removed. The next run then
/// fails, or finds new forces.
void Restoration::regain_forces() {
  Workspace& workspace = session_.workspace;
  const RunProgress progress = workspace.progress;
  workspace.progress.has_span = workspace.progress.is_active = true;
  try {
    for (const auto& fix : workspace.fixes) fix->bind(session_);
    workspace.simulation.continue_run(moment_.value());
  } catch (const Error&) {
    workspace.simulation.discard_forces();
  }
  workspace.progress = progress;
}

void Restoration::finish(std::optional<std::int64_t> seed, bool has_additions) {
  Simulation& simulation = session_.workspace.simulation;
  const RandomStreams random = session_.variables.random;
  const bool is_in_run = checkpoint_.heading.point.phase == CoursePoint::Phase::in_run;
  if (is_in_run) prepare_run();
  const std::optional<Reseeding> reseeding = seed ? std::optional<Reseeding>({session_, *seed}) : std::nullopt;
  if (reseeding) reseeding->change_system(session_, memory_);
  simulation.take_up(memory_);
  if (is_in_run) {
    simulation.continue_run(moment_.value());
  } else if (moment_) {
    regain_forces();
  }
  // What `read_restart` brought waits for fixes that may yet be defined, unless steps come first.
  if (is_recalling_ && !(is_in_run && simulation.step() < session_.workspace.progress.last)) simulation.recall(memory_);

  session_.variables.random = random;
  load("producers", [&](Archive& archive) { archive_producers(session_, archive); });
  if (reseeding) reseeding->change_streams(session_);
  if (!run_) return;
  load("run", [&](Archive& archive) { run_->archive(archive); });
  run_->go_on(has_additions);
}

}  // namespace lockstep::script
