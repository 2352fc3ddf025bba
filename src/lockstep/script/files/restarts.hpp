#pragma once

#include <cstddef>
#include <cstdint>
#include <future>
#include <string>
#include <vector>

#include "lockstep/io/section_file.hpp"
#include "lockstep/script/files/schedule.hpp"

namespace lockstep::script {

/// All that `write_restart` keeps of the present step. A checkpoint can add sections of its own.
io::Sections restart_sections(Session& session);

/// Puts that in place in a workspace without a box. If it throws Error, nothing has changed. A script for
/// LAMMPS counts on `neigh_modify exclude` being forgotten, so `read_restart` keeps the workspace's own exclusions.
void restore_from(Session& session, const io::Sections& sections, bool with_exclusions);

/// Lists in a saving archive what the sections hold besides the system, each under the name of its section.
void list_progress(const io::Sections& sections, Archive& archive);

/// The files of one `restart` command. They are checksummed and written on another thread.
class RestartSeries {
 public:
  /// One path with a `*`, or two that take turns.
  RestartSeries(Schedule when, std::vector<std::string> paths) : schedule(std::move(when)), paths_(std::move(paths)) {}

  Schedule schedule;
  std::int64_t last_written = -1;

  /// Checks the folders, so that a fault shows before a long run.
  void prepare(Session& session) const;

  /// Starts writing the present step, unless it has been written.
  void write(Session& session);

  /// Returns once the last file is on the disk, or throws why it is not.
  void wait();

  void archive(Archive& archive);

 private:
  std::vector<std::string> paths_;
  std::size_t turn_ = 0;
  std::future<void> pending_;
};

}  // namespace lockstep::script
