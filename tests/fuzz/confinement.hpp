#pragma once

#include <filesystem>

namespace lockstep::fuzz {

/// From now on the kernel lets this process change files only below the folder, and start no program.
/// Throws if the kernel has no Landlock.
void confine_to(const std::filesystem::path& folder);

/// While it lives, `new` fails once for a large block or after many small ones. That ends a script's endless loop, and
/// tries the paths that a full memory takes.
class AllocationBudget {
 public:
  AllocationBudget();
  AllocationBudget(const AllocationBudget&) = delete;
  AllocationBudget& operator=(const AllocationBudget&) = delete;
  ~AllocationBudget();
};

}  // namespace lockstep::fuzz
