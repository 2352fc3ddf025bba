#include "lockstep/script/computes/atom_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "lockstep/io/atom_columns.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// In the order of AtomProperty.
constexpr std::array<std::string_view, 17> kFormulaProperties{"x",  "y",  "z",  "xu",   "yu",   "zu", "vx",  "vy", "vz",
                                                              "fx", "fy", "fz", "mass", "type", "id", "mol", "q"};
static_assert(kFormulaProperties[static_cast<int>(AtomProperty::charge)] == "q");

AtomValues property_values(Session& session, std::string_view name) {
  if (name == "fx" || name == "fy" || name == "fz") session.ensure_forces();
  if (name == "mass") require_masses(session);
  if (const auto* const found = std::ranges::find(kFormulaProperties, name); found != kFormulaProperties.end())
    return AtomFormula(static_cast<AtomProperty>(found - kFormulaProperties.begin()));
  const io::AtomColumn& column = *io::find_atom_column(name);
  const System& system = session.workspace.simulation.system();
  std::vector<double> list;
  list.reserve(system.atoms.size());
  for (const Atom& atom : system.atoms.each()) list.push_back(column.value(system, atom));
  return list;
}

}  // namespace

std::vector<double> AtomValues::list(Session& session) const {
  return formula_ ? session.workspace.simulation.evaluate(*formula_) : list_;
}

AtomFormula only_for(const AtomSelection& selection, const AtomFormula& formula) {
  if (selection.group == kGroupAll && selection.region.is_everywhere()) return formula;
  AtomFormula masked = formula * AtomFormula::in_group(selection.group);
  if (!selection.region.is_everywhere()) masked = masked * AtomFormula::in_region(selection.region);
  return masked + 0.0;
}

std::vector<double> only_for(Session& session, const AtomSelection& selection, std::vector<double> list) {
  for (std::size_t index = 0; const Atom& atom : atoms_for(session, selection).each()) {
    if (!selection.contains(atom)) list[index] = 0;
    ++index;
  }
  return list;
}

AtomValues Input::per_atom(Session& session, GroupMask group) const {
  if (!property.empty()) return property_values(session, property);
  if (std::optional<AtomFormula> formula = atom_formula_of(session, reference)) return std::move(*formula);
  return per_atom_of(session, reference, group);
}

void Input::require_per_atom(Session& session) const {
  if (!property.empty() || is_per_atom(session, reference)) return;
  if (reference.kind != Reference::Kind::variable) per_atom_of(session, reference);  // it says what there is instead
  throw Mistake(fmt::format("`{}` is not a value for each atom; that needs a variable of style `atom`", text()));
}

const Names& motion_properties() {
  static const Names names{"x", "y", "z", "vx", "vy", "vz", "fx", "fy", "fz"};
  return names;
}

Inputs parse_inputs(Arguments& arguments, const Names& properties) {
  Inputs inputs;
  do {
    if (Reference::begins(arguments.peek()) || properties.empty()) {
      inputs.push_back({{}, Reference::parse(arguments.word("a value"))});
    } else {
      inputs.push_back({std::string(arguments.one_of("property of an atom here", properties))});
    }
  } while (Reference::begins(arguments.peek()) || std::ranges::find(properties, arguments.peek()) != properties.end());
  return inputs;
}

Inputs spread(Session& session, const Inputs& inputs, Spread over) {
  Inputs each;
  for (const Input& input : inputs) {
    for (const Reference& reference : spread(session, input.reference, over))
      each.push_back({input.property, reference});
  }
  return each;
}

Inputs spread_per_atom(Session& session, const Inputs& inputs) {
  Inputs each = spread(session, inputs, Spread::atom_columns);
  for (const Input& input : each) input.require_per_atom(session);
  return each;
}

Offer per_atom_offer(std::size_t inputs) {
  return {.atom_vector = inputs == 1, .atom_columns = inputs > 1 ? static_cast<int>(inputs) : 0};
}

}  // namespace lockstep::script
