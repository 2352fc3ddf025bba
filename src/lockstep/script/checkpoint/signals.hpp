#pragma once

#include <string_view>

namespace lockstep::script {

/// From now on SIGTERM, SIGINT and SIGUSR1 ask each run of the process that keeps checkpoints to save one and stop.
/// A second SIGINT ends the process at once.
void stop_on_signals();

/// The name of the signal that has asked for that, or nothing.
std::string_view stop_signal();

}  // namespace lockstep::script
