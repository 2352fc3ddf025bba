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
std::string describe_broken_bond(const System& system, const HostTables<Real>& tables, std::uint32_t index) {
  const Atom& atom = system.atoms[index];
  for (std::uint32_t at = tables->bonded.first(index); at < tables->bonded.end(index); ++at) {
    const Atom& other = system.atoms[tables->bonded.partner[at]];
    const Vec3<Real> separation = tables->space.bond_separation(atom.position, other.position);
    const auto column = static_cast<int>(tables->bond_type[at]);
    if (math::all_finite(wide::bond_terms<Real>(*tables, column, separation).force.component)) continue;
    const BondField& field = system.force_field.bond;
    const std::string& style = field.style == "hybrid" ? field.sub_styles.at(column + 1) : field.style;
    const std::string_view why = style == "table"     ? ", which is outside the table"
                                 : style == "formula" ? ", where the formula has no finite value"
                                                      : "";
    return fmt::format(
        "its {} bond to atom {} is broken, at a length of {:.6g}{}. Check the start, or shorten the time step", style,
        other.id, distance(system, atom, other), why);
  }
  return {};
}

/// Empty unless one of the atom's angles has two arms and yet no force.
template <class Real>
std::string describe_broken_angle(const System& system, const HostTables<Real>& tables, std::uint32_t index) {
  const Atom& atom = system.atoms[index];
  for (std::uint32_t at = tables->arms.first(index); at < tables->arms.end(index); ++at) {
    const ListedPull& listed = tables->arms.pull[at];
    const Atom& partner = system.atoms[listed.partner];
    const Atom& third = system.atoms[listed.third];
    const bool is_end = listed.kind == ListedPull::kAtEnd;
    const Vec3<double>& vertex = (is_end ? partner : atom).position;
    const Corner<double> corner(system.box.separation((is_end ? atom : partner).position, vertex),
                                system.box.separation(third.position, vertex));
    const WideTerms terms = wide::pull_terms(*tables, listed, atom.position, partner.position, third.position);
    if (!math::is_finite(corner.cosine()) || math::all_finite(terms.force.component)) continue;
    return fmt::format("its angle of type {} with atoms {} and {} has no finite energy at {:.6g} degrees",
                       listed.column + 1, partner.id, third.id, math::kernel_acos(corner.cosine()) * 180 / kHalfTurn);
  }
  return {};
}

template <class Real>
std::string describe_broken_link(const System& system, const Problem& problem, std::uint32_t index) {
  const HostTables<Real> tables(problem);
  const std::string bond = describe_broken_bond(system, tables, index);
  return bond.empty() ? describe_broken_angle(system, tables, index) : bond;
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
  std::string cause = problem.precision == Precision::mixed ? describe_broken_link<float>(system, problem, index)
                                                            : describe_broken_link<double>(system, problem, index);
  if (cause.empty()) {
    cause = describe_overlap(system, system.atoms[index]);
    if (problem.layer_of(PairForm::table) != nullptr) cause += ". A pair table has no force below its first distance";
  }
  return fmt::format("the force on atom {} is not finite at step {}: {}", fault.id(), step, cause);
}

std::string describe_strain(const Problem& problem) {
  std::string text;
  const auto add_warning = [&](auto tag) {
    using Style = typename decltype(tag)::Type;
    if constexpr (WarnsOfStrain<Style>) text += (text.empty() ? "" : "; or ") + std::string(Style::kStrainWarning);
  };
  BondStyles::visit_on_host(problem.bonds.style, add_warning);
  for (const FieldValues& part : problem.bond_parts.parts) BondStyles::visit_on_host(part.style, add_warning);
  return text;
}

}  // namespace lockstep
