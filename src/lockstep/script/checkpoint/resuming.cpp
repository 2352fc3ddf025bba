// The part of Checkpointer that takes a script up again.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "lockstep/script/checkpoint/checkpointer.hpp"
#include "lockstep/script/logs.hpp"
#include "lockstep/script/reactions/intervener.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/suggestion.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

/// The folder that has the files of the checkpoint's run, or nothing for the directory in which it was started.
std::string output_folder_of(const Checkpoint& checkpoint) {
  namespace fs = std::filesystem;
  if (!checkpoint.heading.is_confined || checkpoint.heading.path.empty()) return checkpoint.heading.output_folder;
  return fs::proximate(fs::absolute(checkpoint.path).parent_path());
}

std::size_t count_of_fixes_that_act(const Workspace& workspace) {
  const auto intervenes = [](const auto& fix) { return dynamic_cast<const Intervener*>(fix.get()) != nullptr; };
  return workspace.simulation.fixes().size() + std::ranges::count_if(workspace.fixes, intervenes);
}

/// Throws Error unless the command makes or changes only what looks at a run.
void require_watching(const Session& session, std::span<const std::string> words) {
  const Names allowed{"compute", "dump",   "dump_modify", "undump", "fix",          "variable",      "group",
                      "region",  "thermo", "print",       "label",  "thermo_style", "thermo_modify", "restart"};
  if (std::ranges::count(allowed, words[0]) == 0)
    throw Error(fmt::format("`{}` could change the run; a replay takes only {}", words[0], fmt::join(allowed, ", ")));
  if (words.size() < 2) return;
  const Workspace& workspace = session.workspace;
  const std::string& name = words[1];
  const bool is_taken = (words[0] == "fix" && std::ranges::count(workspace.fixes, name, &ScriptFix::id) > 0) ||
                        (words[0] == "variable" && session.variables.table().contains(name)) ||
                        (words[0] == "group" && std::ranges::count(workspace.groups.names(), name) > 0) ||
                        (words[0] == "region" && workspace.regions.contains(name));
  if (is_taken) throw Error(fmt::format("the run has its own {} `{}`; choose another name", words[0], name));
}

}  // namespace

void Checkpointer::take_origin_settings() {
  const CheckpointHeading& heading = origin_->heading;
  settings_.options.precision = heading.precision;
  settings_.log_path = heading.log_path;
  settings_.thermo_csv_path = heading.thermo_csv_path;
  heading_.interval = heading.interval;
  heading_.keeps_all = heading.keeps_all;
  first_point_ = heading.point;
  commands_ = heading.point.command;

  io::FilePlaces& files = settings_.files;
  const std::string folder = output_folder_of(*origin_);
  const bool is_branch = settings_.checkpoints.branching.origin != nullptr;
  if (!is_branch && files.folder().empty() && !folder.empty()) {
    files = io::FilePlaces(
        folder, heading.is_confined ? io::FilePlaces::Guard() : [](const std::string& /*path*/) {});
  }
  files.inherited_folders = heading.inherited_folders;
  if (is_branch && !folder.empty()) files.inherited_folders.insert(files.inherited_folders.begin(), folder);

  if (store_ && heading.allows_programs && !settings_.allows_programs && !origin_->is_finished()) {
    throw Error(
        fmt::format("the run of `{}` was started with --allow-shell; if you trust it, give that again", origin_->path));
  }
}

void Checkpointer::carry_out_extra_commands(Session& session) {
  const Source& source = settings_.checkpoints.branching.extra_commands;
  const std::size_t acting = count_of_fixes_that_act(session.workspace);
  for (const Statement& statement : source.statements) {
    try {
      const std::vector<std::string> words = split_into_words(session.expand(without_comment(statement.text)));
      if (words.empty()) continue;
      require_watching(session, words);
      parse_command(words)(session);
      if (count_of_fixes_that_act(session.workspace) != acting)
        throw Error("this acts on the atoms, so it would change the run; a replay takes only fixes that watch");
    } catch (const NotKnownYet&) {
      throw Error(source.describe(statement, "the line holds a control character; remove it"));
    } catch (const Error& error) {
      throw Error(source.describe(statement, error.what()));
    }
  }
}

void Checkpointer::open_logs(Session& session) const {
  open_screen(session, settings_, io::OutputFile::Mode::append);
  if (!course_.definitions.open_log_again(session)) open_log(session, settings_);
  open_thermo_table(session, settings_);
  session.log.write(first_line_of_log(settings_));
  session.log.write(fmt::format("Going on from `{}`, at step {}\n", origin_->path, origin_->heading.point.step));
}

void Checkpointer::put_in_place(Session& session, std::optional<Restoration>& restoration) {
  const Branching& branching = settings_.checkpoints.branching;
  const bool is_own_run = branching.origin == nullptr;
  if (is_own_run) {
    store_.value().return_to(*origin_);
    try {
      // Any other run in the folder overwrites `log.lammps`, which is no reason to lose this one.
      const std::string log = std::filesystem::path(settings_.files.folder()) / settings_.log_path;
      if (!session.files.ledger->restore(origin_->section("files"), log))
        warnings_.push_back(fmt::format("`{}` was removed or overwritten; the log goes on at its end", log));
    } catch (const Error& error) {
      throw Error(fmt::format("{}. With --out it goes on in a new folder, without its old files", error.what()));
    }
  }
  restoration.emplace(session, course_, *origin_);
  open_logs(session);
  carry_out_extra_commands(session);
  restoration->finish(branching.seed, !branching.extra_commands.statements.empty());
  if (!is_own_run) return;
  session.files.ledger->go_on();
  for (const std::string& path : restoration->edited_scripts())
    warnings_.push_back(fmt::format("`{}` has changed; the run keeps to the text in its checkpoint", path));
}

std::function<void()> Checkpointer::resume(Session& session) {
  const CheckpointHeading& heading = origin_->heading;
  session.work_done.atom_steps = heading.atom_steps;
  if (origin_->is_finished()) {
    open_screen(session, settings_, io::OutputFile::Mode::append);
    session.log.write(fmt::format("The run of `{}` has finished already.\n", origin_->path));
    session.quit_status = heading.quit_status;
    return nullptr;
  }
  const auto restored = std::make_shared<std::optional<Restoration>>();
  try {
    put_in_place(session, *restored);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot go on from `{}`: {}", origin_->path, error.what()));
  }
  if (const std::optional<std::string> warning = origin_->numerics_warning()) warnings_.push_back(*warning);
  for (const std::string& warning : warnings_) session.log.write("WARNING: " + warning + '\n');
  session.log.flush();

  const WorkInHand work{restored->value().run(), restored->value().command()};
  has_saved_atoms_ = !session.workspace.definition().atoms.empty();
  if (store_ && settings_.checkpoints.branching.origin) {
    save(session, heading.point, work, true);
    store_->wait();
  } else {
    heading_.point = heading.point;
    heading_.serial = heading.serial;
  }
  if (work.run == nullptr && work.command.empty()) return nullptr;
  return [this, &session, restored, work] {
    work.run != nullptr ? work.run->run_to_end() : carry_out(session, work.command, parse_command(work.command));
  };
}

}  // namespace lockstep::script
