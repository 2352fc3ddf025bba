#include "lmp.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>

#include "lockstep/model/coefficients.hpp"

namespace lockstep::test {
namespace {

namespace fs = std::filesystem;

std::string data_file(const System& system) {
  std::string text = fmt::format("A test system\n\n{} atoms\n{} atom types\n{} bonds\n{} bond types\n",
                                 system.atoms.size(), system.atom_types(), system.bonds.size(), system.bond_types);
  text += fmt::format("{} angles\n{} angle types\n", system.angles.size(), system.angle_types);
  for (int axis = 0; axis < 3; ++axis) {
    text += fmt::format("{0} {1} {2}lo {2}hi\n", system.box.lo[axis], system.box.hi[axis], "xyz"[axis]);
  }
  text += "\nMasses\n\n";
  for (int type = 1; type <= system.atom_types(); ++type) text += fmt::format("{} {}\n", type, system.masses[type - 1]);
  text += "\nAtoms\n\n";
  for (const Atom& atom : system.atoms) {
    text += fmt::format("{} 0 {} {}\n", atom.id, atom.type, fmt::join(atom.position.component, " "));
  }
  text += "\nVelocities\n\n";
  for (const Atom& atom : system.atoms)
    text += fmt::format("{} {}\n", atom.id, fmt::join(atom.velocity.component, " "));
  if (!system.bonds.empty()) text += "\nBonds\n\n";
  int number = 0;
  for (const Bond& bond : system.bonds)
    text += fmt::format("{} {} {} {}\n", ++number, bond.type, bond.first, bond.second);
  if (!system.angles.empty()) text += "\nAngles\n\n";
  for (const Angle& angle : system.angles)
    text += fmt::format("{} {} {} {} {}\n", ++number, angle.type, angle.first, angle.vertex, angle.last);
  return text;
}

std::string force_field_commands(const ForceField& field) {
  constexpr std::array kMixingNames{"geometric", "arithmetic", "sixthpower"};
  std::string text;
  if (!field.pair.style.empty()) {
    const PairField& pair = field.pair;
    text +=
        fmt::format("pair_style {} {} {}\npair_modify shift {} tail {}\n", pair.style, fmt::join(pair.settings, " "),
                    pair.cutoff, pair.shift ? "yes" : "no", pair.tail ? "yes" : "no");
    // lmp refuses a rule for some styles that do not mix.
    if (!pair.coefficients.contains({1, 2}))
      text += fmt::format("pair_modify mix {}\n", kMixingNames.at(static_cast<int>(pair.mixing)));
  }
  for (const auto& [types, set] : field.pair.coefficients) {
    text +=
        fmt::format("pair_coeff {} {}{}\n", types.first, types.second, pair_coefficient_words(field.pair, set, true));
  }
  for (const auto& [kind, listed] : {std::pair{"bond", field.bond}, std::pair{"angle", field.angle}}) {
    if (!listed.style.empty()) text += fmt::format("{}_style {}\n", kind, listed.style);
    for (const auto& [type, values] : listed.coefficients)
      text += fmt::format("{}_coeff {} {}\n", kind, type, fmt::join(values, " "));
  }
  return text;
}

std::string script(const System& system, std::string_view commands, std::string_view columns, int steps) {
  return fmt::format(
      "dimension {}\natom_style angle\nspecial_bonds lj {}\nread_data system.data\ngroup heavy type 2\n{}"
      "comm_modify cutoff 3\nneigh_modify every 1 delay 0 check yes\ntimestep 0.005\n{}\n"
      "thermo_style custom step {}\nthermo_modify norm no format float %.17g\n"
      "dump last all custom {} atoms.dump vx vy vz fx fy fz\ndump_modify last sort id format float %.17g\nrun {}\n",
      system.box.dimension, fmt::join(system.force_field.special_weights, " "),
      force_field_commands(system.force_field), commands, columns, steps == 0 ? 1 : steps, steps);
}

bool lmp_succeeds_in(const fs::path& folder) {
  // Open MPI removes its folder as it ends, which can fail the `lmp` of another test if they share one.
  std::array<std::string, 7> words{
      "env", "OMPI_MCA_orte_tmpdir_base=" + folder.string(), "lmp", "-in", "script", "-screen", "none"};
  std::array<char*, words.size() + 1> arguments{};
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  const int fault = posix_spawnp(&child, "env", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  return fault == 0 && waitpid(child, &status, 0) == child && status == 0;
}

std::string contents(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// The rows of numbers below the last line that holds `heading`.
std::vector<std::vector<double>> rows_below(std::string_view heading, const std::string& text) {
  std::istringstream lines(text.substr(text.rfind(heading)));
  std::string line;
  std::getline(lines, line);
  std::vector<std::vector<double>> rows;
  while (std::getline(lines, line) && !line.starts_with("Loop time")) {
    std::istringstream words(line);
    const std::vector<double> row{std::istream_iterator<double>(words), {}};
    if (!row.empty()) rows.push_back(row);
  }
  return rows;
}

}  // namespace

bool has_lmp() {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (::access((folder + "/lmp").c_str(), X_OK) == 0) return true;
  }
  return false;
}

LmpResult run_lmp(const System& system, std::string_view commands, std::string_view columns, int steps) {
  const fs::path folder = fs::temp_directory_path() / fmt::format("lockstep-lmp-{}", ::getpid());
  fs::create_directories(folder);
  std::ofstream(folder / "system.data") << data_file(system);
  std::ofstream(folder / "script") << script(system, commands, columns, steps);
  const bool succeeded = lmp_succeeds_in(folder);
  const std::string log = contents(folder / "log.lammps");
  const std::string dump = contents(folder / "atoms.dump");
  fs::remove_all(folder);
  if (!succeeded) throw std::runtime_error("lmp failed:\n" + log);

  LmpResult result{.atoms = {}, .thermo = rows_below("Step ", log)};
  for (std::vector<double>& row : result.thermo) row.erase(row.begin());
  for (const std::vector<double>& row : rows_below("ITEM: ATOMS", dump)) {
    result.atoms.push_back({.velocity = {row[0], row[1], row[2]}, .force = {row[3], row[4], row[5]}});
  }
  return result;
}

}  // namespace lockstep::test
