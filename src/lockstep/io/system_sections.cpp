// The layouts below are those of released files and never change. New data goes into new sections.
#include "lockstep/io/system_sections.hpp"

#include <fmt/core.h>

#include <array>

#include "lockstep/io/system_check.hpp"

namespace lockstep::io {
namespace {

using namespace std::string_view_literals;

constexpr std::array kFaceNames{"periodic"sv, "fixed"sv, "shrunk"sv, "bounded"sv};
constexpr std::array kMixingNames{"geometric"sv, "arithmetic"sv, "sixthpower"sv};

constexpr auto kBox = [](auto& bytes, auto& box) {
  bytes(box.dimension, box.lo.component, box.hi.component);
  for (auto& sides : box.faces.component) {
    for (auto& face : sides) bytes.choice(face, kFaceNames);
  }
  bytes(box.least_lo.component, box.least_hi.component, box.margin.component, box.open_reach);
};

constexpr auto kAtom = [](auto& bytes, auto& atom) {
  bytes(atom.id, atom.type, atom.molecule, atom.groups, atom.image.component, atom.position.component,
        atom.velocity.component, atom.force.component, atom.charge);
};

constexpr auto kBond = [](auto& bytes, auto& bond) { bytes(bond.type, bond.first, bond.second); };
constexpr auto kAngle = [](auto& bytes, auto& angle) { bytes(angle.type, angle.first, angle.vertex, angle.last); };

constexpr auto kDihedral = [](auto& bytes, auto& link) {
  bytes(link.type, link.first, link.second, link.third, link.fourth);
};

constexpr auto kKeyAndNumbers = [](auto& bytes, auto& entry) {
  bytes(entry.first);
  bytes.list(entry.second);
};

constexpr auto kPairField = [](auto& bytes, auto& field) {
  bytes(field.style, field.cutoff, field.shift, field.tail);
  bytes.choice(field.mixing, kMixingNames);
  bytes.list(field.settings);
  bytes.list(field.coefficients, [](auto& entry_bytes, auto& entry) {
    entry_bytes(entry.first.first, entry.first.second, entry.second.cutoff);
    entry_bytes.list(entry.second.values);
  });
};

/// What a pair style keeps beside its coefficients.
constexpr auto kPairDetails = [](auto& bytes, auto& field) {
  constexpr auto kCurve = [](auto& curve_bytes, auto& curve) { curve_bytes.list(curve); };
  bytes(field.formula);
  bytes.list(field.tables, [](auto& table_bytes, auto& table) {
    for (auto* const column : {&table.distance, &table.energy, &table.force}) table_bytes.list(*column);
    table_bytes(table.force_slopes);
  });
  bytes.list(field.elements, [=](auto& element_bytes, auto& element) {
    element_bytes(element.density_step, element.distance_step, element.cutoff);
    element_bytes.list(element.embedding);
    element_bytes.list(element.densities, kCurve);
    element_bytes.list(element.products, kCurve);
  });
};

constexpr auto kBondField = [](auto& bytes, auto& field) {
  bytes(field.style);
  bytes.list(field.coefficients, kKeyAndNumbers);
};

constexpr auto kExclusions = [](auto& bytes, auto& exclusions) {
  bytes.list(exclusions.types);
  bytes.list(exclusions.groups);
  bytes.list(exclusions.within_molecules);
  bytes.list(exclusions.between_molecules);
};

template <class Visitor, class AnySystem>
void visit_link_sections(const Visitor& section, AnySystem& system) {
  auto& forces = system.force_field;
  section.optional("dihedrals", [&](auto& bytes) {
    bytes(system.dihedral_types);
    bytes.list(system.dihedrals, kDihedral);
    bytes.list(system.idle_dihedrals, kDihedral);
  });
  section.optional("impropers", [&](auto& bytes) {
    bytes(system.improper_types);
    bytes.list(system.impropers, kDihedral);
    bytes.list(system.idle_impropers, kDihedral);
  });
  section.optional("dihedral_style", [&](auto& bytes) { kBondField(bytes, forces.dihedral); });
  section.optional("improper_style", [&](auto& bytes) { kBondField(bytes, forces.improper); });
  section.optional("link_settings", [&](auto& bytes) {
    for (const LinkKind kind : kLinkKinds) {
      bytes.list(forces.of(kind).settings);
      bytes.list(forces.of(kind).sub_styles);
    }
  });
  section.optional("special_coulomb",
                   [&](auto& bytes) { bytes(forces.coulomb_weights, forces.special_needs_dihedral); });
}

template <class Visitor, class AnySystem>
void visit_sections(const Visitor& section, AnySystem& system, std::string& unit_name) {
  auto& forces = system.force_field;
  section("units", [&](auto& bytes) { bytes(unit_name); });
  section("box", [&](auto& bytes) { kBox(bytes, system.box); });
  section.optional("box_shape", [&](auto& bytes) {
    bytes(system.box.is_triclinic, system.box.tilt.component, system.box.is_loose);
  });
  section("masses", [&](auto& bytes) { bytes.list(system.masses); });
  section("atoms", [&](auto& bytes) { bytes.list(system.atoms, kAtom); });
  section.optional("spheres", [&](auto& bytes) {
    bytes.list(system.spheres, [](auto& sphere_bytes, auto& sphere) { sphere_bytes(sphere.radius, sphere.mass); });
    if (system.spheres.empty()) return;
    bytes.for_each_of(system.atoms, [](auto& atom_bytes, auto& atom) { atom_bytes(atom.sphere); });
  });
  section("columns", [&](auto& bytes) { bytes.list(system.columns, kKeyAndNumbers); });
  section("bonds", [&](auto& bytes) {
    bytes(system.bond_types);
    bytes.list(system.bonds, kBond);
    bytes.list(system.idle_bonds, kBond);
  });
  section("angles", [&](auto& bytes) {
    bytes(system.angle_types);
    bytes.list(system.angles, kAngle);
    bytes.list(system.idle_angles, kAngle);
  });
  section("pair_style", [&](auto& bytes) { kPairField(bytes, forces.pair); });
  section.optional("pair_details", [&](auto& bytes) {
    bytes(forces.dielectric);
    kPairDetails(bytes, forces.pair);
    bytes.list(forces.pair.parts, [](auto& part_bytes, auto& part) {
      kPairField(part_bytes, part);
      kPairDetails(part_bytes, part);
    });
  });
  section("bond_style", [&](auto& bytes) { kBondField(bytes, forces.bond); });
  section("angle_style", [&](auto& bytes) { kBondField(bytes, forces.angle); });
  section("special_bonds", [&](auto& bytes) { bytes(forces.special_weights, forces.special_needs_angle); });
  section("exclusions", [&](auto& bytes) { kExclusions(bytes, forces.exclusions); });
  visit_link_sections(section, system);
}

}  // namespace

void put_system(const System& system, Sections& sections) {
  std::string unit_name(system.units.name);
  visit_sections(SectionWriter{sections}, system, unit_name);
}

System get_system(const Sections& sections) {
  System system;
  std::string unit_name;
  visit_sections(SectionReader{sections}, system, unit_name);
  const std::span<const Units> known = unit_systems();
  const auto units = std::ranges::find(known, unit_name, &Units::name);
  if (units == known.end()) throw Error(fmt::format("this release has no units `{}`", excerpt(unit_name)));
  system.units = *units;
  if (!sections.contains("special_coulomb")) system.force_field.coulomb_weights = system.force_field.special_weights;
  check_system(system);
  return system;
}

}  // namespace lockstep::io
