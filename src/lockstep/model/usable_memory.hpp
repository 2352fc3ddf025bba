#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

/// Throws an Error that names the bound, if the bytes exceed the machine's memory, the limit of the process's control
/// group, `ulimit -v` or `ulimit -d`. What is in use does not count, so the answer is the same on a busy machine.
/// `what` is a plural, such as "1000 atoms".
void require_memory(double bytes, std::string_view what, std::string_view advice);

/// The same for bytes that are spread evenly over the MPI ranks, if the other function has been told of any.
void require_shared_memory(double bytes, std::string_view what, std::string_view advice);
void share_memory_among(int ranks, int ranks_on_machine);

/// The least memory limit of the control groups that `membership` lists, in the form of /proc/self/cgroup, and of
/// their parents. `root` is where they are mounted.
std::optional<double> control_group_memory(const std::string& membership, const std::string& root);

}  // namespace lockstep
