#include "lockstep/network/run.hpp"
#include "lockstep/io/progress_meter.hpp"
#include "lockstep/io/status_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/engine/devices.hpp"
#include "lockstep/engine/simulation.hpp"
#include "lockstep/network/bead_table.hpp"
#include "lockstep/network/output_files.hpp"
#include "lockstep/network/shell_script.hpp"
#include "lockstep/network/show.hpp"
#include "lockstep/network/springs.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::network {
namespace {

void check_card(int gpu) {
  if (gpu == kCpu || gpu < gpu_count()) return;
  const GpuSurvey survey = survey_gpus();
  std::string cards = survey.cards.empty() ? fmt::format(" none ({})", survey.why_none) : "";
  for (const GpuInfo& card : survey.cards) cards += fmt::format("\n    {}: {}", card.index, card.name);
  throw Error(fmt::format("there is no GPU {}; give gpuDevNo -1 to run on the CPU. Cards found:{}", gpu, cards));
}

Options options_of(const Settings& settings) {
  Options options;
  options.device = settings.gpu == kCpu ? Device::cpu : Device::gpu;
  options.gpu = settings.gpu == kCpu ? 0 : settings.gpu;
  options.threads = settings.threads;
  options.precision = settings.precision;
  return options;
}

System system_of(const Settings& settings, Atoms beads, std::vector<Bond> springs) {
  System system;
  system.box = box_of(settings);
  system.atoms = std::move(beads);
  system.masses = {1.0};
  system.bonds = std::move(springs);
  system.bond_types = 1;
  ForceField& field = system.force_field;
  field.pair.style = "lj/cut";
  field.pair.cutoff = settings.cutoff;
  field.pair.coefficients[{1, 1}] = {.values = {1.0, 1.0}, .cutoff = settings.cutoff};
  field.bond.style = "harmonic";
  field.bond.coefficients[1] = {settings.stiffness / 2, 0.0};
  field.special_weights = {1, 1, 1};
  return system;
}

void add_fixes(const Settings& settings, Simulation& simulation) {
  simulation.add_fix({.id = "move", .style = Nve{}});
  if (settings.adjust_every == 0) return;
  simulation.add_fix({.id = "drift", .style = RemoveMomentum{.every = settings.adjust_every}});
  simulation.add_fix({.id = "Nadjust",
                      .style = RescaleTemperature{.every = settings.adjust_every,
                                                  .start_temperature = settings.temperature,
                                                  .stop_temperature = settings.temperature,
                                                  .removed_degrees_of_freedom = 0}});
}

/// The engine's faults name atoms by id, and ids start from 1.
void explaining_ids(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find("atom ") == std::string_view::npos) throw;
    throw Error(fmt::format("{}\n    (atom 1 is the first row of the table, bead 0)", error.what()));
  }
}

void log_step(Simulation& simulation, const Settings& settings, io::OutputFile& log) {
  const Observables& now = simulation.observe();
  for (const std::string& warning : simulation.take_warnings()) fmt::print(stderr, "WARNING: {}\n", warning);
  log.write(fmt::format("{:>10} {:>23.16e} {:>23.16e} {:>23.16e}\n", simulation.step(), now.kinetic_energy,
                        now.bond_energy, now.pair_energy));
  show_tables(simulation.system(), simulation.step(), settings, log);
  log.flush();
}

/// The table comes first, so that the script never names one that is not there.
void save(const Simulation& simulation, const Ties& ties, Settings settings) {
  settings.first_step = simulation.step();
  settings.input = table_path(settings, simulation.step());
  write_bead_table(settings.input, simulation.system().atoms, ties);
  write_run_script(continue_script_path(settings), settings);
}

/// Tables hold no image counts, so a continued run has others than the unbroken one.
std::uint64_t hash_without_images(const Atoms& beads) {
  System system;
  system.atoms = beads;
  for (Atom& bead : system.atoms) bead.image = {};
  return state_hash(system);
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void take_steps(Simulation& simulation, const Ties& ties, const Settings& settings, io::OutputFile& log) {
  const auto start = std::chrono::steady_clock::now();
  io::StatusLine status;
  status.turn_on_for_terminal();
  io::ProgressMeter meter;
  while (simulation.step() < settings.last_step) {
    const std::int64_t done = simulation.step() - settings.first_step;
    const double seconds = seconds_since(start);
    if (status.is_on() && meter.is_due(seconds))
      status.show(meter.line(simulation.step(), done, settings.last_step - settings.first_step, seconds));
    const std::int64_t to_output = next_output_step(settings, simulation.step()) - simulation.step();
    const std::int64_t steps = status.is_on() ? std::min(to_output, io::steps_in_a_moment(done, seconds)) : to_output;
    try {
      explaining_ids([&] { simulation.advance(steps, /*then_observe=*/steps == to_output); });
    } catch (...) {
      status.erase();
      throw;
    }
    if (steps < to_output) continue;
    status.erase();
    log_step(simulation, settings, log);
    save(simulation, ties, settings);
  }
  log.write(fmt::format("Loop time of {:g} on {} procs for {} steps with {} atoms\n", seconds_since(start),
                        simulation.statistics().threads, settings.last_step - settings.first_step, settings.beads));
}

}  // namespace

void run(const Settings& settings, io::OutputFile& log) {
  check_card(settings.gpu);
  check_output_paths(settings);
  BeadTable table = read_bead_table(settings);
  Springs springs = springs_of(table, settings);
  log.write(fmt::format("{} beads in {} dimensions; {} springs, {}\n", settings.beads, settings.dimension,
                        springs.bonds.size(), springs.origin));

  Simulation simulation(options_of(settings));
  simulation.edit() = system_of(settings, std::move(table.beads), std::move(springs.bonds));
  add_fixes(settings, simulation);
  simulation.set_timestep(settings.timestep);
  simulation.reset_step(settings.first_step);
  explaining_ids([&] { simulation.begin_run(settings.first_step, settings.last_step); });
  // Written now as well, this finds a folder that cannot be written before any time is spent.
  write_run_script(continue_script_path(settings), settings);

  log.write(fmt::format("Running on {}, numerics version {}\n", simulation.statistics().backend, kNumericsVersion));
  log.write(fmt::format("{:>10} {:>23} {:>23} {:>23}\n", "Step", "Kinetic", "Spring", "Lennard-Jones"));
  log_step(simulation, settings, log);
  if (settings.first_step < settings.last_step) {
    take_steps(simulation, table.ties, settings, log);
  } else {
    if (!is_input(settings, table_path(settings, settings.last_step))) save(simulation, table.ties, settings);
    log.write("No steps to take: raise Nsim above Noffset to go on.\n");
  }
  log.write(fmt::format("State hash: {:016x}\n", hash_without_images(simulation.system().atoms)));
}

}  // namespace lockstep::network
