#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/numerics/version.hpp"

namespace lockstep::network {

/// The value of gpuDevNo that names the CPU.
inline constexpr int kCpu = -1;

/// Which tables `--show` asks for.
struct ShownTables {
  bool positions = false;
  bool velocities = false;
  bool forces = false;
  bool springs = false;
  bool neighbours = false;
};

/// The fourteen arguments in their order, then the options.
struct Settings {
  std::string input;
  std::string basename;
  int dimension = 3;
  int beads = 0;
  int ties_per_bead = 0;
  double temperature = 0;
  double stiffness = 0;
  double box_side = 0;
  double timestep = 0;
  std::int64_t first_step = 0;
  std::int64_t last_step = 0;
  std::int64_t output_every = 1;
  std::int64_t adjust_every = 0;
  int gpu = kCpu;

  double cutoff = 2.5;
  int threads = 0;
  Precision precision = Precision::mixed;
  ShownTables shown;
};

/// One argument or option as a user would type it.
struct Argument {
  std::string_view name;
  std::string_view meaning;
  std::string value;
};

/// The fourteen arguments, in their order.
std::vector<Argument> arguments_of(const Settings& settings);

/// The options that a continued run keeps, named without their dashes.
std::vector<Argument> kept_options_of(const Settings& settings);

std::string usage();

/// Only a word that starts with `--` and comes before a bare `--` is an option, so -1 is an argument. Throws Error.
Settings parse_settings(std::span<const std::string_view> words);

}  // namespace lockstep::network
