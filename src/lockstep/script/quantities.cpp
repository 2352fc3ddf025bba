#include "lockstep/script/quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/numerics/error.hpp"
#include "lockstep/reduce/accumulator.hpp"
#include "lockstep/script/workspace.hpp"

namespace lockstep::script {
namespace {

const Observables& observed(Workspace& w) {
  w.ensure_forces();
  return w.simulation.observe();
}

const Box& box(const Workspace& w) {
  w.require_box();
  return w.definition().box;
}

template <double Observables::*Member>
double observable(Workspace& w) {
  return observed(w).*Member;
}

template <int Element>
double pressure(Workspace& w) {
  return observed(w).pressure_tensor[Element];
}

template <int Axis>
double length(Workspace& w) {
  return box(w).length(Axis);
}

template <Vec3<double> Box::*Corner, int Axis>
double face(Workspace& w) {
  return (box(w).*Corner)[Axis];
}

template <int Axis>
double spacing(Workspace& w) {
  return w.lattice.spacing()[Axis];
}

template <std::int64_t RunProgress::*Origin>
double steps_since(Workspace& w) {
  return static_cast<double>(w.simulation.step() - w.progress.*Origin);
}

/// For terms and tilts that no supported style or box has.
double zero(Workspace& /*w*/) { return 0; }
double right_angle(Workspace& /*w*/) { return 90; }

double potential_energy(Workspace& w) { return observed(w).potential_energy(); }
double total_energy(Workspace& w) { return potential_energy(w) + observed(w).kinetic_energy; }
double enthalpy(Workspace& w) { return total_energy(w) + observed(w).pressure * box(w).volume(); }

double density(Workspace& w) {
  if (!w.progress.is_active || w.progress.total_mass == 0) {
    const System& system = w.definition();
    reduce::Accumulator mass{};
    for (const Atom& atom : system.atoms) mass.add(system.mass_of(atom));
    w.progress.total_mass = mass.round();
  }
  return w.progress.total_mass / box(w).volume();
}

const Atoms& atoms_with_forces(Workspace& w) {
  w.ensure_forces();
  return w.simulation.system().atoms;
}

double largest_force(Workspace& w) {
  double largest = 0;
  for (const Atom& atom : atoms_with_forces(w)) {
    for (const double component : atom.force.component) largest = std::max(largest, std::abs(component));
  }
  return largest;
}

double force_norm(Workspace& w) {
  reduce::Accumulator squares{};
  for (const Atom& atom : atoms_with_forces(w)) {
    for (const double component : atom.force.component) squares.add(component * component);
  }
  return squares.round_sqrt();
}

double seconds_left(Workspace& w) {
  const double done = steps_since<&RunProgress::first>(w);
  return done <= 0 ? 0 : w.progress.seconds / done * static_cast<double>(w.progress.last - w.simulation.step());
}

using enum Quantity::Kind;

constexpr Quantity kQuantities[] = {
    {"step", "Step", integer, [](Workspace& w) { return static_cast<double>(w.simulation.step()); }},
    {"elapsed", "Elapsed", integer, steps_since<&RunProgress::first>},
    {"elaplong", "Elaplong", integer, steps_since<&RunProgress::start>},
    {"dt", "Dt", intensive, [](Workspace& w) { return w.simulation.timestep(); }},
    {"time", "Time", intensive, [](Workspace& w) { return w.time(); }},
    {"cpu", "CPU", intensive, [](Workspace& w) { return w.progress.seconds; }},
    {"tpcpu", "T/CPU", intensive,
     [](Workspace& w) { return w.progress.mark.steps_per_second * w.simulation.timestep(); }},
    {"spcpu", "S/CPU", intensive, [](Workspace& w) { return w.progress.mark.steps_per_second; }},
    {"cpuremain", "CPULeft", intensive, seconds_left},
    {"atoms", "Atoms", integer, [](Workspace& w) { return static_cast<double>(w.definition().atoms.size()); }},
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
    {"vol", "Volume", intensive, [](Workspace& w) { return box(w).volume(); }},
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
    {"bonds", "Bonds", integer, [](Workspace& w) { return static_cast<double>(w.definition().bonds.size()); }},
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
     [](Workspace& w) { return static_cast<double>(w.simulation.statistics().list_builds); }},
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

double Quantity::printed_value(Workspace& workspace) const {
  const double value = require_finite(name, total(workspace));
  return kind == extensive ? normalised(workspace, value) : value;
}

std::span<const Quantity> quantities() { return kQuantities; }

const Quantity* find_quantity(std::string_view name) {
  const auto* const found = std::ranges::find(kQuantities, name, &Quantity::name);
  return found == std::end(kQuantities) ? nullptr : found;
}

}  // namespace lockstep::script
