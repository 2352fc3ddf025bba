#include "lockstep/script/files/outputs.hpp"

#include <algorithm>

#include "lockstep/script/session.hpp"

namespace lockstep::script {

void Dump::write_frame(Session& session) {
  const Workspace& workspace = session.workspace;
  const System& system = workspace.simulation.system();
  writer.write(layout, system, workspace.groups.members(system.atoms, group), workspace.simulation.step(),
               workspace.time());
  last_written = workspace.simulation.step();
}

void Outputs::prepare(Session& session) {
  const Workspace& workspace = session.workspace;
  for (auto& [id, dump] : dumps) {
    dump.writer.prepare(dump.layout);
    if (dump.last_written) continue;
    dump.writer.reserve(dump.layout, workspace.groups.members(workspace.definition().atoms, dump.group).size());
  }
}

void Outputs::begin(Session& session) {
  act(session);
  end(session);
}

std::int64_t Outputs::next_step(Session& /*session*/, std::int64_t step) {
  std::int64_t next = kNever;
  for (const auto& [id, dump] : dumps) next = std::min(next, next_multiple(std::max(step, dump.delay - 1), dump.every));
  return next;
}

void Outputs::act(Session& session) {
  const std::int64_t step = session.workspace.simulation.step();
  for (auto& [id, dump] : dumps) {
    const bool is_due = step % dump.every == 0 || (dump.first && !dump.last_written);
    if (is_due && step >= dump.delay && dump.last_written != step) dump.write_frame(session);
  }
}

void Outputs::end(Session& /*session*/) {
  for (auto& [id, dump] : dumps) dump.writer.wait();
}

void Outputs::step_was_reset(Session& /*session*/) {
  for (auto& [id, dump] : dumps) {
    if (dump.last_written) dump.last_written = -1;
  }
}

void Outputs::close() {
  for (auto& [id, dump] : dumps) dump.writer.close();
}

}  // namespace lockstep::script
