#include "models.hpp"

#include <bit>
#include <cmath>
#include <iomanip>
#include <ostream>

namespace lockstep::testing {
namespace {

void set_lj(System& system, double cutoff) {
  system.force_field.pair.style = "lj/cut";
  system.force_field.pair.coefficients[{1, 1}] = {{1, 1}, cutoff};
}

void link_chains(System& system, int beads) {
  for (std::size_t at = 1; at < system.atoms.size(); ++at) {
    const auto type = static_cast<std::int32_t>(1 + at % system.bond_types);
    if (at % beads != 0) system.bonds.push_back({type, system.atoms[at - 1].id, system.atoms[at].id});
  }
}

void add_random_types(System& system, Random& random) {
  const int types = random.one_in(2) ? 1 : 2 + random.below(5);
  const double cutoff = random.between(1.1, 3);
  PairField& pair = system.force_field.pair;
  pair.style = "lj/cut";
  pair.mixing = static_cast<Mixing>(random.below(3));
  pair.shift = random.one_in(2);
  system.masses.clear();
  for (int type = 1; type <= types; ++type) {
    system.masses.push_back(random.between(0.7, 3));
    pair.coefficients[{type, type}] = {{random.between(0.3, 1.9), random.between(0.8, 1.02)},
                                       cutoff * random.between(0.8, 1)};
  }
  for (Atom& atom : system.atoms) atom.type = 1 + random.below(types);
  if (random.one_in(12)) pair = {};
}

void add_random_bonds(System& system, Random& random) {
  system.bond_types = 1 + random.below(3);
  link_chains(system, 2 + random.below(20));
  BondField& bond = system.force_field.bond;
  bond.style = random.one_in(2) ? "fene" : "harmonic";
  for (int type = 1; type <= system.bond_types; ++type) {
    bond.coefficients[type] = bond.style == "fene" ? std::vector{30.0, random.between(1.3, 1.7), 1.0, 1.0}
                                                   : std::vector{random.between(0.1, 5), random.one_in(3) ? 0.0 : 1.1};
  }
  for (double& weight : system.force_field.special_weights) weight = random.below(2);
  if (bond.style == "fene") return;
  // One atom with many partners, at any distance.
  const auto count = static_cast<int>(system.atoms.size());
  for (int spoke = count > 1 ? random.below(40) : 0; spoke > 0; --spoke) {
    system.bonds.push_back({1, system.atoms[0].id, system.atoms[1 + random.below(count - 1)].id});
  }
}

std::vector<Fix> random_fixes(Random& random) {
  const auto group = [&] { return random.one_in(2) ? kGroupAll : GroupMask{2} << random.below(2); };
  std::vector<Fix> fixes{{"move", random.one_in(4) ? group() : kGroupAll, Nve{}}};
  if (random.one_in(2)) fixes.push_back({"bath", group(), Langevin{1, random.one_in(2) ? 1.0 : 0.2, 0.5, 77}});
  if (random.one_in(3)) fixes.push_back({"push", group(), AverageForce{{0.5, std::nullopt, 0.0}}});
  if (random.one_in(3))
    fixes.push_back({"drift", group(), RemoveMomentum{1 + random.below(7), {true, random.one_in(2), true}}});
  if (random.one_in(3))
    fixes.push_back({"heat", kGroupAll, RescaleTemperature{1 + random.below(7), 1, 2, 0.01, 0.7, {}}});
  return fixes;
}

/// Lengths and energies of the size that SI units give, which float32 cannot square.
void shrink_units(Model& model) {
  constexpr double kLength = 3.4e-10;
  constexpr double kEnergy = 1.6e-21;
  System& system = model.system;
  for (int axis = 0; axis < 3; ++axis) {
    system.box.lo[axis] *= kLength;
    system.box.hi[axis] *= kLength;
    for (Atom& atom : system.atoms) {
      atom.position[axis] *= kLength;
      atom.velocity[axis] *= std::sqrt(kEnergy);
    }
  }
  for (auto& [types, pair] : system.force_field.pair.coefficients) {
    pair = {{pair.values[0] * kEnergy, pair.values[1] * kLength}, pair.cutoff * kLength};
  }
  model.timestep *= kLength / std::sqrt(kEnergy);
  model.fixes.resize(1);
}

void absorb(std::uint64_t& hash, double value) {
  hash = std::rotl(hash ^ std::bit_cast<std::uint64_t>(value), 23) * 0x9e3779b97f4a7c15U;
}

}  // namespace

Simulation Model::start(const Options& options, double skin) const {
  Simulation simulation(options);
  simulation.edit() = system;
  simulation.set_timestep(timestep);
  simulation.set_skin(skin);
  for (const Fix& fix : fixes) simulation.add_fix(fix);
  return simulation;
}

System jittered_lattice(const Vec3<int>& cells, double spacing, double jitter, double speed, Random& random) {
  System system;
  system.masses = {1};
  system.box.hi = {cells[0] * spacing, cells[1] * spacing, cells[2] * spacing};
  for (int site = 0; site < cells[0] * cells[1] * cells[2]; ++site) {
    const int row = site / cells[0];
    const int layer = row / cells[1];
    const Vec3<int> at{row % 2 == 0 ? site % cells[0] : cells[0] - 1 - site % cells[0],
                       layer % 2 == 0 ? row % cells[1] : cells[1] - 1 - row % cells[1], layer};
    Atom& atom = system.atoms.whole().emplace_back(Atom{.id = site + 1});
    for (int axis = 0; axis < 3; ++axis) {
      atom.position[axis] = at[axis] * spacing + random.between(-jitter, jitter);
      atom.velocity[axis] = random.between(-speed, speed);
    }
  }
  return system;
}

Model melt(int side) {
  Random random(1);
  Model model{jittered_lattice({side, side, side - 1}, 1.06, 0.03, 2, random), {{"move", kGroupAll, Nve{}}}};
  set_lj(model.system, 2.5);
  return model;
}

Model chains(int side) {
  Random random(2);
  Model model{jittered_lattice({side, side, side - 1}, 1.05, 0.03, 1.7, random),
              {{"move", kGroupAll, Nve{}}, {"bath", kGroupAll, Langevin{1, 1, 10, 4242}}},
              0.01};
  set_lj(model.system, 1.12);
  model.system.force_field.pair.shift = true;
  model.system.force_field.bond = {"fene", {{1, {30, 1.5, 1, 1}}}};
  model.system.force_field.special_weights = {0, 1, 1};
  model.system.bond_types = 1;
  link_chains(model.system, 21);
  return model;
}

Model network(int side) {
  Random random(3);
  Model model{jittered_lattice({side, side, side}, 2, 0, 1.2, random),
              {{"move", kGroupAll, Nve{}},
               {"drift", kGroupAll, RemoveMomentum{100}},
               {"heat", kGroupAll, RescaleTemperature{100, 0.5, 0.5, 0, 1, 0}}},
              0.004};
  System& system = model.system;
  set_lj(system, 2.5);
  system.force_field.bond = {"harmonic", {{1, {0.05, 0}}}};
  system.force_field.special_weights = {1, 1, 1};
  system.bond_types = 1;
  const auto id_at = [&](int x, int y, int z) { return 1 + x % side + side * (y % side + side * (z % side)); };
  for (Atom& atom : system.atoms) {
    const int x = (atom.id - 1) % side;
    const int y = (atom.id - 1) / side % side;
    const int z = (atom.id - 1) / side / side;
    atom.position = {2.0 * x + 1, 2.0 * y + 1, 2.0 * z + 1};
    for (const AtomId next : {id_at(x + 1, y, z), id_at(x, y + 1, z), id_at(x, y, z + 1)})
      system.bonds.push_back({1, atom.id, next});
  }
  return model;
}

Model random_model(std::uint64_t seed) {
  Random random(seed);
  const bool is_flat = random.one_in(4);
  Vec3<int> cells{1 + random.below(is_flat ? 24 : 9), 1 + random.below(is_flat ? 24 : 9),
                  is_flat ? 1 : 1 + random.below(9)};
  if (random.one_in(4)) cells = {6, 6, 6};
  if (random.one_in(3)) std::swap(cells[random.below(is_flat ? 2 : 3)] *= 2, cells[0]);
  if (is_flat) cells[2] = 1;
  Model model{jittered_lattice(cells, random.between(1.02, 1.25), 0.05, 2.5, random), random_fixes(random), 0.004};
  System& system = model.system;
  system.box.dimension = is_flat ? 2 : 3;

  for (Atom& atom : system.atoms) {
    atom.id = 3 * atom.id + random.below(3);
    atom.groups |= random.below(4) << 1;
    if (is_flat) atom.position[2] = 0;
  }
  // Empty space around the atoms, up to the size where the grid is folded and coordinates are a window.
  for (int axis = 0; axis < system.box.dimension; ++axis) {
    if (random.one_in(3)) system.box.hi[axis] += random.one_in(2) ? random.between(0, 10) : random.between(0, 5000);
    const double shift = random.one_in(2) ? 0 : random.between(-300, 300);
    system.box.lo[axis] += shift;
    system.box.hi[axis] += shift;
    for (Atom& atom : system.atoms) atom.position[axis] += shift;
  }
  add_random_types(system, random);
  const bool has_bonds = random.one_in(2);
  if (has_bonds) add_random_bonds(system, random);

  if (random.one_in(4) && system.atoms.size() > 3) {
    // Forces from beyond the fast sums to beyond float32, and a step short enough to survive them.
    const double gap = std::ldexp(0.7, -random.below(14));
    system.atoms[3].position = system.atoms[0].position;
    system.atoms[3].position[0] += gap;
    model.timestep *= gap * gap * gap * gap * gap * gap * gap * 0.5;
    model.fixes.resize(1);
  } else if (!has_bonds && random.one_in(4)) {
    shrink_units(model);
  }
  return model;
}

Snapshot::Snapshot(Simulation& simulation)
    : state(state_hash(simulation.system())),
      observables(simulation.observe()),
      warned(!simulation.take_warnings().empty()) {
  for (const Atom& atom : simulation.system().atoms) {
    for (const double force : atom.force.component) absorb(forces, force);
  }
  for (const Fix& fix : simulation.fixes()) outputs.push_back(simulation.fix_output(fix.id));
}

std::uint64_t Snapshot::digest() const {
  std::uint64_t hash = state ^ std::rotl(forces, 1);
  for (const double value : {observables.pair_energy, observables.bond_energy, observables.kinetic_energy})
    absorb(hash, value);
  for (const double value : observables.pressure_tensor) absorb(hash, value);
  for (const auto& output : outputs) {
    for (const double value : output) absorb(hash, value);
  }
  return hash;
}

std::ostream& operator<<(std::ostream& out, const Snapshot& snapshot) {
  return out << std::hex << "state " << snapshot.state << ", forces " << snapshot.forces << ", digest "
             << snapshot.digest() << std::dec << std::setprecision(17) << ", pair " << snapshot.observables.pair_energy
             << ", bond " << snapshot.observables.bond_energy << ", pressure " << snapshot.observables.pressure
             << ", warned " << snapshot.warned;
}

}  // namespace lockstep::testing
