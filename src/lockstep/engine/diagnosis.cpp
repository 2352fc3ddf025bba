#include "lockstep/engine/diagnosis.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "lockstep/backend/host_tables.hpp"
#include "lockstep/backend/wide_path.hpp"
#include "lockstep/physics/link_styles.hpp"

namespace lockstep {
namespace {

double distance(const System& system, const Atom& a, const Atom& b) {
  return std::sqrt(math::norm_squared(system.box.separation(a.position, b.position)));
}

/// Empty if each of the atom's bonds has a force.
template <class Real>
std::string describe_broken_bond(const System& system, const Problem& problem, std::uint32_t index) {
  const HostTables<Real> tables(problem);
  const Atom& atom = system.atoms[index];
  for (std::uint32_t at = tables->bonded.first(index); at < tables->bonded.end(index); ++at) {
    const Atom& other = system.atoms[tables->bonded.partner[at]];
    const Vec3<Real> separation = tables->space.bond_separation(atom.position, other.position);
    const WideTerms terms = wide::bond_terms(tables->bonds, static_cast<int>(tables->bond_type[at]), separation);
    if (math::all_finite(terms.force.component)) continue;
    return fmt::format(
        "its {} bond to atom {} is broken, at a length of {:.6g}. Check the start, or shorten the time step",
        system.force_field.bond.style, other.id, distance(system, atom, other));
  }
  return {};
}

std::string describe_overlap(const System& system, const Atom& atom) {
  double least = std::numeric_limits<double>::infinity();
  AtomId nearest = 0;
  for (const Atom& other : system.atoms) {
    if (other.id == atom.id || distance(system, atom, other) >= least) continue;
    least = distance(system, atom, other);
    nearest = other.id;
  }
  return fmt::format("it overlaps atom {}, at a distance of {:.6g}. Move or delete one of them", nearest, least);
}

}  // namespace

std::string describe_fault(const Fault& fault, std::int64_t step, const System& system, const Problem& problem) {
  if (fault.kind() == Fault::Kind::jump) {
    return fmt::format(
        "the run blew up at step {}: atom {} moved half a box length or more. Atoms may overlap, or the time step may "
        "be too long",
        step + 1, fault.id());
  }
  const auto index = static_cast<std::uint32_t>(find_atom(system.atoms, fault.id()).value_or(0));
  std::string cause = problem.precision == Precision::mixed ? describe_broken_bond<float>(system, problem, index)
                                                            : describe_broken_bond<double>(system, problem, index);
  if (cause.empty()) cause = describe_overlap(system, system.atoms[index]);
  return fmt::format("the force on atom {} is not finite at step {}: {}", fault.id(), step, cause);
}

std::string describe_strain(const Problem& problem) {
  std::string text;
  BondStyles::visit_on_host(problem.bonds.style, [&](auto tag) {
    using Style = typename decltype(tag)::Type;
    if constexpr (WarnsOfStrain<Style>) text = Style::kStrainWarning;
  });
  return text;
}

}  // namespace lockstep
