#pragma once

#include <cstddef>
#include <functional>

#include "lockstep/engine/simulation.hpp"

namespace lockstep::script {

/// As many as the options allow, from 1 up to `worthwhile`.
std::size_t thread_count(const Simulation& simulation, std::size_t worthwhile);

/// Calls work(part) for all parts at the same time, and rethrows what one of them throws.
void on_threads(std::size_t parts, const std::function<void(std::size_t)>& work);

}  // namespace lockstep::script
