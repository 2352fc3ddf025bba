#include "lockstep/script/quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lockstep/io/text.hpp"
#include "lockstep/model/box_shape.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/matrix3.hpp"
#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/reduce/accumulator.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

const Observables& observed(Session& s) {
  s.ensure_forces();
  return s.workspace.simulation.observe();
}

const Box& box(const Session& s) {
  s.workspace.require_box();
  return s.workspace.definition().box;
}

template <double Observables::*Member>
double observable(Session& s) {
  return observed(s).*Member;
}

Compute& thermometer(const Session& s) { return s.workspace.compute(s.workspace.thermo.temperature); }
Compute& barometer(const Session& s) { return s.workspace.compute(s.workspace.thermo.pressure); }

double temperature(Session& s) { return thermometer(s).scalar(s); }

double kinetic_energy(Session& s) {
  const std::vector<double> tensor = thermometer(s).vector(s);
  return 0.5 * (tensor[0] + tensor[1] + tensor[2]);
}

double pressure(Session& s) { return barometer(s).scalar(s); }

template <int Element>
double pressure_element(Session& s) {
  return barometer(s).vector(s)[Element];
}

template <int Axis>
double length(Session& s) {
  return box(s).length(Axis);
}

template <Vec3<double> Box::*Corner, int Axis>
double face(Session& s) {
  return (box(s).*Corner)[Axis];
}

template <int Axis>
double spacing(Session& s) {
  return s.workspace.lattice.spacing()[Axis];
}

template <std::int64_t RunProgress::*Origin>
double steps_since(const Workspace& workspace, std::int64_t step) {
  return static_cast<double>(step - workspace.progress.*Origin);
}

double atom_count(Session& s) { return static_cast<double>(s.workspace.definition().atoms.size()); }

template <LinkKind Kind>
double link_count(Session& s) {
  return static_cast<double>(count_links(s.workspace.definition(), Kind));
}

template <int Which>
double tilt(Session& s) {
  return box(s).tilt[Which];
}

template <int Axis>
double edge_length(Session& s) {
  const Vec3<double> edge = edge_of(box(s), Axis);
  return box(s).is_tilted() ? std::sqrt(dot(edge, edge)) : edge[Axis];
}

template <int First, int Second>
double edge_angle(Session& s) {
  const double cosine =
      dot(edge_of(box(s), First), edge_of(box(s), Second)) / (edge_length<First>(s) * edge_length<Second>(s));
  return cosine == 0 ? 90 : math::acos(cosine) * 180 / std::numbers::pi;
}

Reads fixed(const Workspace& /*workspace*/) { return Reads::nothing; }
Reads with_atoms(const Workspace& workspace) { return may_lose_atoms(workspace) ? Reads::state : Reads::nothing; }

/// Faces that follow the atoms count along these axes.
template <int... Axes>
Reads with_box(const Workspace& workspace) {
  [[maybe_unused]] const Box& box = workspace.definition().box;
  const bool follows_atoms = ((box.follows_atoms(Axes, 0) || box.follows_atoms(Axes, 1)) || ...);
  return follows_atoms || moves_box(workspace) ? Reads::state : Reads::nothing;
}

/// For terms that no supported style has.
double zero(Session& /*s*/) { return 0; }

double potential_energy(Session& s) { return observed(s).potential_energy(); }
double van_der_waals_energy(Session& s) { return observed(s).pair_energy - observed(s).coulomb_energy; }
double total_energy(Session& s) { return potential_energy(s) + kinetic_energy(s); }
double molecular_energy(Session& s) { return observed(s).molecular_energy(); }
double conserved_energy(Session& s) { return total_energy(s) + observed(s).thermostat_energy; }

double enthalpy(Session& s) {
  return total_energy(s) + pressure(s) * box(s).volume() / s.workspace.definition().units.pressure_per_density;
}

double density(Session& s) {
  if (!s.workspace.progress.is_active || s.workspace.progress.total_mass == 0 || may_lose_atoms(s.workspace)) {
    const System& system = s.workspace.definition();
    reduce::Accumulator mass{};
    for (const Atom& atom : system.atoms.each()) mass.add(system.mass_of(atom));
    s.workspace.progress.total_mass = mass.round();
  }
  return s.workspace.progress.total_mass * s.workspace.definition().units.density_per_mass / box(s).volume();
}

