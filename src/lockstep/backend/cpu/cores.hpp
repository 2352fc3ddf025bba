#pragma once

namespace lockstep {

/// The cores that this process may run on. Others may have the same ones, or share its container's quota of time.
int available_cores(int sharers_of_cores = 1, int sharers_of_quota = 1);

}  // namespace lockstep
