#pragma once

// What the subcommands that start from a checkpoint have in common.

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/script/checkpoint/store.hpp"
#include "lockstep/script/interpreter.hpp"

namespace lockstep::cli {

using SharedCheckpoint = std::shared_ptr<const script::Checkpoint>;

void say(std::string_view text);

/// `warns` says whether to tell the user that the previous one had to be taken.
std::shared_ptr<script::Checkpoint> read_latest(const std::string& path, bool warns);

/// Goes to where the run's relative paths start. The paths that are given then lead to the same files as before.
void enter_directory_of(const script::Checkpoint& checkpoint, std::initializer_list<std::string*> paths);

/// The folder must be new or empty, so that nothing is overwritten.
io::FilePlaces fresh_places(const std::string& folder);

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// Runs a branch that writes no checkpoints, and gives the state at which it ends.
SharedCheckpoint run_branch(script::Settings settings, io::FilePlaces places, script::Branching branching);

script::Settings silenced(script::Settings settings);

/// The checkpoints of a run that are still there, oldest first.
std::vector<script::KeptCheckpoint> series_of(const std::string& latest_path);

}  // namespace lockstep::cli
