#include "lockstep/script/fixes/integrators.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/script/session.hpp"

namespace lockstep::script {

void warn_of_integrators(Session& session) {
  const Simulation& simulation = session.workspace.simulation;
  std::vector<const Fix*> earlier;
  for (const Fix& fix : simulation.fixes()) {
    if (!fix.integrates()) continue;
    for (const Fix* other : earlier) {
      const auto is_in_both = [&](GroupMask groups) {
        return (groups & fix.group) != 0 && (groups & other->group) != 0;
      };
      if (std::ranges::none_of(simulation.definition().atoms.each(&Atom::groups), is_in_both)) continue;
      session.log.warn(fmt::format("fixes `{}` and `{}` both integrate some atoms, which so move twice in each step",
                                   other->id, fix.id));
    }
    earlier.push_back(&fix);
  }
  if (earlier.empty())
    session.log.warn("no fix integrates the motion, so the atoms stay where they are; add `fix ID all nve`");
}

}  // namespace lockstep::script
