#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "lockstep/backend/pairs/pair_probe.hpp"
#include "lockstep/io/compression.hpp"
#include "lockstep/io/potentials/table_file.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/script/commands/output_arguments.hpp"
#include "lockstep/script/pairs/commands.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

struct PairSampling {
  int first_type = 1;
  int second_type = 1;
  int rows = 2;
  bool is_in_squares = false;
  double inner = 0;
  double outer = 0;
  std::string path;
  std::string keyword;
  double charge_product = 1;
};

/// What a new file begins with, or nothing for one that is added to.
std::string table_heading(const std::string& path, std::string_view units) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored))
    return fmt::format("# UNITS: {} Created by pair_write\n", units);
  io::LineReader lines(path);
  const std::string stated = io::units_stated_in(lines.next().value_or(""));
  if (stated.empty() || stated == units) return {};
  throw Error(fmt::format("{} holds tables in units {}, but those in use are {}", path, io::excerpt(stated), units));
}

void write_pair_table(Session& session, const PairSampling& how) {
  Workspace& workspace = session.workspace;
  workspace.require_box();
  workspace.require_atom_type(std::max(how.first_type, how.second_type));
  const System& system = workspace.definition();
  if (system.force_field.pair.style.empty()) throw Error("there is no pair style to write; put `pair_style` first");
  System bare;
  bare.units = system.units;
  bare.masses = system.masses;
  bare.force_field = system.force_field;
  bare.force_field.exclusions = {};
  const PairProbe probe(bare);

  const std::string path = session.files.for_writing(how.path);
  std::string text = table_heading(path, system.units.name);
  text += fmt::format("# Pair potential {} for atom types {} {}: i,r,energy,force\n\n{}\nN {} {} {:.15g} {:.15g}\n\n",
                      system.force_field.pair.style, how.first_type, how.second_type, how.keyword, how.rows,
                      how.is_in_squares ? "RSQ" : "R", how.inner, how.outer);
  for (int row = 0; row < how.rows; ++row) {
    const auto between = [&](double low, double high) { return low + (high - low) * row / (how.rows - 1); };
    const double even = between(how.inner, how.outer);
    const double square = how.is_in_squares ? between(how.inner * how.inner, how.outer * how.outer) : even * even;
    const double distance = how.is_in_squares ? std::sqrt(square) : even;
    const Interaction<double> pair = probe.between(how.first_type, how.second_type, square, how.charge_product);
    if (!std::isfinite(pair.energy) || !std::isfinite(pair.force_over_distance))
      throw Error(fmt::format("the potential is not finite at the distance {}; begin further out", distance));
    text += fmt::format("{} {:.15g} {:.15g} {:.15g}\n", row + 1, distance, pair.energy,
                        pair.force_over_distance * distance);
  }
  io::OutputFile file =
      io::Compression::for_name(path).applied_to(session.files.open(how.path, io::OutputFile::Mode::append));
  file.write(text);
  file.close();
}

}  // namespace

Action parse_pair_write(Arguments& arguments) {
  PairSampling how;
  how.first_type = arguments.count("the first atom type");
  how.second_type = arguments.count("the second atom type");
  how.rows = static_cast<int>(arguments.integer("the number of rows", 2, 10'000'000));
  how.is_in_squares = arguments.one_of("spacing", {"r", "rsq"}) == "rsq";
  how.inner = arguments.positive("the inner distance");
  how.outer = arguments.positive("the outer distance");
  how.path = parse_output_path(arguments);
  how.keyword = arguments.word("the keyword");
  if (!arguments.empty()) {
    how.charge_product = arguments.real("the first charge");
    how.charge_product *= arguments.real("the second charge");
  }
  return [=](Session& session) {
    if (how.inner >= how.outer) throw Error("the inner distance must be less than the outer");
    write_pair_table(session, how);
  };
}

}  // namespace lockstep::script
