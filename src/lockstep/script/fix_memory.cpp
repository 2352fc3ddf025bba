#include "lockstep/script/fix_memory.hpp"

#include <utility>

#include "lockstep/script/session.hpp"

namespace lockstep::script {

void remember_fixes(const Workspace& workspace, Memory& memory) {
  for (const auto& fix : workspace.fixes) {
    if (const auto* const remembering = dynamic_cast<const Remembering*>(fix.get()))
      memory.fixes[fix->id()] = {fix->identity().style, remembering->memory()};
  }
}

std::vector<double> recalled_memory(Session& session, const Identity& identity) {
  Memory memory = session.workspace.simulation.memory();
  const auto found = memory.fixes.find(identity.id);
  if (found == memory.fixes.end() || found->second.style != identity.style) return {};
  return std::move(found->second.values);
}

}  // namespace lockstep::script
