#pragma once

#include <memory>

#include "lockstep/backend/cuda/cards.hpp"
#include "lockstep/engine/options.hpp"
#include "lockstep/model/atoms.hpp"

namespace lockstep {

class Backend;
struct ListSettings;
struct Problem;

/// The cores that this process may run on.
int available_cores();

/// Throws Error if the options name a card or an instruction set that is not there.
void check_options(const Options& options);

std::unique_ptr<Backend> make_backend(const Options& options, const Problem& problem, const Atoms& atoms,
                                      const ListSettings& lists);

}  // namespace lockstep
