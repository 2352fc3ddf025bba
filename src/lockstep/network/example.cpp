#include "lockstep/network/example.hpp"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <functional>
#include <random>
#include <string>

#include "lockstep/engine/devices.hpp"
#include "lockstep/network/bead_table.hpp"
#include "lockstep/network/settings.hpp"
#include "lockstep/network/shell_script.hpp"

namespace lockstep::network {
namespace {

constexpr int kSide = 16;

Settings example_settings() {
  Settings settings;
  settings.input = "example_start.dat";
  settings.basename = "example";
  settings.dimension = 3;
  settings.beads = kSide * kSide * kSide;
  settings.ties_per_bead = 6;
  settings.temperature = 0.5;
  settings.stiffness = 0.1;
  settings.box_side = 32;
  settings.timestep = 0.004;
  settings.last_step = 10000;
  settings.output_every = 1000;
  settings.adjust_every = 100;
  settings.gpu = gpu_count() > 0 ? 0 : kCpu;
  return settings;
}

/// Close to Gaussian. The standard fixes the generator's bits, but not those of its distributions or of log and cos.
double bell_shaped(std::mt19937& generator) {
  double sum = -6;
  for (int term = 0; term < 12; ++term) sum += static_cast<double>(generator()) * 0x1p-32;
  return sum;
}

void set_temperature(Atoms& beads, double temperature) {
  const auto count = static_cast<double>(beads.size());
  double sum_of_squares = 0;
  for (int axis = 0; axis < 3; ++axis) {
    double momentum = 0;
    for (const Atom& bead : beads) momentum += bead.velocity[axis];
    for (Atom& bead : beads) {
      bead.velocity[axis] -= momentum / count;
      sum_of_squares += bead.velocity[axis] * bead.velocity[axis];
    }
  }
  const double factor = std::sqrt(3 * count * temperature / sum_of_squares);
  for (Atom& bead : beads) {
    for (double& component : bead.velocity.component) component *= factor;
  }
}

Atoms warm_lattice(const Settings& settings) {
  std::mt19937 generator;
  const double spacing = settings.box_side / kSide;
  Atoms beads(settings.beads);
  for (int bead = 0; bead < settings.beads; ++bead) {
    const Vec3<int> site{bead / (kSide * kSide), bead / kSide % kSide, bead % kSide};
    for (int axis = 0; axis < 3; ++axis) {
      beads[bead].position[axis] = (site[axis] + 0.5) * spacing;
      beads[bead].velocity[axis] = bell_shaped(generator);
    }
  }
  set_temperature(beads, settings.temperature);
  return beads;
}

void write_if_free(const std::string& path, io::OutputFile& log, const std::function<void()>& write) {
  const bool taken = std::filesystem::exists(std::filesystem::symlink_status(path));
  if (!taken) write();
  log.write(taken ? fmt::format("{} exists and is left as it is.\n", path) : fmt::format("Wrote {}.\n", path));
}

}  // namespace

void write_example(io::OutputFile& log) {
  const Settings settings = example_settings();
  const std::string script = "example.sh";
  write_if_free(settings.input, log, [&] { write_bead_table(settings.input, warm_lattice(settings), {}); });
  write_if_free(script, log, [&] { write_run_script(script, settings); });
  log.write(fmt::format("Run the example with: ./{}\n", script));
}

}  // namespace lockstep::network
