#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "lockstep/io/dump_writer.hpp"
#include "lockstep/script/producer.hpp"

namespace lockstep::script {

struct Dump {
  GroupMask group = kGroupAll;
  std::int64_t every = 1;
  std::int64_t delay = 0;  ///< the first step that may be written
  bool first = false;      ///< write the first frame at the start of a run, whatever its step
  bool is_atom_style = false;
  bool scaled = true;  ///< this and the next choose the columns of the atom style
  bool with_image = false;
  io::DumpLayout layout;
  io::DumpWriter writer;
  std::optional<std::int64_t> last_written;

  /// Starts writing the present step.
  void write_frame(Session& session);
};

/// The files that a run writes as it goes.
class Outputs final : public Participant {
 public:
  std::map<std::string, Dump, std::less<>> dumps;

  void prepare(Session& session) override;
  void begin(Session& session) override;
  std::int64_t next_step(Session& session, std::int64_t step) override;
  void act(Session& session) override;
  void end(Session& session) override;
  void step_was_reset(Session& session) override;

  /// Only this tells whether the last writes succeeded.
  void close();
};

}  // namespace lockstep::script
