#pragma once

#include <memory>

#include "lockstep/backend/domain_backend.hpp"
#include "lockstep/backend/problem.hpp"
#include "lockstep/reduce/instruction_set.hpp"

namespace lockstep {

/// `wanted` is 0 for all the cores. If it `tunes`, there are no more than the cores, or than gain from so many atoms.
int choose_threads(int wanted, int cores, std::size_t atoms, bool tunes);

/// Vectorised loops over half lists. Each thread needs a page of atoms, so there may be fewer than asked for.
std::unique_ptr<Backend> make_cpu_backend(const Problem& problem, const Atoms& atoms, const ListSettings& lists,
                                          reduce::InstructionSet instruction_set, int threads);

std::unique_ptr<DomainBackend> make_cpu_domain(const Problem& problem, const Atoms& atoms, std::uint32_t owned,
                                               reduce::InstructionSet instruction_set, int threads);

}  // namespace lockstep
