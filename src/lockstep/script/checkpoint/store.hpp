#pragma once

// The files of one run's checkpoints: the latest at its path, the previous one, and those that are kept.

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/io/ledger/ledger.hpp"
#include "lockstep/script/checkpoint/checkpoint.hpp"

namespace lockstep::script {

bool has_checkpoint(const std::string& path);

/// Throws the Error for a new run whose path has_checkpoint().
[[noreturn]] void refuse_taken_path(const std::string& path);

/// The checkpoint at the path, or the previous one if that is missing, torn or altered. `warnings` then says so.
Checkpoint read_latest_checkpoint(const std::string& path, std::vector<std::string>& warnings);

/// Where the latest checkpoint of its run lies. That is another path if it is a previous or a kept one.
std::string latest_path_of(const Checkpoint& checkpoint);

struct KeptCheckpoint {
  std::int64_t serial = 0;
  std::int64_t step = 0;
  std::string path;
};

/// From their names alone, oldest first.
std::vector<KeptCheckpoint> kept_checkpoints(const std::string& latest_path);

/// While it lives, no other run can use the path.
class CheckpointStore {
 public:
  /// Throws Error if another run has the path, or its folder cannot be written.
  explicit CheckpointStore(std::string path);

  const std::string& path() const { return path_; }
  std::string undo_folder() const { return path_ + ".undo"; }

  /// Clears away what came after the checkpoint from which the run goes on.
  void return_to(const Checkpoint& checkpoint) const;

  /// Waits for the last write, and starts this one on another thread.
  void write(const CheckpointHeading& heading, io::Sections sections, io::Ledger::Snapshot files);

  // These two throw the Error of a write that has failed.
  bool is_writing();
  void wait();

 private:
  class Lock;

  void keep(const CheckpointHeading& heading) const;
  std::string fresh_path() const { return path_ + ".new"; }
  void commit(const CheckpointHeading& heading) const;

  std::string path_;
  std::shared_ptr<Lock> lock_;
  std::future<void> pending_;  // last, so that its destructor waits while the lock is held
};

}  // namespace lockstep::script
