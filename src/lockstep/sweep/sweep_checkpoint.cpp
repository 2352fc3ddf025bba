#include "lockstep/sweep/sweep_checkpoint.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <utility>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/checkpoint/plain_fields.hpp"
#include "lockstep/sweep/sweep.hpp"

namespace lockstep::sweep {
namespace {

using script::Archive;

constexpr std::string_view kSweepSection = "sweep";

void archive_outcome(Archive& archive, Outcome& outcome) {
  constexpr std::array<std::string_view, 3> kStatuses{"unfinished", "ok", "failed"};
  archive.choice("status", outcome.status, kStatuses)("hash", outcome.hash)("error", outcome.error);
  archive("atom_steps", outcome.atom_steps)("began", outcome.began)("ended", outcome.ended);
  archive("last_run_began", outcome.last_run_began)("last_run_ended", outcome.last_run_ended);
}

void archive_sweep(Archive& archive, Plan& plan, Progress& progress) {
  std::string folder = plan.folder;
  archive("script", plan.source)("folder", folder).within("most_jobs", plan.most_jobs, 0, 1 << 20);
  plan.folder = folder;
  archive.list("axes", plan.axes, [](Archive& one, Axis& axis) {
    one("name", axis.name)("values", axis.values).require(!axis.values.empty(), "values");
  });
  script::Settings& settings = plan.settings;
  archive("variables", settings.variables)("screen_path", settings.screen_path);
  archive.choice("echo", settings.echo, script::kEchoNames);
  archive.list("outcomes", progress.outcomes, archive_outcome)("outside_files", progress.outside_files);
  if (archive.is_loading()) plan.combinations = combine(plan.axes);
  archive.require(!plan.axes.empty() && progress.outcomes.size() == plan.combinations.size(), "outcomes");
}

}  // namespace

bool is_sweep(const io::Sections& checkpoint) { return checkpoint.contains(kSweepSection); }

Progress SweepCheckpoint::load(Plan& plan, std::vector<std::string>& warnings) {
  const script::Checkpoint checkpoint = script::read_latest_checkpoint(store_.path(), warnings);
  const script::CheckpointHeading& heading = checkpoint.heading;
  script::Settings& settings = plan.settings;
  Progress progress;
  try {
    if (!is_sweep(checkpoint.sections)) throw Error("it is the checkpoint of one run, not of a sweep");
    if (heading.allows_programs && !settings.allows_programs)
      throw Error("the sweep was started with --allow-shell; if you trust it, give that again");
    script::load_record(checkpoint.section(kSweepSection),
                        [&](Archive& archive) { archive_sweep(archive, plan, progress); });
  } catch (const Error& error) {
    throw Error(fmt::format("cannot go on from `{}`: {}", checkpoint.path, error.what()));
  }
  store_.return_to(checkpoint);
  serial_ = heading.serial;
  settings.options.precision = heading.precision;
  settings.log_path = heading.log_path;
  settings.thermo_csv_path = heading.thermo_csv_path;
  settings.checkpoints.interval = settings.checkpoints.interval.value_or(heading.interval);
  settings.checkpoints.keeps_all |= heading.keeps_all;
  return progress;
}

void SweepCheckpoint::save(Plan plan, Progress progress) {
  namespace fs = std::filesystem;
  const script::Settings& settings = plan.settings;
  script::CheckpointHeading heading;
  heading.precision = settings.options.precision;
  heading.serial = ++serial_;
  heading.path = fs::weakly_canonical(fs::absolute(store_.path()));
  heading.directory = fs::current_path();
  heading.log_path = settings.log_path;
  heading.thermo_csv_path = settings.thermo_csv_path;
  heading.allows_programs = settings.allows_programs;
  heading.interval = settings.checkpoints.interval.value_or(heading.interval);
  heading.keeps_all = settings.checkpoints.keeps_all;
  io::Sections sections;
  script::put_heading(heading, sections);
  sections[std::string(kSweepSection)] =
      script::save_record([&](Archive& archive) { archive_sweep(archive, plan, progress); });
  store_.write(heading, std::move(sections), {.bytes = {}, .sync = [] {}, .forget_older = [] {}});
  store_.wait();
}

}  // namespace lockstep::sweep
