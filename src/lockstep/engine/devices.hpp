#pragma once

#include <cstddef>
#include <memory>

#include "lockstep/backend/cpu/cores.hpp"
#include "lockstep/backend/cuda/cards.hpp"
#include "lockstep/engine/options.hpp"
#include "lockstep/model/atoms.hpp"

namespace lockstep {

class Backend;
class Depot;
struct ListSettings;
struct Problem;
struct System;

/// Throws Error if the options name a card or an instruction set that is not there.
void check_options(const Options& options);

/// The choice of Device::automatic. A long run has spent as much time on its steps as a GPU needs to start.
bool prefers_gpu(const Options& options, const Problem& problem, std::size_t atoms, bool is_long_run);

/// Null unless such a simulation runs on several ranks.
Depot* depot_for(const Options& options);

std::unique_ptr<Backend> make_backend(const Options& options, const Problem& problem, const System& system,
                                      const ListSettings& lists, bool is_long_run);

}  // namespace lockstep
