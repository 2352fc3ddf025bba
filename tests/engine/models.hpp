#pragma once

// Small systems for the engine's tests. They are built without libm or <random>'s distributions, so they have the
// same bits on every machine.

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "lockstep/engine/simulation.hpp"

namespace lockstep::testing {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
  }
  int below(int count) { return static_cast<int>(engine_() % count); }
  bool one_in(int count) { return below(count) == 0; }

 private:
  std::mt19937_64 engine_;
};

struct Model {
  System system;
  std::vector<Fix> fixes;
  double timestep = 0.005;

  Simulation start(const Options& options, double skin = 0.3) const;
};

/// Atoms near the points of a simple lattice, in an order in which each is next to the one before.
System jittered_lattice(const Vec3<int>& cells, double spacing, double jitter, double speed, Random& random);

/// A Lennard-Jones liquid at constant energy.
Model melt(int side = 7);

/// Bead-spring chains with Langevin noise.
Model chains(int side = 7);

/// Springs of no length among Lennard-Jones beads, with drift removal and rescaling.
Model network(int side = 6);

/// Any mix of dimension, box shape, types, bonds, exclusions, groups, fixes, overlaps and units.
Model random_model(std::uint64_t seed);

/// Everything that a user can see of a simulation's state.
struct Snapshot {
  explicit Snapshot(Simulation& simulation);
  bool operator==(const Snapshot&) const = default;

  std::uint64_t state = 0;
  std::uint64_t forces = 0;
  Observables observables;
  std::vector<std::vector<double>> outputs;
  bool warned = false;

  /// One number for all of it.
  std::uint64_t digest() const;
};

std::ostream& operator<<(std::ostream& out, const Snapshot& snapshot);

}  // namespace lockstep::testing