Tour<const Vec3<double>> each_force(Session& s) {
  s.ensure_forces();
  return s.workspace.simulation.system().atoms.each(&Atom::force);
}

double largest_force(Session& s) {
  double largest = 0;
  for (const Vec3<double>& force : each_force(s)) {
    for (const double component : force.component) largest = std::max(largest, std::abs(component));
  }
  return largest;
}

double force_norm(Session& s) {
  reduce::Accumulator squares{};
  for (const Vec3<double>& force : each_force(s)) {
    for (const double component : force.component) squares.add(component * component);
  }
  return squares.round_sqrt();
}

/// The first twelve of the state hash's sixteen hexadecimal digits: few enough to be exact wherever numbers go.
double short_hash(Session& s) {
  s.workspace.require_box();
  return static_cast<double>(state_hash(s.workspace.simulation.system()) >> 16);
}

double seconds_left(Session& s) {
  const double done = steps_since<&RunProgress::first>(s.workspace, s.workspace.simulation.step());
  return done <= 0 ? 0
                   : s.workspace.progress.seconds / done *
                         static_cast<double>(s.workspace.progress.last - s.workspace.simulation.step());
}

using enum Quantity::Kind;

constexpr Quantity kQuantities[] = {
    {"step", "Step", integer, nullptr, nullptr,
     [](const Workspace&, std::int64_t step) { return static_cast<double>(step); }},
    {"elapsed", "Elapsed", integer, nullptr, nullptr, steps_since<&RunProgress::first>},
    {"elaplong", "Elaplong", integer, nullptr, nullptr, steps_since<&RunProgress::start>},
    {"dt", "Dt", intensive, [](Session& s) { return s.workspace.simulation.timestep(); }, fixed},
    {"time", "Time", intensive, nullptr, nullptr,
     [](const Workspace& w, std::int64_t step) { return w.time_at(step); }},
    {"cpu", "CPU", intensive, [](Session& s) { return s.workspace.progress.seconds; }},
    {"tpcpu", "T/CPU", intensive,
     [](Session& s) { return s.workspace.progress.mark.steps_per_second * s.workspace.simulation.timestep(); }},
    {"spcpu", "S/CPU", intensive, [](Session& s) { return s.workspace.progress.mark.steps_per_second; }},
    {"cpuremain", "CPULeft", intensive, seconds_left},
    {"part", "Part", integer, zero, fixed},
    {"timeremain", "TimeoutLeft", intensive, [](Session& s) { return s.timer.seconds_left(); }},
    {"atoms", "Atoms", integer, atom_count, with_atoms},
    {"temp", "Temp", intensive, temperature},
    {"press", "Press", intensive, pressure},
    {"pe", "PotEng", extensive, potential_energy},
    {"ke", "KinEng", extensive, kinetic_energy},
    {"etotal", "TotEng", extensive, total_energy},
    {"enthalpy", "Enthalpy", extensive, enthalpy},
    {"evdwl", "E_vdwl", extensive, van_der_waals_energy},
    {"ecoul", "E_coul", extensive, observable<&Observables::coulomb_energy>},
    {"epair", "E_pair", extensive, observable<&Observables::pair_energy>},
    {"ebond", "E_bond", extensive, observable<&Observables::bond_energy>},
    {"eangle", "E_angle", extensive, observable<&Observables::angle_energy>},
    {"edihed", "E_dihed", extensive, observable<&Observables::dihedral_energy>},
    {"eimp", "E_impro", extensive, observable<&Observables::improper_energy>},
    {"emol", "E_mol", extensive, molecular_energy},
    {"elong", "E_long", extensive, zero, fixed},
    {"etail", "E_tail", extensive, observable<&Observables::tail_energy>},
    {"ecouple", "Ecouple", extensive, observable<&Observables::thermostat_energy>},
    {"econserve", "Econserve", extensive, conserved_energy},
    {"vol", "Volume", intensive, [](Session& s) { return box(s).volume(); }, with_box<0, 1, 2>},
    {"density", "Density", intensive, density},
    {"lx", "Lx", intensive, length<0>, with_box<0>},
    {"ly", "Ly", intensive, length<1>, with_box<1>},
    {"lz", "Lz", intensive, length<2>, with_box<2>},
    {"xlo", "Xlo", intensive, face<&Box::lo, 0>, with_box<0>},
    {"xhi", "Xhi", intensive, face<&Box::hi, 0>, with_box<0>},
    {"ylo", "Ylo", intensive, face<&Box::lo, 1>, with_box<1>},
    {"yhi", "Yhi", intensive, face<&Box::hi, 1>, with_box<1>},
    {"zlo", "Zlo", intensive, face<&Box::lo, 2>, with_box<2>},
    {"zhi", "Zhi", intensive, face<&Box::hi, 2>, with_box<2>},
    {"xy", "Xy", intensive, tilt<0>, with_box<>},
    {"xz", "Xz", intensive, tilt<1>, with_box<>},
    {"yz", "Yz", intensive, tilt<2>, with_box<>},
    {"xlat", "Xlat", intensive, spacing<0>, fixed},
    {"ylat", "Ylat", intensive, spacing<1>, fixed},
    {"zlat", "Zlat", intensive, spacing<2>, fixed},
    {"cella", "Cella", intensive, edge_length<0>, with_box<0>},
    {"cellb", "Cellb", intensive, edge_length<1>, with_box<1>},
    {"cellc", "Cellc", intensive, edge_length<2>, with_box<2>},
    {"cellalpha", "CellAlpha", intensive, edge_angle<1, 2>, with_box<>},
    {"cellbeta", "CellBeta", intensive, edge_angle<0, 2>, with_box<>},
    {"cellgamma", "CellGamma", intensive, edge_angle<0, 1>, with_box<>},
    {"bonds", "Bonds", integer, link_count<LinkKind::bond>},
    {"angles", "Angles", integer, link_count<LinkKind::angle>},
    {"dihedrals", "Diheds", integer, link_count<LinkKind::dihedral>},
    {"impropers", "Impros", integer, link_count<LinkKind::improper>},
    {"pxx", "Pxx", intensive, pressure_element<0>},
    {"pyy", "Pyy", intensive, pressure_element<1>},
    {"pzz", "Pzz", intensive, pressure_element<2>},
    {"pxy", "Pxy", intensive, pressure_element<3>},
    {"pxz", "Pxz", intensive, pressure_element<4>},
    {"pyz", "Pyz", intensive, pressure_element<5>},
    {"fmax", "Fmax", intensive, largest_force},
    {"fnorm", "Fnorm", intensive, force_norm},
    {"hash", "Hash", integer, short_hash},
    {"nbuild", "Nbuild", integer,
     [](Session& s) { return static_cast<double>(s.workspace.simulation.statistics().list_builds); }},
    {"ndanger", "Ndanger", integer, zero, fixed},
};

}  // namespace

