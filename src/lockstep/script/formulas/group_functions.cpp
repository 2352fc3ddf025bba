// Functions of the atoms of a group, or of those of them that are in a region.
#include <algorithm>
#include <array>
#include <cmath>

#include "lockstep/script/formulas/named_functions.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

using Words = NamedFunction::Words;
using Triple = std::array<AtomFormula, 3>;
using Numbers = std::vector<double>;
using enum AtomProperty;

Triple triple(AtomProperty first) { return {along(first, 0), along(first, 1), along(first, 2)}; }

AtomFormula square(const Triple& a) { return a[0] * a[0] + a[1] * a[1] + a[2] * a[2]; }

Triple cross(const Triple& a, const Triple& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The selected atoms as one body. A `component` is the function's second argument.
class Body {
 public:
  using Component = std::string_view;

  Body(Session& session, AtomSelection atoms) : session_(session), atoms_(std::move(atoms)) {}

  double count(Component /*none*/) const { return sum(1.0); }
  double total_mass(Component /*none*/) const { return sum(mass); }
  double total_charge(Component /*none*/) const { return sum(charge); }
  double position(Component component) const { return weighted_means({along(unwrapped_x, axis(component))})[0]; }
  double velocity(Component component) const { return weighted_means({along(vx, axis(component))})[0]; }
  double gyration(Component /*none*/) const { return std::sqrt(weighted_means({square(arms())})[0]); }

  double kinetic_energy(Component /*none*/) const {
    return 0.5 * session_.workspace.definition().units.energy_per_mv2 * sum(square(triple(vx)) * mass);
  }

  double force(Component component) const {
    session_.ensure_forces();
    return sum(along(fx, axis(component)));
  }

  double torque(Component component) const {
    session_.ensure_forces();
    return sum(cross(arms(), triple(fx))[axis(component)]);
  }

  double angular_momentum(Component component) const { return sum(cross(arms(), triple(vx))[axis(component)] * mass); }

  double inertia(Component component) const {
    return sum(inertia_term(arms(), axis(component), axis(component.substr(1))));
  }

  double angular_velocity(Component component) const {
    const int i = axis(component);
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    const Triple r = arms();
    const Triple spin = cross(r, triple(vx));
    const Numbers s =
        sums({inertia_term(r, i, i), inertia_term(r, j, j), inertia_term(r, k, k), inertia_term(r, i, j),
              inertia_term(r, i, k), inertia_term(r, j, k), spin[i] * mass, spin[j] * mass, spin[k] * mass});
    const std::array cofactors{s[1] * s[2] - s[5] * s[5], s[4] * s[5] - s[3] * s[2], s[3] * s[5] - s[4] * s[1]};
    const double determinant = s[0] * cofactors[0] + s[3] * cofactors[1] + s[4] * cofactors[2];
    const double trace = s[0] + s[1] + s[2];
    if (determinant > 1e-12 * trace * trace * trace) {
      return (cofactors[0] * s[6] + cofactors[1] * s[7] + cofactors[2] * s[8]) / determinant;
    }
    // Atoms on a line have two equal moments, and turn only about those axes.
    return trace > 0 ? 2 * s[6] / trace : 0;
  }

  double bound(Component component) const {
    const double sign = component.ends_with("max") ? 1 : -1;
    double outermost = -Region::kFar;
    for (const Atom& atom : session_.workspace.simulation.system().atoms.each()) {
      if (atoms_.contains(atom)) outermost = std::max(outermost, sign * atom.position[axis(component)]);
    }
    return sign * outermost;
  }

 private:
  static int axis(Component component) { return component[0] - 'x'; }

  static AtomFormula inertia_term(const Triple& r, int row, int column) {
    if (row != column) return r[row] * r[column] * mass * -1.0;
    return (r[(row + 1) % 3] * r[(row + 1) % 3] + r[(row + 2) % 3] * r[(row + 2) % 3]) * mass;
  }

  Numbers sums(const std::vector<AtomFormula>& terms) const { return session_.workspace.simulation.sum(atoms_, terms); }
  double sum(const AtomFormula& term) const { return sums({term})[0]; }

  Numbers weighted_means(std::vector<AtomFormula> terms) const {
    for (AtomFormula& term : terms) term = term * mass;
    terms.emplace_back(mass);
    Numbers means = sums(terms);
    const double total = means.back();
    for (double& mean : means) mean = total > 0 ? mean / total : 0;
    return means;
  }

  /// From the centre of mass to an atom.
  Triple arms() const {
    const Triple r = triple(unwrapped_x);
    const Numbers centre = weighted_means({r.begin(), r.end()});
    return {r[0] - centre[0], r[1] - centre[1], r[2] - centre[2]};
  }

  Session& session_;
  AtomSelection atoms_;
};

using Measure = double (Body::*)(Body::Component) const;

/// `Names` counts the arguments before the region.
template <Measure Function, std::size_t Names>
Instruction bind_measure(Session& session, const Words& words) {
  session.workspace.require_box();
  AtomSelection atoms{session.workspace.groups.find(words[0])};
  if (words.size() > Names) atoms.region = session.workspace.region(words.back());
  return Instruction::reading(
      [body = Body(session, atoms), component = words[Names - 1]] { return (body.*Function)(component); });
}

/// For what stays the same while the group keeps its atoms.
template <Measure Function>
Instruction bind_amount(Session& session, const Words& words) {
  Instruction reading = bind_measure<Function, 1>(session, words);
  if (words.size() > 1 || may_lose_atoms(session.workspace)) return reading;
  return Instruction::number(reading.apply({}, 0));
}

Instruction mask(Session& session, const AtomSelection& atoms, const AtomFormula& formula) {
  const auto values = [&session, atoms] {
    const Simulation& simulation = session.workspace.simulation;
    Numbers inside;
    for (const Atom& atom :
         (atoms.region.is_everywhere() ? simulation.definition() : simulation.system()).atoms.each()) {
      inside.push_back(atoms.contains(atom) ? 1 : 0);
    }
    return inside;
  };
  return {.reads = Reads::state, .values = values, .formula = [formula] { return formula; }};
}

Instruction bind_group_mask(Session& session, const Words& words) {
  const GroupMask group = session.workspace.groups.find(words[0]);
  return mask(session, {group}, AtomFormula::in_group(group));
}

Instruction bind_region_mask(Session& session, const Words& words) {
  const Region& region = session.workspace.region(words[0]);
  return mask(session, {kGroupAll, region}, AtomFormula::in_region(region));
}

Instruction bind_group_and_region_mask(Session& session, const Words& words) {
  const AtomSelection atoms{session.workspace.groups.find(words[0]), session.workspace.region(words[1])};
  return mask(session, atoms, AtomFormula::in_group(atoms.group) * AtomFormula::in_region(atoms.region));
}

constexpr std::string_view kWhole = "GROUP[,REGION]";
constexpr std::string_view kAlongAxis = "GROUP,x|y|z[,REGION]";

constexpr NamedFunction kGroupFunctions[] = {
    {"count", kWhole, bind_amount<&Body::count>},
    {"mass", kWhole, bind_amount<&Body::total_mass>},
    {"charge", kWhole, bind_amount<&Body::total_charge>},
    {"gyration", kWhole, bind_measure<&Body::gyration, 1>},
    {"ke", kWhole, bind_measure<&Body::kinetic_energy, 1>},
    {"xcm", kAlongAxis, bind_measure<&Body::position, 2>},
    {"vcm", kAlongAxis, bind_measure<&Body::velocity, 2>},
    {"fcm", kAlongAxis, bind_measure<&Body::force, 2>},
    {"angmom", kAlongAxis, bind_measure<&Body::angular_momentum, 2>},
    {"torque", kAlongAxis, bind_measure<&Body::torque, 2>},
    {"omega", kAlongAxis, bind_measure<&Body::angular_velocity, 2>},
    {"inertia", "GROUP,xx|yy|zz|xy|yz|xz[,REGION]", bind_measure<&Body::inertia, 2>},
    {"bound", "GROUP,xmin|xmax|ymin|ymax|zmin|zmax[,REGION]", bind_measure<&Body::bound, 2>},
    {"gmask", "GROUP", bind_group_mask},
    {"rmask", "REGION", bind_region_mask},
    {"grmask", "GROUP,REGION", bind_group_and_region_mask},
};

}  // namespace

std::span<const NamedFunction> group_functions() { return kGroupFunctions; }

}  // namespace lockstep::script
