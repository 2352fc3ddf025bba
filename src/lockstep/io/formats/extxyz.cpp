#include "lockstep/io/formats/extxyz.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "lockstep/io/data_file.hpp"
#include "lockstep/io/formats/elements.hpp"
#include "lockstep/model/box_shape.hpp"

namespace lockstep::io {
namespace {

std::string spelled_vector(const Vec3<double>& vector) {
  return fmt::format("{} {} {}", vector[0], vector[1], vector[2]);
}

struct XyzProperty {
  std::string description;
  std::function<std::string(const Atom&)> text;
};

std::vector<XyzProperty> properties_of(const Configuration& configuration) {
  const System& system = configuration.system;
  const std::vector<std::string>& names = configuration.type_names;
  const bool are_elements = !names.empty() && std::ranges::all_of(names, [](const std::string& name) {
    return atomic_weight(name).has_value();
  });
  const auto name = [&](const Atom& atom) { return as_one_word(names[atom.type - 1]); };
  std::vector<XyzProperty> all{
      {"species:S:1", [=](const Atom& atom) { return are_elements ? name(atom) : kNoSpecies; }},
      {"pos:R:3", [](const Atom& atom) { return spelled_vector(atom.position); }},
      {"vel:R:3", [](const Atom& atom) { return spelled_vector(atom.velocity); }},
      {"id:I:1", [](const Atom& atom) { return std::to_string(atom.id); }},
      {"type:I:1", [](const Atom& atom) { return std::to_string(atom.type); }},
      {"image:I:3",
       [](const Atom& atom) { return fmt::format("{} {} {}", atom.image[0], atom.image[1], atom.image[2]); }},
  };
  if (!names.empty() && !are_elements) all.push_back({"type_name:S:1", name});
  if (std::ranges::all_of(system.atoms, [&](const Atom& atom) { return system.mass_of(atom) > 0; })) {
    all.push_back({"masses:R:1", [&](const Atom& atom) { return fmt::format("{}", system.mass_of(atom)); }});
  }
  if (has_molecules(configuration.atom_style)) {
    all.push_back({"molecule:I:1", [](const Atom& atom) { return std::to_string(atom.molecule); }});
  }
  if (has_charges(configuration.atom_style)) {
    all.push_back({"initial_charges:R:1", [](const Atom& atom) { return fmt::format("{}", atom.charge); }});
  }
  if (!system.spheres.empty()) {
    all.push_back(
        {"radius:R:1", [&](const Atom& atom) { return fmt::format("{}", system.spheres[atom.sphere].radius); }});
  }
  return all;
}

}  // namespace

std::string extxyz_comment(const FrameHeading& heading, const std::string& properties) {
  const Box& box = heading.box;
  const auto flag = [&](int axis) { return box.is_periodic(axis) && axis < box.dimension ? 'T' : 'F'; };
  std::string line = fmt::format("Timestep={} ", heading.step);
  if (heading.timestep > 0) line += fmt::format("Time={} ", heading.time);
  line +=
      fmt::format(R"(pbc="{} {} {}" Lattice="{} {} {}" )", flag(0), flag(1), flag(2), spelled_vector(edge_of(box, 0)),
                  spelled_vector(edge_of(box, 1)), spelled_vector(edge_of(box, 2)));
  if (box.lo != Vec3<double>{}) line += fmt::format(R"(Origin="{}" )", spelled_vector(box.lo));
  if (box.dimension == 2) line += "Dimension=2 ";
  if (heading.potential_energy) line += fmt::format("Potential_energy={} ", *heading.potential_energy);
  if (heading.temperature) line += fmt::format("Temperature={} ", *heading.temperature);
  return line + fmt::format("Units={} Properties={}", heading.units, properties);
}

void write_extxyz(OutputFile& file, const Configuration& configuration) {
  const System& system = configuration.system;
  const std::vector<XyzProperty> properties = properties_of(configuration);
  std::string descriptions;
  for (const XyzProperty& property : properties)
    descriptions += (descriptions.empty() ? "" : ":") + property.description;
  const FrameHeading heading{.step = configuration.step, .box = system.box, .units = system.units.name};
  file.write(fmt::format("{}\n{}\n", system.atoms.size(), extxyz_comment(heading, descriptions)));
  std::string row;
  for (const Atom& atom : system.atoms) {
    row.clear();
    for (const XyzProperty& property : properties) row += property.text(atom) + ' ';
    row.back() = '\n';
    file.write(row);
  }
}

}  // namespace lockstep::io
