#include "lockstep/backend/problem.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "lockstep/backend/frame.hpp"
#include "lockstep/backend/topology.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

constexpr int kMostAtomTypes = 1024;
constexpr std::size_t kMostAtoms = 1'000'000'000;
constexpr double kMostNeighbors = 1e6;

void check_box(const Box& box) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!(box.length(axis) > 0) || !math::is_finite(box.length(axis))) {
      throw Error(fmt::format("the box has no finite, positive length in {}", "xyz"[axis]));
    }
    const bool is_slanted = box.tilt[axis == 2 ? kXz : kXy] != 0 || box.tilt[axis == 0 ? kXz : kYz] != 0;
    if (is_slanted && (box.follows_atoms(axis, 0) || box.follows_atoms(axis, 1)))
      throw Error(fmt::format("a face in {0} cannot follow the atoms while a tilt with {0} is not 0", "xyz"[axis]));
  }
}

std::vector<TypeMass> list_masses(const System& system) {
  if (system.atom_types() > kMostAtomTypes)
    throw Error(fmt::format("there are more than {} atom types", kMostAtomTypes));
  std::vector<TypeMass> masses;
  for (const double mass : system.masses) {
    if (!(mass > 0))
      throw Error(fmt::format("the mass of atom type {} is not set: give it with mass, or in the data file",
                              masses.size() + 1));
    masses.push_back({mass, 1 / mass, std::sqrt(mass)});
  }
  if (masses.empty()) throw Error("there are no atom types");
  return masses;
}

void check_atoms(const System& system) {
  if (system.atoms.size() > kMostAtoms) throw Error(fmt::format("there are more than {} atoms", kMostAtoms));
  AtomId last = 0;
  const Atom first = system.atoms.empty() ? Atom{} : system.atoms.get(0);
  for (const Atom& atom : system.atoms.each()) {
    if (atom.id <= last)
      throw Error(fmt::format("atom {} is out of order: ids must be positive and ascending", atom.id));
    last = atom.id;
    if (atom.type < 1 || atom.type > system.atom_types()) {
      throw Error(fmt::format("atom {} has the unknown type {}", atom.id, atom.type));
    }
    if (!math::all_finite(atom.velocity.component)) {
      throw Error(fmt::format("the velocity of atom {} is not finite", atom.id));
    }
    if (system.box.dimension == 2 && atom.position[2] != first.position[2]) {
      throw Error(
          fmt::format("the atoms of a two-dimensional system must share one z, but atom {} has {} and atom {} has {}",
                      first.id, first.position[2], atom.id, atom.position[2]));
    }
  }
}

}  // namespace

Problem Problem::constants_of(const System& system, Precision precision) {
  Problem problem;
  problem.precision = precision;
  problem.box = system.box;
  problem.compile_constants(system);
  return problem;
}

void Problem::compile_constants(const System& system) {
  check_box(box);
  masses = list_masses(system);
  check_atoms(system);

  const PairTerms terms = acting_pair_terms(system, system.force_field.pair);
  choose_scales(system, terms);
  images = count_images(frame_of(*this), box.shape(), cutoff);
  if (images != Vec3<int>{} &&
      std::pow(2 * cutoff, box.dimension) * system.atoms.size() > kMostNeighbors * box.volume()) {
    throw Error(
        fmt::format("the box is so small that the cutoff {} takes in about a million atoms around each", cutoff));
  }
  const std::string pair_warning = compile_pairs(system, terms, units, precision);
  if (warning.empty()) warning = pair_warning;
  tabulate_all_links(system, units, precision, has_coulomb());

  const Tails tail = tails(system, system.force_field.pair);
  tail_energy = tail.energy;
  tail_pressure = tail.pressure;
}

void Problem::list_by_atom(const System& system, std::size_t listed) {
  scale_charges(system.atoms);
  shunning = list_shunning(system);
  list_links(system, listed, shunning, has_coulomb());
  refuse_weighted_metals(weighted.pull);
}

}  // namespace lockstep
