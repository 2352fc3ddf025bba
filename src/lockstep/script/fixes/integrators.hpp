#pragma once

namespace lockstep::script {

struct Session;

/// Warns if no fix moves the atoms, or two move the same ones.
void warn_of_integrators(Session& session);

}  // namespace lockstep::script
