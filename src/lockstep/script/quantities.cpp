#include "lockstep/script/quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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

template <int Element>
double pressure(Session& s) {
  return observed(s).pressure_tensor[Element];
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
double steps_since(Session& s) {
  return static_cast<double>(s.workspace.simulation.step() - s.workspace.progress.*Origin);
}

/// For terms and tilts that no supported style or box has.
double zero(Session& /*s*/) { return 0; }
double right_angle(Session& /*s*/) { return 90; }

double potential_energy(Session& s) { return observed(s).potential_energy(); }
double total_energy(Session& s) { return potential_energy(s) + observed(s).kinetic_energy; }
double enthalpy(Session& s) { return total_energy(s) + observed(s).pressure * box(s).volume(); }

double density(Session& s) {
  if (!s.workspace.progress.is_active || s.workspace.progress.total_mass == 0) {
    const System& system = s.workspace.definition();
    reduce::Accumulator mass{};
    for (const Atom& atom : system.atoms) mass.add(system.mass_of(atom));
    s.workspace.progress.total_mass = mass.round();
  }
  return s.workspace.progress.total_mass / box(s).volume();
}

const Atoms& atoms_with_forces(Session& s) {
  s.ensure_forces();
  return s.workspace.simulation.system().atoms;
}

double largest_force(Session& s) {
  double largest = 0;
  for (const Atom& atom : atoms_with_forces(s)) {
    for (const double component : atom.force.component) largest = std::max(largest, std::abs(component));
  }
  return largest;
}

double force_norm(Session& s) {
  reduce::Accumulator squares{};
  for (const Atom& atom : atoms_with_forces(s)) {
    for (const double component : atom.force.component) squares.add(component * component);
  }
  return squares.round_sqrt();
}

double seconds_left(Session& s) {
  const double done = steps_since<&RunProgress::first>(s);
  return done <= 0 ? 0
                   : s.workspace.progress.seconds / done *
                         static_cast<double>(s.workspace.progress.last - s.workspace.simulation.step());
}

using enum Quantity::Kind;

constexpr Quantity kQuantities[] = {
    {"step", "Step", integer, [](Session& s) { return static_cast<double>(s.workspace.simulation.step()); }},
    {"elapsed", "Elapsed", integer, steps_since<&RunProgress::first>},
    {"elaplong", "Elaplong", integer, steps_since<&RunProgress::start>},
    {"dt", "Dt", intensive, [](Session& s) { return s.workspace.simulation.timestep(); }},
    {"time", "Time", intensive, [](Session& s) { return s.workspace.time(); }},
    {"cpu", "CPU", intensive, [](Session& s) { return s.workspace.progress.seconds; }},
    {"tpcpu", "T/CPU", intensive,
     [](Session& s) { return s.workspace.progress.mark.steps_per_second * s.workspace.simulation.timestep(); }},
    {"spcpu", "S/CPU", intensive, [](Session& s) { return s.workspace.progress.mark.steps_per_second; }},
    {"cpuremain", "CPULeft", intensive, seconds_left},
    {"atoms", "Atoms", integer, [](Session& s) { return static_cast<double>(s.workspace.definition().atoms.size()); }},
    {"temp", "Temp", intensive, observable<&Observables::temperature>},
    {"press", "Press", intensive, observable<&Observables::pressure>},
    {"pe", "PotEng", extensive, potential_energy},
    {"ke", "KinEng", extensive, observable<&Observables::kinetic_energy>},
    {"etotal", "TotEng", extensive, total_energy},
    {"enthalpy", "Enthalpy", extensive, enthalpy},
    {"evdwl", "E_vdwl", extensive, observable<&Observables::pair_energy>},
    {"ecoul", "E_coul", extensive, zero},
    {"epair", "E_pair", extensive, observable<&Observables::pair_energy>},
    {"ebond", "E_bond", extensive, observable<&Observables::bond_energy>},
    {"eangle", "E_angle", extensive, zero},
    {"edihed", "E_dihed", extensive, zero},
    {"eimp", "E_impro", extensive, zero},
    {"emol", "E_mol", extensive, observable<&Observables::bond_energy>},
    {"elong", "E_long", extensive, zero},
    {"etail", "E_tail", extensive, observable<&Observables::tail_energy>},
    {"vol", "Volume", intensive, [](Session& s) { return box(s).volume(); }},
    {"density", "Density", intensive, density},
    {"lx", "Lx", intensive, length<0>},
    {"ly", "Ly", intensive, length<1>},
    {"lz", "Lz", intensive, length<2>},
    {"xlo", "Xlo", intensive, face<&Box::lo, 0>},
    {"xhi", "Xhi", intensive, face<&Box::hi, 0>},
    {"ylo", "Ylo", intensive, face<&Box::lo, 1>},
    {"yhi", "Yhi", intensive, face<&Box::hi, 1>},
    {"zlo", "Zlo", intensive, face<&Box::lo, 2>},
    {"zhi", "Zhi", intensive, face<&Box::hi, 2>},
    {"xy", "Xy", intensive, zero},
    {"xz", "Xz", intensive, zero},
    {"yz", "Yz", intensive, zero},
    {"xlat", "Xlat", intensive, spacing<0>},
    {"ylat", "Ylat", intensive, spacing<1>},
    {"zlat", "Zlat", intensive, spacing<2>},
    {"cella", "Cella", intensive, length<0>},
    {"cellb", "Cellb", intensive, length<1>},
    {"cellc", "Cellc", intensive, length<2>},
    {"cellalpha", "CellAlpha", intensive, right_angle},
    {"cellbeta", "CellBeta", intensive, right_angle},
    {"cellgamma", "CellGamma", intensive, right_angle},
    {"bonds", "Bonds", integer, [](Session& s) { return static_cast<double>(s.workspace.definition().bonds.size()); }},
    {"angles", "Angles", integer, zero},
    {"dihedrals", "Diheds", integer, zero},
    {"impropers", "Impros", integer, zero},
    {"pxx", "Pxx", intensive, pressure<0>},
    {"pyy", "Pyy", intensive, pressure<1>},
    {"pzz", "Pzz", intensive, pressure<2>},
    {"pxy", "Pxy", intensive, pressure<3>},
    {"pxz", "Pxz", intensive, pressure<4>},
    {"pyz", "Pyz", intensive, pressure<5>},
    {"fmax", "Fmax", intensive, largest_force},
    {"fnorm", "Fnorm", intensive, force_norm},
    {"nbuild", "Nbuild", integer,
     [](Session& s) { return static_cast<double>(s.workspace.simulation.statistics().list_builds); }},
    {"ndanger", "Ndanger", integer, zero},
};

}  // namespace

double require_finite(std::string_view name, double value) {
  if (std::isfinite(value)) return value;
  throw Error(fmt::format("`{}` is not finite; look for atoms that overlap, or use a shorter time step", name));
}

double normalised(const Workspace& workspace, double total) {
  const std::size_t atoms = workspace.definition().atoms.size();
  return workspace.thermo.normalise && atoms > 0 ? total / static_cast<double>(atoms) : total;
}

double Quantity::printed_value(Session& session) const {
  const double value = require_finite(name, total(session));
  return kind == extensive ? normalised(session.workspace, value) : value;
}

std::span<const Quantity> quantities() { return kQuantities; }

const Quantity* find_quantity(std::string_view name) {
  const auto* const found = std::ranges::find(kQuantities, name, &Quantity::name);
  return found == std::end(kQuantities) ? nullptr : found;
}

}  // namespace lockstep::script