bool moves_box(const Workspace& workspace) {
  return std::any_of(workspace.fixes.begin(), workspace.fixes.end(), [](const auto& fix) { return fix->moves_box(); });
}

double require_finite(std::string_view name, double value) {
  if (std::isfinite(value)) return value;
  throw Error(fmt::format("`{}` is not finite; look for atoms that overlap, or use a shorter time step", name));
}

double normalised(const Workspace& workspace, double total) {
  const std::size_t atoms = workspace.definition().atoms.size();
  const bool per_atom = workspace.thermo.normalise.value_or(workspace.definition().units.is_reduced());
  return per_atom && atoms > 0 ? total / static_cast<double>(atoms) : total;
}

double Quantity::printed_value(Session& session) const {
  if (at_step != nullptr) return at_step(session.workspace, session.workspace.simulation.step());
  const double value = require_finite(name, total(session));
  return kind == extensive ? normalised(session.workspace, value) : value;
}

Instruction Quantity::instruction(Session& session) const {
  if (at_step != nullptr) {
    return {.name = name, .reads = Reads::clock, .apply = [this, &session](Operands, std::int64_t step) {
              return at_step(session.workspace, step);
            }};
  }
  if (reads != nullptr && reads(session.workspace) == Reads::nothing)
    return Instruction::number(printed_value(session));
  return Instruction::reading([this, &session] { return printed_value(session); });
}

std::span<const Quantity> quantities() { return kQuantities; }

const Quantity* find_quantity(std::string_view name) {
  const auto* const found = std::ranges::find(kQuantities, name, &Quantity::name);
  return found == std::end(kQuantities) ? nullptr : found;
}

const Quantity& quantity_named(std::string_view name) {
  if (const Quantity* const quantity = find_quantity(name)) return *quantity;
  throw Error(unsupported("thermo keyword", name, names_in(quantities())) +
              fmt::format(" (a variable is written v_{})", io::excerpt(name)));
}

}  // namespace lockstep::script
