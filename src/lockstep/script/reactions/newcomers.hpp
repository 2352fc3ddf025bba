#pragma once

namespace lockstep::script {

struct Session;

/// A further base for a compute that relates each atom to its first state. That of a deposited atom is the one in which
/// it appears.
class KeepsOrigins {
 public:
  virtual ~KeepsOrigins() = default;

  /// Of the atoms that have none.
  virtual void take_origins(Session& session) = 0;
};

}  // namespace lockstep::script
