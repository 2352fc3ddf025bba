#pragma once

#include <cstdint>

namespace lockstep {
struct Memory;
}

namespace lockstep::script {

struct Session;

/// Makes the future of a restored session independent of that with any other seed, or with none.
class Reseeding {
 public:
  /// Throws Error if there are no atoms.
  Reseeding(Session& session, std::int64_t seed);

  /// Moves the noise of every thermostat and reaction to a far part of its stream. Dynamics without noise need another
  /// start, so each velocity changes too, by less than any measurement would show.
  void change_system(Session& session, Memory& memory) const;

  /// Those of formulas and of fixes that draw one number after another.
  void change_streams(Session& session) const;

 private:
  std::uint64_t key_;
};

}  // namespace lockstep::script
