#include "lockstep/script/files/outputs.hpp"

#include <algorithm>

#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

void Outputs::prepare(Session& session) {
  for (auto& [id, dump] : dumps) dump.prepare(session);
  for (const auto& [names, series] : restarts) series.prepare(session);
}

void Outputs::begin(Session& session) {
  for (auto& [id, dump] : dumps) {
    if (dump.schedule.begin(session) || (dump.first && !dump.last_written)) dump.write_frame(session);
  }
  for (auto& [names, series] : restarts) series.schedule.begin(session);
  end(session);
}

std::int64_t Outputs::next_step(Session& /*session*/, std::int64_t /*step*/) {
  std::int64_t next = kNever;
  for (const auto& [id, dump] : dumps) next = std::min(next, dump.schedule.next_from(dump.delay));
  for (const auto& [names, series] : restarts) next = std::min(next, series.schedule.next_from(0));
  return next;
}

void Outputs::act(Session& session) {
  for (auto& [id, dump] : dumps) {
    if (dump.schedule.reach(session)) dump.write_frame(session);
  }
  for (auto& [names, series] : restarts) {
    if (series.schedule.reach(session)) series.write(session);
  }
}

void Outputs::write_all(Session& session) {
  for (auto& [id, dump] : dumps) dump.write_frame(session);
  for (auto& [names, series] : restarts) series.write(session);
}

void Outputs::end(Session& /*session*/) {
  for (auto& [id, dump] : dumps) dump.writer.wait();
  for (auto& [names, series] : restarts) series.wait();
}

void Outputs::step_was_reset(Session& /*session*/) {
  for (auto& [id, dump] : dumps) {
    if (dump.last_written) dump.last_written = -1;
  }
  for (auto& [names, series] : restarts) series.last_written = -1;
}

void Outputs::archive(Archive& archive) {
  archive.record("dumps", [&](Archive& all) {
    for (auto& [id, dump] : dumps) all(id, dump);
  });
  for (auto& [names, series] : restarts) archive(names == 1 ? "restart_series" : "restart_pair", series);
}

void Outputs::close() {
  for (auto& [id, dump] : dumps) dump.close();
  for (auto& [names, series] : restarts) series.wait();
}

}  // namespace lockstep::script
