#include "lockstep/script/checkpoint/plain_fields.hpp"

#include <array>
#include <initializer_list>

#include "lockstep/engine/minimizer_settings.hpp"
#include "lockstep/engine/run_moment.hpp"
#include "lockstep/model/molecule.hpp"
#include "lockstep/model/region.hpp"
#include "lockstep/script/run_progress.hpp"
#include "lockstep/script/run_request.hpp"
#include "lockstep/script/source.hpp"

namespace lockstep::script {
namespace {

template <class... Words>
constexpr std::array<std::string_view, sizeof...(Words)> stored_names(Words... words) {
  return {words...};
}

void archive_shape(Archive& archive, Shape& shape) {
  archive.choice("kind", shape.kind, stored_names("block", "sphere", "cylinder", "plane", "prism", "either", "both"));
  archive("is_outside", shape.is_outside).within("axis", shape.axis, 0, 2);
  archive("lo", shape.lo)("hi", shape.hi)("centre", shape.centre)("normal", shape.normal)("radius", shape.radius);
}

void archive_observables(Archive& archive, Observables& all) {
  archive("pair_energy", all.pair_energy)("coulomb_energy", all.coulomb_energy)("tail_energy", all.tail_energy);
  archive("bond_energy", all.bond_energy)("angle_energy", all.angle_energy)("dihedral_energy", all.dihedral_energy);
  archive("improper_energy", all.improper_energy)("fix_energy", all.fix_energy);
  archive("kinetic_energy", all.kinetic_energy)("kinetic_tensor", all.kinetic_tensor)("temperature", all.temperature);
  archive("pressure", all.pressure)("pressure_tensor", all.pressure_tensor)("virial", all.virial);
  archive("tail_pressure", all.tail_pressure)("thermostat_energy", all.thermostat_energy);
}

}  // namespace

void archive_fields(Archive& archive, Box& box) {
  archive.within("dimension", box.dimension, 2, 3)("lo", box.lo)("hi", box.hi);
  constexpr auto kSides = stored_names("xlo", "xhi", "ylo", "yhi", "zlo", "zhi");
  for (int side = 0; side < 6; ++side) {
    archive.choice(kSides[side], box.faces[side / 2][side % 2], stored_names("periodic", "fixed", "shrunk", "bounded"));
  }
  archive("least_lo", box.least_lo)("least_hi", box.least_hi)("margin", box.margin)("open_reach", box.open_reach);
  archive("is_triclinic", box.is_triclinic)("tilt", box.tilt)("is_loose", box.is_loose)("flow", box.flow);
}

void archive_fields(Archive& archive, MinimizerSettings& settings) {
  archive.choice("style", settings.style, stored_names("cg", "sd", "fire"));
  archive.choice("line", settings.line, stored_names("backtrack", "quadratic", "forcezero"));
  archive.choice("norm", settings.norm, stored_names("two", "max", "inf"));
  archive.choice("integrator", settings.integrator,
                 stored_names("eulerimplicit", "verlet", "leapfrog", "eulerexplicit"));
  archive("dmax", settings.longest_move)("tmax", settings.longest_timestep)("tmin", settings.shortest_timestep);
  archive("delaystep", settings.delay)("dtgrow", settings.growth)("dtshrink", settings.shrinkage);
  archive("alpha0", settings.first_mixing)("alphashrink", settings.mixing_decay)("vdfmax", settings.most_uphill);
  archive("halfstepback", settings.steps_back)("initialdelay", settings.has_first_delay);
}

void archive_fields(Archive& archive, Molecule& molecule) {
  constexpr std::int32_t kLargest = 1 << 30;
  archive.list("atoms", molecule.atoms, [](Archive& one, Atom& atom) {
    one.within("id", atom.id, 1, kLargest).within("type", atom.type, 1, kLargest);
    one.within("molecule", atom.molecule, 0, kLargest)("position", atom.position)("charge", atom.charge);
  });
  const auto archive_link = [&](Archive& one, std::int32_t& type, std::initializer_list<AtomId*> ends) {
    one.within("type", type, 1, kLargest);
    constexpr auto kEnds = stored_names("first", "second", "third", "fourth");
    const auto* name = kEnds.data();
    for (AtomId* const end : ends) one.within(*name++, *end, 1, static_cast<AtomId>(molecule.atoms.size()));
  };
  const auto archive_torsion = [&](Archive& one, Dihedral& link) {
    archive_link(one, link.type, {&link.first, &link.second, &link.third, &link.fourth});
  };
  archive.list("bonds", molecule.bonds, [&](Archive& one, Bond& link) {
    archive_link(one, link.type, {&link.first, &link.second});
  });
  archive.list("angles", molecule.angles, [&](Archive& one, Angle& link) {
    archive_link(one, link.type, {&link.first, &link.vertex, &link.last});
  });
  archive.list("dihedrals", molecule.dihedrals, archive_torsion).list("impropers", molecule.impropers, archive_torsion);
  archive("masses", molecule.masses);
  archive.require(!molecule.atoms.empty(), "atoms");
  archive.require(molecule.masses.empty() || molecule.masses.size() == molecule.atoms.size(), "masses");
}

void archive_fields(Archive& archive, Region& region) {
  archive.list("shapes", region.shapes, archive_shape)("lo", region.lo)("hi", region.hi);
}

void archive_fields(Archive& archive, RunMoment& moment) {
  archive.within("ramp_start", moment.ramp_start, 0, kLastStoredStep);
  archive.within("ramp_stop", moment.ramp_stop, 0, kLastStoredStep)("has_minimized", moment.has_minimized);
  archive("compiled_box", moment.compiled_box)("plan_digest", moment.plan_digest);
  archive("scheduled_inputs", moment.scheduled_inputs)("state_inputs", moment.state_inputs);
  FixSet::Shares& shares = moment.findings.shares;
  archive("fix_outputs", moment.findings.outputs)("fix_energy", shares.energy)("fix_virial", shares.virial);
  archive("thermostat_energy", shares.thermostat_energy);
  archive.record("observed", [&](Archive& inner) { archive_observables(inner, moment.observed); });
  archive("is_first_step", moment.is_first_step);
  archive("has_warned_of_strain", moment.has_warned_of_strain)("has_warned_of_loss", moment.has_warned_of_loss);
}

void archive_fields(Archive& archive, RunProgress& progress) {
  archive.within("first", progress.first, 0, kLastStoredStep).within("last", progress.last, 0, kLastStoredStep);
  archive.within("start", progress.start, 0, kLastStoredStep).within("stop", progress.stop, 0, kLastStoredStep);
  archive("seconds", progress.seconds)("is_minimizing", progress.is_minimizing)("is_halted", progress.is_halted);
  archive("total_mass", progress.total_mass);
}

void archive_fields(Archive& archive, RunRequest& request) {
  archive.within("steps", request.steps, 0, kLastStoredStep);
  archive("start", request.start)("stop", request.stop)("with_summary", request.with_summary);
}

void archive_fields(Archive& archive, Source& source) {
  archive("name", source.name).list("statements", source.statements, [](Archive& one, Statement& statement) {
    one("text", statement.text)("line", statement.line);
  });
}

}  // namespace lockstep::script
