#include "lockstep/engine/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "lockstep/backend/host_tables.hpp"
#include "lockstep/backend/wide_path.hpp"
#include "lockstep/engine/blow_up.hpp"
#include "lockstep/engine/live_system.hpp"
#include "lockstep/model/id_index.hpp"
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

struct Nearest {
  AtomId id = 0;
  double distance = std::numeric_limits<double>::infinity();
};

Nearest nearest_to(const System& system, const Atom& atom) {
  Nearest nearest;
  for (const Atom& other : system.atoms.each()) {
    const double apart = distance(system, atom, other);
    if (other.id != atom.id && apart < nearest.distance) nearest = {other.id, apart};
  }
  return nearest;
}

std::string describe_overlap(const System& system, const Atom& atom) {
  const Nearest nearest = nearest_to(system, atom);
  return fmt::format("it overlaps atom {}, at a distance of {:.6g}. Move or delete one of them", nearest.id,
                     nearest.distance);
}

double length_of(const Vec3<double>& vector) { return std::hypot(vector[0], vector[1], vector[2]); }

Atom with_largest(const System& system, Vec3<double> Atom::*vector) {
  std::size_t index = 0;
  std::size_t chosen = 0;
  double largest = -1;
  for (const Vec3<double>& one : system.atoms.each(vector)) {
    if (const double length = length_of(one); length > largest) {
      largest = length;
      chosen = index;
    }
    ++index;
  }
  return system.atoms.get(chosen);
}

/// The edge of each atom's share of the box, or in a box that is mostly empty a multiple of the distance between
/// neighbours.
double usual_spacing(const System& system) {
  constexpr std::size_t kSamples = 9;
  constexpr double kEmpty = 4;
  std::array<double, kSamples> distances{};
  for (std::size_t sample = 0; sample < kSamples; ++sample)
    distances[sample] = nearest_to(system, system.atoms.get(sample * system.atoms.size() / kSamples)).distance;
  std::ranges::sort(distances);
  const double share = system.box.volume() / static_cast<double>(system.atoms.size());
  const double edge = std::pow(share, 1.0 / system.box.dimension);
  return system.atoms.size() > kSamples && edge > kEmpty * distances.back() ? distances[kSamples / 2] : edge;
}

std::string_view likely_cause(const System& system, const Circumstances& run) {
  constexpr double kLongMove = 0.1;  // of the spacing
  if (run.minimizes) return "the minimiser's moves are too long for this force field. Lower `min_modify dmax`";
  if (run.began_with_overlap)
    return "atoms overlap at the start. Part them first with `minimize`, `fix nve/limit` or `pair_style soft`";
  const double move = length_of(with_largest(system, &Atom::velocity).velocity) * run.timestep;
  if (has_overlap(system) || move > kLongMove * usual_spacing(system))
    return "the time step is too long for these speeds and forces. Lower `timestep`, or the temperature";
  if (run.needs_no_violence) return "no other than the one above, since neither overlaps nor speeds stand out";
  return "a fix or a coefficient drives the atoms or the box too hard. Check their values, or lower `timestep`";
}

std::string cause_of_bad_force(LiveSystem& live, AtomId id) {
  const System& system = live.current();
  const auto index = static_cast<std::uint32_t>(look_up(system.atoms, id).value_or(0));
  if (!system.bonds.empty() || !system.angles.empty()) {
    const Problem& problem = live.whole_problem();
    std::string link = problem.precision == Precision::mixed ? describe_broken_link<float>(system, problem, index)
                                                             : describe_broken_link<double>(system, problem, index);
    if (!link.empty()) return link;
  }
  const bool has_table = live.problem().layer_of(PairForm::table) != nullptr;
  return describe_overlap(system, system.atoms.get(index)) +
         (has_table ? ". A pair table has no force below its first distance" : "");
}

}  // namespace

std::string describe_fault(const Fault& fault, std::int64_t step, LiveSystem& live) {
  if (fault.kind() == Fault::Kind::jump) {
    return fmt::format(
        "the run blew up at step {}: atom {} moved half a box length or more. Atoms may overlap, or the time step may "
        "be too long",
        step + 1, fault.id());
  }
  std::string cause;
  try {
    cause = cause_of_bad_force(live, fault.id());
  } catch (const std::exception& error) {
    // Finding a broken link takes the whole system, which one of many ranks may not hold.
    cause = fmt::format("the cause was not found ({})", cause_of(error));
  }
  return fmt::format("the force on atom {} is not finite at step {}: {}", fault.id(), step, cause);
}

void require_finite_atoms(const System& system, std::int64_t step) {
  for (const auto& [name, vector] :
       {std::pair{"position", &Atom::position}, {"force", &Atom::force}, {"velocity", &Atom::velocity}}) {
    const auto is_unsound = [member = vector](const Atom& atom) { return !math::all_finite((atom.*member).component); };
    Tour atoms = system.atoms.each();
    const auto first = std::ranges::find_if(atoms, is_unsound);
    if (first == atoms.end()) continue;
    const auto others = std::ranges::count_if(system.atoms.each(), is_unsound) - 1;
    throw BlowUp(
        fmt::format("the run blew up at step {}: the {} of atom {}{} is not finite. Look at the fixes that act "
                    "on it, and at their variables",
                    step, name, (*first).id, others > 0 ? fmt::format(" and {} others", others) : ""),
        step);
  }
}

bool has_overlap(const System& system) {
  constexpr double kOverlap = 0.6;  // of the spacing
  if (system.atoms.size() < 2) return false;
  const Atom pushed = with_largest(system, &Atom::force);
  return length_of(pushed.force) > 0 && nearest_to(system, pushed).distance < kOverlap * usual_spacing(system);
}

std::string describe_eve(const System& system, std::int64_t step, const Circumstances& run) {
  if (system.atoms.empty()) return fmt::format("At step {} there were no atoms.", step);
  const Atom pushed = with_largest(system, &Atom::force);
  const Atom fastest = with_largest(system, &Atom::velocity);
  const Nearest nearest = nearest_to(system, pushed);
  std::string text =
      fmt::format("At step {} the largest force was {:.4g}, on atom {}", step, length_of(pushed.force), pushed.id);
  if (nearest.id != 0) text += fmt::format(", which was {:.4g} from atom {}", nearest.distance, nearest.id);
  if (!run.minimizes)
    text += fmt::format("; the fastest atom, {}, moved {:.4g} a step", fastest.id,
                        length_of(fastest.velocity) * run.timestep);
  return fmt::format("{}.\n  Likely cause: {}.", text, likely_cause(system, run));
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
