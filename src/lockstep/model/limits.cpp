#include "lockstep/model/limits.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

double usable_bytes() {
  const double physical = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 ? std::min(physical, static_cast<double>(limit.rlim_cur)) : physical;
}

}  // namespace

void require_room_for_atoms(double count) {
  if (!(count <= static_cast<double>(kLargestAtomId))) {
    throw Error(fmt::format("this makes {:.3g} atoms, and the limit is {}; check the sizes", count, kLargestAtomId));
  }
  const double needed = count * sizeof(Atom);
  if (needed > usable_bytes()) {
    throw Error(fmt::format("{:.0f} atoms need over {:.1f} GB of memory, and there are {:.1f} GB; use fewer", count,
                            needed / 1e9, usable_bytes() / 1e9));
  }
}

void require_room_for_bonds(double count) {
  constexpr double kBytesEach = 32;  // with what a run needs for it
  if (count <= static_cast<double>(kLargestAtomId) && count * kBytesEach <= usable_bytes()) return;
  throw Error(fmt::format(
      "there is no room for {:.3g} bonds, angles, dihedrals or impropers; check the sizes and distances", count));
}

}  // namespace lockstep
