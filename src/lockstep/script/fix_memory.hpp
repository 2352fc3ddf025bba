#pragma once

// What the fixes of a script keep in restart files, beside the fixes of the engine.

#include <vector>

#include "lockstep/script/producer.hpp"

namespace lockstep {
struct Memory;
}

namespace lockstep::script {

class Workspace;

/// A second base for such a fix.
class Remembering {
 public:
  virtual ~Remembering() = default;
  virtual std::vector<double> memory() const = 0;
};

void remember_fixes(const Workspace& workspace, Memory& memory);

/// What the restart file holds of a fix with this id and style. It is empty once steps have been taken.
std::vector<double> recalled_memory(Session& session, const Identity& identity);

}  // namespace lockstep::script
