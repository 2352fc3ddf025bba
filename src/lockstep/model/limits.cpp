#include "lockstep/model/limits.hpp"

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "lockstep/model/usable_memory.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

int sharing_processes = 1;

}  // namespace

void share_room_among(int processes) { sharing_processes = processes; }

void require_room_for_atoms(double count) {
  constexpr double kBytesEach = 2 * sizeof(Atom);  // building, saving or running them takes a copy
  if (!(count <= static_cast<double>(kLargestAtomId))) {
    throw Error(fmt::format("this makes {:.3g} atoms, and the limit is {}; check the sizes", count, kLargestAtomId));
  }
  require_memory(count * kBytesEach / sharing_processes, fmt::format("{:.0f} atoms", count), "use fewer");
}

void require_room_for_bonds(double count) {
  constexpr double kBytesEach = 32;  // with what a run needs for it
  constexpr std::string_view kAdvice = "check the sizes and distances";
  const std::string what = fmt::format("{:.3g} bonds, angles, dihedrals or impropers", count);
  if (!(count <= static_cast<double>(kLargestAtomId)))
    throw Error(fmt::format("there is no room for {}; {}", what, kAdvice));
  require_memory(count * kBytesEach / sharing_processes, what, kAdvice);
}

}  // namespace lockstep
