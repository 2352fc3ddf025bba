#include "lockstep/network/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <limits>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::network {
namespace {

/// The largest step that fits the ten digits of a file name.
constexpr std::int64_t kLastStep = 9'999'999'999;

int to_int(std::string_view word, std::string_view what, int least, int most = std::numeric_limits<int>::max()) {
  return static_cast<int>(io::to_integer(word, what, least, most));
}

double to_positive(std::string_view word, std::string_view what) {
  const double value = io::to_real(word, what);
  if (value <= 0) throw Error(fmt::format("{} must be more than 0, not `{}`", what, word));
  return value;
}

double to_non_negative(std::string_view word, std::string_view what) {
  const double value = io::to_real(word, what);
  if (value < 0) throw Error(fmt::format("{} must be 0 or more, not `{}`", what, word));
  return value;
}

Precision to_precision(std::string_view word) {
  if (word == "mixed") return Precision::mixed;
  if (word == "double") return Precision::float64;
  throw Error(fmt::format("--precision must be mixed or double, not `{}`", io::excerpt(word)));
}

bool& table_named(std::string_view name, ShownTables& shown) {
  if (name == "positions") return shown.positions;
  if (name == "velocities") return shown.velocities;
  if (name == "forces") return shown.forces;
  if (name == "springs") return shown.springs;
  if (name == "neighbours" || name == "neighbors") return shown.neighbours;
  throw Error(fmt::format("--show has no table `{}`; it takes positions,velocities,forces,springs,neighbours",
                          io::excerpt(name)));
}

void choose_tables(std::string_view names, ShownTables& shown) {
  for (std::size_t start = 0; start <= names.size();) {
    const std::size_t stop = std::min(names.find(',', start), names.size());
    table_named(io::trimmed(names.substr(start, stop - start)), shown) = true;
    start = stop + 1;
  }
}

/// Reads the option at words[at], as `--name value` or `--name=value`, and returns the place of its last word.
std::size_t read_option(std::span<const std::string_view> words, std::size_t at, Settings& settings) {
  const std::size_t equals = words[at].find('=');
  const std::string_view name = words[at].substr(0, equals);
  const auto value = [&] {
    if (equals != std::string_view::npos) return words[at].substr(equals + 1);
    if (++at == words.size()) throw Error(fmt::format("{} needs a value", name));
    return words[at];
  };
  if (name == "--cutoff") {
    settings.cutoff = to_positive(value(), name);
  } else if (name == "--threads") {
    settings.threads = to_int(value(), name, 0);
  } else if (name == "--precision") {
    settings.precision = to_precision(value());
  } else if (name == "--show") {
    choose_tables(value(), settings.shown);
  } else {
    throw Error(
        fmt::format("unknown option `{}`; there are --cutoff, --threads, --precision and --show. Put `--` "
                    "before a file name that starts with two dashes",
                    io::excerpt(name)));
  }
  return at;
}

std::string argument_names() {
  std::string names;
  for (const Argument& argument : arguments_of({})) names += fmt::format(" {}", argument.name);
  return names;
}

void read_arguments(std::span<const std::string_view> words, Settings& settings) {
  if (const std::size_t needed = arguments_of({}).size(); words.size() != needed) {
    throw Error(fmt::format("there are {} arguments where {} are needed:\n    lockstep network{}", words.size(), needed,
                            argument_names()));
  }
  settings.input = words[0];
  settings.basename = words[1];
  settings.dimension = to_int(words[2], "dim", 2, 3);
  settings.beads = to_int(words[3], "N", 1);
  settings.ties_per_bead = to_int(words[4], "num_nn", 0);
  settings.temperature = to_non_negative(words[5], "T");
  settings.stiffness = to_non_negative(words[6], "k");
  settings.box_side = to_positive(words[7], "box");
  settings.timestep = to_positive(words[8], "dt");
  settings.first_step = io::to_integer(words[9], "Noffset", 0, kLastStep);
  settings.last_step = io::to_integer(words[10], "Nsim", 0, kLastStep);
  settings.output_every = io::to_integer(words[11], "Nout", 1, std::numeric_limits<std::int64_t>::max());
  settings.adjust_every = io::to_integer(words[12], "Nadjust", 0, std::numeric_limits<std::int64_t>::max());
  settings.gpu = to_int(words[13], "gpuDevNo", kCpu);
}

void check_together(const Settings& settings) {
  if (settings.last_step < settings.first_step) {
    throw Error(fmt::format("Nsim ({}) is less than Noffset ({}); Nsim is the last step, not the number of steps",
                            settings.last_step, settings.first_step));
  }
  if (settings.beads == 1 && settings.adjust_every > 0 && settings.temperature > 0) {
    throw Error("a single bead is at rest once its drift is removed, so it cannot be rescaled to T; set Nadjust to 0");
  }
}

std::string describe(const std::vector<Argument>& arguments, std::string_view prefix) {
  std::string text;
  for (const Argument& argument : arguments) {
    text += fmt::format("  {:<13}{}\n", fmt::format("{}{}", prefix, argument.name), argument.meaning);
  }
  return text;
}

}  // namespace

