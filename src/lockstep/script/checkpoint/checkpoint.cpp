#include "lockstep/script/checkpoint/checkpoint.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <utility>

#include "lockstep/numerics/error.hpp"
#include "lockstep/parallel/leader.hpp"
#include "lockstep/script/checkpoint/plain_fields.hpp"

namespace lockstep::script {
namespace {

constexpr std::string_view kHeadingSection = "checkpoint";

void archive_heading(Archive& archive, CheckpointHeading& heading) {
  constexpr std::array<std::string_view, 2> kPrecisions{"mixed", "double"};
  constexpr std::array<std::string_view, 4> kPhases{"before_command", "in_run", "after_command", "finished"};
  int version = kCheckpointFormatVersion;
  archive("version", version);
  if (version > kCheckpointFormatVersion) {
    throw Error(fmt::format("it has format version {}, and this release reads up to {}; use a newer lockstep", version,
                            kCheckpointFormatVersion));
  }
  archive("numerics_version", heading.numerics_version).choice("precision", heading.precision, kPrecisions);
  archive.within("command", heading.point.command, 0, kLastStoredStep).choice("phase", heading.point.phase, kPhases);
  archive.within("step", heading.point.step, 0, kLastStoredStep).within("serial", heading.serial, 0, kLastStoredStep);
  archive("is_kept", heading.is_kept)("path", heading.path)("directory", heading.directory);
  archive("output_folder", heading.output_folder)("is_confined", heading.is_confined);
  archive("inherited_folders", heading.inherited_folders)("log_path", heading.log_path);
  archive("thermo_csv_path", heading.thermo_csv_path)("allows_programs", heading.allows_programs);
  archive.within("every_steps", heading.interval.steps, 0, kLastStoredStep);
  archive("every_seconds", heading.interval.seconds)("keeps_all", heading.keeps_all);
  archive("atom_steps", heading.atom_steps)("hash", heading.hash)("quit_status", heading.quit_status);
}

}  // namespace

const std::string& Checkpoint::section(std::string_view name) const {
  const auto found = sections.find(name);
  if (found == sections.end()) throw Error(fmt::format("it has no section `{}`", name));
  return found->second;
}

std::string Checkpoint::directory() const {
  namespace fs = std::filesystem;
  std::error_code missing;
  const fs::path folder = fs::weakly_canonical(fs::absolute(path).parent_path(), missing);
  const fs::path first_folder = fs::path(heading.path).parent_path();
  const fs::path moved = (folder / fs::path(heading.directory).lexically_relative(first_folder)).lexically_normal();
  // The folder of a branch may move alone, and the files that it reads then stay behind.
  const bool has_stayed = heading.is_confined && fs::is_directory(heading.directory, missing);
  if (!has_stayed && fs::is_directory(moved, missing)) return moved;
  return fs::is_directory(heading.directory, missing) ? heading.directory : folder.string();
}

std::optional<std::string> Checkpoint::numerics_warning() const {
  if (heading.numerics_version == kNumericsVersion) return std::nullopt;
  return fmt::format(
      "`{}` is from numerics version {} and this release has {}, so the bits will differ from those of "
      "an unbroken run",
      path, heading.numerics_version, kNumericsVersion);
}

void put_heading(CheckpointHeading heading, io::Sections& sections) {
  sections[std::string(kHeadingSection)] = save_record([&](Archive& archive) { archive_heading(archive, heading); });
}

Checkpoint make_checkpoint(std::string path, io::Sections sections) {
  Checkpoint checkpoint{std::move(path), {}, std::move(sections)};
  if (!checkpoint.sections.contains(kHeadingSection)) {
    throw Error(fmt::format("`{}` is a restart file, not a checkpoint; a script reads it with `read_restart`",
                            checkpoint.path));
  }
  try {
    load_record(checkpoint.section(kHeadingSection),
                [&](Archive& archive) { archive_heading(archive, checkpoint.heading); });
  } catch (const Error& error) {
    throw Error(fmt::format("cannot use `{}`: {}", checkpoint.path, error.what()));
  }
  return checkpoint;
}

Checkpoint read_checkpoint(const std::string& path) {
  return make_checkpoint(path, io::read_sections(path, parallel::depot()));
}

}  // namespace lockstep::script
