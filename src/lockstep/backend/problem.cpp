#include "lockstep/backend/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "lockstep/backend/topology.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/quanta.hpp"

namespace lockstep {
namespace {

constexpr int kMostAtomTypes = 1024;
constexpr std::size_t kMostAtoms = 1'000'000'000;
constexpr double kMostImages = 1e6;

/// A vector register can then read a whole row of a small table.
constexpr int kLeastStride = 16;

double power_of_two_below(double x) { return std::ldexp(1.0, std::ilogb(x)); }

/// A style and the coefficients of each column of its table.
struct Columns {
  int style = 0;
  std::vector<PairCoefficients> coefficients;
};

int find_index(std::span<const StyleInfo> styles, std::string_view kind, const std::string& name) {
  const StyleInfo* style = find_style(styles, name.empty() ? Zero::kName : name);
  if (style == nullptr) throw Error(fmt::format("there is no {} style '{}'", kind, name));
  return static_cast<int>(style - styles.data());
}

void check_values(const StyleInfo& style, const PairCoefficients& column, std::string_view owner) {
  if (column.values.size() != style.coefficients.size()) {
    throw Error(fmt::format("{} needs {} coefficients for {}", style.name, style.coefficients.size(), owner));
  }
  if (!math::all_finite(column.values) || !math::is_finite(column.cutoff) || column.cutoff < 0) {
    throw Error(fmt::format("the {} coefficients of {} are not finite, or the cutoff is negative", style.name, owner));
  }
}

Columns pair_columns(const System& system) {
  const PairField& field = system.force_field.pair;
  const int types = system.atom_types();
  Columns columns{find_index(pair_styles(), "pair", field.style), {}};
  columns.coefficients.resize(static_cast<std::size_t>(types) * types);
  for (int i = 0; i < types && !field.style.empty(); ++i) {
    for (int j = i; j < types; ++j) {
      const PairCoefficients column = field.between(i + 1, j + 1);
      check_values(pair_styles()[columns.style], column, fmt::format("atom types {} {}", i + 1, j + 1));
      columns.coefficients[i * types + j] = columns.coefficients[j * types + i] = column;
    }
  }
  return columns;
}

Columns bond_columns(const System& system) {
  const BondField& field = system.force_field.bond;
  Columns columns{find_index(bond_styles(), "bond", field.style), {}};
  columns.coefficients.resize(system.bond_types);
  for (int type = 1; type <= system.bond_types && !field.style.empty(); ++type) {
    const auto set = field.coefficients.find(type);
    if (set == field.coefficients.end())
      throw Error(fmt::format("the coefficients of bond type {} are not set: give them with bond_coeff", type));
    columns.coefficients[type - 1].values = set->second;
    check_values(bond_styles()[columns.style], columns.coefficients[type - 1], fmt::format("bond type {}", type));
  }
  return columns;
}

struct MagnitudeRange {
  Magnitudes largest;
  double least_force = std::numeric_limits<double>::infinity();  ///< that is not zero
};

template <class Styles>
MagnitudeRange find_magnitudes(const Columns& columns) {
  MagnitudeRange range;
  Styles::visit_on_host(columns.style, [&](auto tag) {
    for (const PairCoefficients& column : columns.coefficients) {
      const Magnitudes own = decltype(tag)::Type::magnitudes(column.values);
      const double length = column.cutoff > 0 ? std::min(own.length, column.cutoff) : own.length;
      range.largest = {std::max(range.largest.length, length), std::max(range.largest.force, own.force)};
      if (own.force > 0) range.least_force = std::min(range.least_force, own.force);
    }
  });
  return range;
}

KernelUnits choose_units(const Magnitudes& pair, const Magnitudes& bond, const Box& box, Precision precision) {
  double length = pair.length > 0 ? pair.length : bond.length;
  if (length == 0) length = std::max({box.length(0), box.length(1), box.dimension == 3 ? box.length(2) : 0}) / 64;
  // Bonds stay near their rest length, so they pull far less than their stiffness suggests.
  double force = pair.force > 0 ? std::max(pair.force, bond.force / 1024) : bond.force / 32;
  if (force == 0) force = 1;
  const int bits = precision == Precision::mixed ? kForceQuantumBits<float> : kForceQuantumBits<double>;
  return {power_of_two_below(length), std::ldexp(power_of_two_below(force), -bits)};
}

/// The quantum follows the strongest interactions, or most atoms would take the wide path.
std::string warn_of_weak_forces(double least_force, const KernelUnits& units, Precision precision) {
  constexpr double kFewestQuanta = 512;
  if (least_force >= kFewestQuanta * units.force) return {};
  return fmt::format(
      "forces are rounded to multiples of {:.3g}, which is coarse for the weakest interaction, whose "
      "forces are about {:.3g}{}",
      units.force, least_force, precision == Precision::mixed ? ". If it matters, use --precision double" : "");
}

void check_range(const FieldValues& table, std::string_view kind, Precision precision) {
  const double largest =
      precision == Precision::mixed ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (std::ranges::all_of(table.fields, [&](double field) { return std::abs(field) <= largest; })) return;
  throw Error(
      fmt::format("the {} coefficients give numbers too large to compute with: check their values and order", kind));
}

/// `make(tag, coefficients, cutoff)` returns the fields of a column, all in kernel units.
template <class Styles, class Make>
FieldValues tabulate(const Columns& columns, const KernelUnits& units, Make make) {
  const auto count = static_cast<int>(columns.coefficients.size());
  FieldValues table{columns.style, count, std::max(count, kLeastStride), {}};
  Styles::visit_on_host(columns.style, [&](auto tag) {
    using Style = typename decltype(tag)::Type;
    for (int column = 0; column < count; ++column) {
      std::vector<double> values = columns.coefficients[column].values;
      auto value = values.begin();
      for (const Coefficient& kind : Style::kCoefficients) {
        const int exponent =
            kind.energy_power * std::ilogb(units.energy()) + kind.length_power * std::ilogb(units.length);
        *value = std::ldexp(*value, -exponent);
        ++value;
      }
      const std::vector<double> fields = make(tag, values, columns.coefficients[column].cutoff / units.length);
      table.fields.resize(fields.size() * table.stride);
      for (std::size_t field = 0; field < fields.size(); ++field)
        table.fields[field * table.stride + column] = fields[field];
    }
  });
  return table;
}

template <class Potential>
std::vector<double> fields_of(const Potential& potential, int count) {
  const auto* first = reinterpret_cast<const double*>(&potential);
  return {first, first + count};
}

void check_box(const Box& box) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!(box.length(axis) > 0) || !math::is_finite(box.length(axis))) {
      throw Error(fmt::format("the box has no finite, positive length in {}", "xyz"[axis]));
    }
  }
}

