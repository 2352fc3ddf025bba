#pragma once

// A checkpoint is a restart file with more sections. See docs/checkpoints.md.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/engine/options.hpp"
#include "lockstep/io/section_file.hpp"
#include "lockstep/numerics/version.hpp"
#include "lockstep/script/checkpoint/settings.hpp"

namespace lockstep::script {

/// Raised only by a change that earlier releases must not pass over.
inline constexpr int kCheckpointFormatVersion = 1;

/// The section `checkpoint`: which run it belongs to, and how that was started.
struct CheckpointHeading {
  int numerics_version = kNumericsVersion;
  Precision precision = Precision::mixed;
  CoursePoint point;
  std::int64_t serial = 0;  ///< counts the checkpoints of the run
  bool is_kept = false;
  double atom_steps = 0;  ///< of the runs that have ended

  std::string path;       ///< of the run's latest checkpoint, absolute; empty if it writes none
  std::string directory;  ///< in which the run was started, absolute
  std::string output_folder;
  bool is_confined = false;
  std::vector<std::string> inherited_folders;
  std::string log_path;
  std::string thermo_csv_path;
  bool allows_programs = false;
  CheckpointInterval interval;
  bool keeps_all = false;

  // Of a script that has finished.
  std::optional<std::uint64_t> hash;
  std::optional<int> quit_status;
};

struct Checkpoint {
  std::string path;  ///< from which it was read
  CheckpointHeading heading;
  io::Sections sections;

  bool is_finished() const { return heading.point.phase == CoursePoint::Phase::finished; }

  /// Throws Error if there is no such section.
  const std::string& section(std::string_view name) const;

  /// Where the run's relative paths start now that its files may have moved.
  std::string directory() const;

  /// What to tell the user if this release has other numerics.
  std::optional<std::string> numerics_warning() const;
};

void put_heading(CheckpointHeading heading, io::Sections& sections);

/// Throws Error unless the sections are those of a checkpoint that this release can use.
Checkpoint make_checkpoint(std::string path, io::Sections sections);

/// Throws Error if the file is foreign, newer, torn or altered.
Checkpoint read_checkpoint(const std::string& path);

}  // namespace lockstep::script
