#include "lockstep/model/limits.hpp"

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "lockstep/model/usable_memory.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {

void require_room_for_atoms(double count) {
  constexpr double kBytesEach = 2 * sizeof(Atom);  // building, saving or running them takes a copy
  if (!(count <= static_cast<double>(kLargestAtomId))) {
    throw Error(fmt::format("this makes {:.3g} atoms, and the limit is {}; check the sizes", count, kLargestAtomId));
  }
  require_shared_memory(count * kBytesEach, fmt::format("{:.0f} atoms", count), "use fewer");
}

void require_room_for_bonds(double count) {
  constexpr double kBytesEach = 32;  // with what a run needs for it
  constexpr std::string_view kAdvice = "check the sizes and distances";
  const std::string what = fmt::format("{:.3g} bonds, angles, dihedrals or impropers", count);
  if (!(count <= static_cast<double>(kLargestAtomId)))
    throw Error(fmt::format("there is no room for {}; {}", what, kAdvice));
  require_shared_memory(count * kBytesEach, what, kAdvice);
}

}  // namespace lockstep