std::vector<Argument> arguments_of(const Settings& settings) {
  // The shortest digits that read back as the same number.
  const auto text = [](auto value) { return fmt::format("{}", value); };
  return {
      {"input", "the table of beads at step Noffset: x y z vx vy vz, then optionally num_nn indices", settings.input},
      {"basename", "results go to <basename><step>.dat and <basename>_continue.sh", settings.basename},
      {"dim", "2 or 3 dimensions", text(settings.dimension)},
      {"N", "the number of beads", text(settings.beads)},
      {"num_nn", "the number of neighbour indices of a bead; 2 dim for a lattice", text(settings.ties_per_bead)},
      {"T", "the temperature: an adjustment makes the sum of v^2 equal to dim N T", text(settings.temperature)},
      {"k", "the spring constant: a spring of length d has energy k d^2 / 2", text(settings.stiffness)},
      {"box", "the side of the periodic square or cube", text(settings.box_side)},
      {"dt", "the time step", text(settings.timestep)},
      {"Noffset", "the step to start from", text(settings.first_step)},
      {"Nsim", "the step to stop at", text(settings.last_step)},
      {"Nout", "write the beads at multiples of this step, and at the end", text(settings.output_every)},
      {"Nadjust", "remove the drift and rescale at multiples of this step; 0 for never", text(settings.adjust_every)},
      {"gpuDevNo", "the number of the GPU, from 0, or -1 for the CPU", text(settings.gpu)},
  };
}

std::vector<Argument> kept_options_of(const Settings& settings) {
  return {
      {"cutoff", "where Lennard-Jones is cut, without a shift; 2.5 by default", fmt::format("{}", settings.cutoff)},
      {"threads", "the most CPU threads to use; 0, the default, for every core", fmt::format("{}", settings.threads)},
      {"precision", "mixed, the default, or double", settings.precision == Precision::mixed ? "mixed" : "double"},
  };
}

std::string usage() {
  return fmt::format(
      "Usage: lockstep network [options]{}\n\n"
      "Lennard-Jones beads of mass 1 in a periodic box, tied by springs of zero rest length.\n\n"
      "Arguments:\n{}\nOptions, each with a value:\n{}{}",
      argument_names(), describe(arguments_of({}), ""), describe(kept_options_of({}), "--"),
      describe({{"show", "tables to print: any of positions,velocities,forces,springs,neighbours", ""}}, "--"));
}

Settings parse_settings(std::span<const std::string_view> words) {
  Settings settings;
  std::vector<std::string_view> arguments;
  bool options_ended = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (options_ended || !words[at].starts_with("--")) {
      arguments.push_back(words[at]);
    } else if (words[at] == "--") {
      options_ended = true;
    } else {
      at = read_option(words, at, settings);
    }
  }
  read_arguments(arguments, settings);
  check_together(settings);
  return settings;
}

}  // namespace lockstep::network