std::vector<TypeMass> list_masses(const System& system) {
  if (system.atom_types() > kMostAtomTypes)
    throw Error(fmt::format("there are more than {} atom types", kMostAtomTypes));
  std::vector<TypeMass> masses;
  for (const double mass : system.masses) {
    if (!(mass > 0))
      throw Error(fmt::format("the mass of atom type {} is not set: give it with mass, or in the data file",
                              masses.size() + 1));
    masses.push_back({mass, 1 / mass, std::sqrt(mass)});
  }
  if (masses.empty()) throw Error("there are no atom types");
  return masses;
}

void check_atoms(const System& system) {
  if (system.atoms.size() > kMostAtoms) throw Error(fmt::format("there are more than {} atoms", kMostAtoms));
  AtomId last = 0;
  for (const Atom& atom : system.atoms) {
    if (atom.id <= last)
      throw Error(fmt::format("atom {} is out of order: ids must be positive and ascending", atom.id));
    last = atom.id;
    if (atom.type < 1 || atom.type > system.atom_types()) {
      throw Error(fmt::format("atom {} has the unknown type {}", atom.id, atom.type));
    }
    if (!math::all_finite(atom.velocity.component)) {
      throw Error(fmt::format("the velocity of atom {} is not finite", atom.id));
    }
    const Atom& first = system.atoms.front();
    if (system.box.dimension == 2 && atom.position[2] != first.position[2]) {
      throw Error(
          fmt::format("the atoms of a two-dimensional system must share one z, but atom {} has {} and atom {} has {}",
                      first.id, first.position[2], atom.id, atom.position[2]));
    }
  }
}

