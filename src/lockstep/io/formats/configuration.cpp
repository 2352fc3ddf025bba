#include "lockstep/io/formats/configuration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <utility>

#include "lockstep/io/data_file.hpp"
#include "lockstep/io/dump_layout.hpp"
#include "lockstep/io/formats/extxyz.hpp"
#include "lockstep/io/formats/hoomd_schema.hpp"
#include "lockstep/io/formats/readers.hpp"
#include "lockstep/io/paths.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

/// Empty if the configuration has none of it.
std::string description(const Configuration& configuration, Content content) {
  const System& system = configuration.system;
  const auto any_atom = [&](auto test) { return std::ranges::any_of(system.atoms, test); };
  const auto only_if = [](bool has, const std::string& text) { return has ? text : ""; };
  const std::size_t others = system.angles.size() + system.dihedrals.size() + system.impropers.size();
  switch (content) {
    case Content::ids:
      return only_if(!system.atoms.empty() && system.atoms.back().id != std::ssize(system.atoms),
                     "the gaps in the ids");
    case Content::types:
      return only_if(system.atom_types() > 1, fmt::format("the {} atom types", system.atom_types()));
    case Content::type_names:
      return only_if(!configuration.type_names.empty(), "the names of the atom types");
    case Content::masses:
      return only_if(any_atom([&](const Atom& atom) { return system.mass_of(atom) != 0 && system.mass_of(atom) != 1; }),
                     "the masses");
    case Content::charges:
      return only_if(any_atom([](const Atom& atom) { return atom.charge != 0; }), "the charges");
    case Content::molecules:
      return only_if(any_atom([](const Atom& atom) { return atom.molecule != 0; }), "the molecule numbers");
    case Content::sizes:
      return only_if(!system.spheres.empty(), "the diameters");
    case Content::images:
      return only_if(any_atom([](const Atom& atom) { return atom.image != Vec3<std::int32_t>{}; }), "the image flags");
    case Content::bonds:
      return only_if(!system.bonds.empty(), fmt::format("the {} bonds", system.bonds.size()));
    case Content::bond_types:
      return only_if(system.bond_types > 1, fmt::format("the {} bond types", system.bond_types));
    case Content::other_links:
      return only_if(others > 0, fmt::format("the {} angles, dihedrals and impropers", others));
    case Content::link_type_names:
      return only_if(configuration.link_type_names != decltype(configuration.link_type_names){},
                     "the names of the types of bonds, angles, dihedrals and impropers");
    case Content::boundaries:
      return only_if(boundary_flags(system.box) != "pp pp pp", "the boundaries " + boundary_flags(system.box));
    case Content::dimension:
      return only_if(system.box.dimension == 2, "the dimension, 2");
  }
  return "";
}

std::vector<std::string> write_as_data(OutputFile file, const Configuration& configuration) {
  write_data(std::move(file),
             {.atom_style = configuration.atom_style,
              .step = configuration.step,
              .coefficients = false,
              .type_names = configuration.type_names},
             configuration.system);
  using enum Content;
  std::vector<std::string> lost = losses(configuration, "a data file", {link_type_names, boundaries, dimension});
  const System& system = configuration.system;
  if (!system.spheres.empty() || std::ranges::count(system.masses, 0.0) > 0) {
    for (std::string& loss : losses(configuration, "a data file with no Masses", {type_names})) lost.push_back(loss);
  }
  return lost;
}

std::vector<std::string> write_as_gsd(OutputFile file, const Configuration& configuration) {
  std::vector<std::size_t> all(configuration.system.atoms.size());
  std::iota(all.begin(), all.end(), 0);
  GsdWriter().write_frame(file,
                          hoomd_chunks(configuration.system, all,
                                       {configuration.step, configuration.type_names, configuration.link_type_names}));
  file.close();
  std::vector<std::string> lost = losses(configuration, "a GSD file", {Content::boundaries});
  lost.emplace_back("a GSD file holds 32-bit numbers, with about 7 digits");
  return lost;
}

}  // namespace

std::vector<std::string> losses(const Configuration& configuration, std::string_view target,
                                std::initializer_list<Content> lacking) {
  std::vector<std::string> sentences;
  for (const Content content : lacking) {
    const std::string what = description(configuration, content);
    if (!what.empty()) sentences.push_back(fmt::format("{} cannot hold {}", target, what));
  }
  return sentences;
}

ConfigurationFormat format_of_file(const std::string& path) {
  LineReader lines(path);
  if (!std::filesystem::is_regular_file(path))
    throw Error(fmt::format("`{}` must be a file, not a pipe or device", path));
  if (std::filesystem::file_size(path) >= kGsdMagic.size() && read_bytes(path, 0, kGsdMagic.size()) == kGsdMagic) {
    return ConfigurationFormat::gsd;
  }
  if (std::filesystem::file_size(path) >= 8 && read_bytes(path, 4, 4) == "CORD")
    throw Error(fmt::format("`{}` is a DCD file, which has no types and is not read; use GSD or a dump", path));
  constexpr std::size_t kLinesOfHeader = 1000;
  std::vector<std::string_view> words;
  bool begins_with_count = false;
  while (lines.line_number() < kLinesOfHeader) {
    const std::optional<std::string_view> line = lines.next();
    if (!line) break;
    split_words(*line, words);
    if (words.empty()) continue;
    if (words[0] == "ITEM:") return ConfigurationFormat::dump;
    if (words.size() == 2 && words[1] == "atoms" && !(begins_with_count && lines.line_number() == 2)) {
      return ConfigurationFormat::data;
    }
    if (lines.line_number() == 1) begins_with_count = words.size() == 1 && parse_integer(words[0]);
  }
  if (lines.line_number() == 0) throw Error(fmt::format("`{}` is empty", path));
  return begins_with_count ? ConfigurationFormat::extxyz : ConfigurationFormat::table;
}

Configuration read_configuration(const std::string& path, const ConfigurationReading& how) {
  switch (how.format ? *how.format : format_of_file(path)) {
    case ConfigurationFormat::data:
      return read_data_configuration(path, how);
    case ConfigurationFormat::gsd:
      return read_gsd_configuration(path, how);
    case ConfigurationFormat::extxyz:
      return read_extxyz_configuration(path, how);
    case ConfigurationFormat::dump:
      return read_dump_configuration(path, how);
    case ConfigurationFormat::table:
      break;
  }
  throw Error(
      fmt::format("`{}` is not a data, GSD, XYZ or dump file; `lockstep convert` reads a table of beads", path));
}

std::vector<std::string> write_configuration(OutputFile file, ConfigurationFormat format,
                                             const Configuration& configuration) {
  if (format == ConfigurationFormat::data) return write_as_data(std::move(file), configuration);
  if (format == ConfigurationFormat::gsd) return write_as_gsd(std::move(file), configuration);
  if (format != ConfigurationFormat::extxyz) throw Error("a configuration is written as data, gsd or extxyz");
  write_extxyz(file, configuration);
  file.close();
  return losses(configuration, "an XYZ file", {Content::bonds, Content::other_links});
}

}  // namespace lockstep::io
