#pragma once

#include <string>
#include <vector>

#include "lockstep/script/checkpoint/store.hpp"
#include "lockstep/sweep/outside_files.hpp"
#include "lockstep/sweep/plan.hpp"
#include "lockstep/sweep/summary.hpp"

namespace lockstep::sweep {

/// How far a sweep has come.
struct Progress {
  std::vector<Outcome> outcomes;
  OutsideFiles::Owners outside_files;
};

/// The plan of a sweep and the outcomes of its runs. The runs have checkpoints of their own.
class SweepCheckpoint {
 public:
  /// While it lives, no other sweep can use the path.
  explicit SweepCheckpoint(const std::string& path) : store_(path) {}

  /// Reads the latest. The plan keeps only what may change on the way: the device, and when to save and to stop.
  Progress load(Plan& plan, std::vector<std::string>& warnings);

  /// Returns once it is on the disk.
  void save(Plan plan, Progress progress);

 private:
  script::CheckpointStore store_;
  std::int64_t serial_ = 0;
};

}  // namespace lockstep::sweep