Vec3<int> count_images(const Box& box, double cutoff) {
  Vec3<int> images{};
  double total = 1;
  for (int axis = 0; axis < box.dimension; ++axis) {
    if (!box.is_periodic(axis)) continue;
    // The margin covers the rounding of float32 separations.
    const double periods = std::floor(cutoff / box.length(axis) * (1 + 1e-6) + 0.5);
    total *= 2 * periods + 1;
    if (total > kMostImages) throw Error(fmt::format("the cutoff {} reaches over a million images of the box", cutoff));
    images[axis] = static_cast<int>(periods);
  }
  return images;
}

TailIntegrals sum_tails(const System& system, const Columns& pairs) {
  if (system.box.dimension == 2) throw Error("pair_modify tail is for three dimensions only");
  if (system.force_field.pair.shift) throw Error("pair_modify shift and tail cannot both be on");
  std::vector<double> counts(system.masses.size());
  for (const Atom& atom : system.atoms) counts[atom.type - 1] += 1;
  TailIntegrals sum;
  PairStyles::visit_on_host(pairs.style, [&](auto tag) {
    for (std::size_t column = 0; column < pairs.coefficients.size(); ++column) {
      const PairCoefficients& pair = pairs.coefficients[column];
      if (pair.cutoff == 0) continue;
      const TailIntegrals tail = decltype(tag)::Type::tail(pair.values, pair.cutoff);
      const double pair_count = counts[column / counts.size()] * counts[column % counts.size()];
      sum = {sum.energy + pair_count * tail.energy, sum.virial + pair_count * tail.virial};
    }
  });
  return sum;
}

}  // namespace

Problem::Problem(const System& system, Precision precision) : precision(precision), box(system.box) {
  check_box(box);
  masses = list_masses(system);
  check_atoms(system);

  const ForceField& force_field = system.force_field;
  const Columns pair_input = pair_columns(system);
  const Columns bond_input = bond_columns(system);
  const MagnitudeRange pair_range = find_magnitudes<PairStyles>(pair_input);
  const MagnitudeRange bond_range = find_magnitudes<BondStyles>(bond_input);
  units = choose_units(pair_range.largest, bond_range.largest, box, precision);
  warning = warn_of_weak_forces(std::min(pair_range.least_force, bond_range.least_force), units, precision);
  for (const PairCoefficients& column : pair_input.coefficients) cutoff = std::max(cutoff, column.cutoff);
  images = count_images(box, cutoff);

  pairs = tabulate<PairStyles>(pair_input, units, [&](auto tag, Coefficients values, double pair_cutoff) {
    using Style = typename decltype(tag)::Type;
    return fields_of(Truncated<Style>::make(values, pair_cutoff, force_field.pair.shift), 2 + kFieldCount<Style>);
  });
  bonds = tabulate<BondStyles>(bond_input, units, [&](auto tag, Coefficients values, double /*cutoff*/) {
    using Style = typename decltype(tag)::Type;
    return fields_of(Style::make(values), kFieldCount<Style>);
  });

  check_range(pairs, "pair", precision);
  check_range(bonds, "bond", precision);

  bonded = list_bonds(system, bond_type);
  excluded = list_exclusions(bonded, force_field.special_weights);

  if (force_field.pair.tail) {
    constexpr double kTwoPi = 6.283185307179586;
    const TailIntegrals tail = sum_tails(system, pair_input);
    tail_energy = kTwoPi * tail.energy / box.volume();
    tail_pressure = kTwoPi * tail.virial / (3 * box.volume() * box.volume());
  }
}

}  // namespace lockstep
