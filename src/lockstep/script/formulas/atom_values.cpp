#include "lockstep/script/formulas/atom_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "lockstep/io/atom_columns.hpp"
#include "lockstep/model/id_index.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// In the order of AtomProperty.
constexpr std::array<std::string_view, 17> kPropertyNames{"x",  "y",  "z",  "xu",   "yu",   "zu", "vx",  "vy", "vz",
                                                          "fx", "fy", "fz", "mass", "type", "id", "mol", "q"};
static_assert(static_cast<int>(AtomProperty::charge) + 1 == kPropertyNames.size());

const System& system_with(Session& session, std::string_view property) {
  if (property.starts_with('f')) session.ensure_forces();
  return session.workspace.simulation.system();
}

}  // namespace

std::optional<std::size_t> index_of_atom(const Session& session, std::int64_t id) {
  const LongList<Atom>& atoms = session.workspace.definition().atoms;
  if (atoms.empty() || id > last_id(atoms)) throw Error(fmt::format("there is no atom {}", id));
  return look_up(atoms, static_cast<AtomId>(id));
}

double property_of_atom(Session& session, const std::string& name, std::int64_t id) {
  const System& system = system_with(session, name);
  const auto index = index_of_atom(session, id);
  return index ? io::find_atom_column(name)->value(system, system.atoms.get(*index)) : 0;
}

Instruction property_of_each_atom(Session& session, const std::string& name) {
  const auto values = [&session, column = io::find_atom_column(name)] {
    const System& system = system_with(session, column->name);
    std::vector<double> each;
    each.reserve(system.atoms.size());
    for (const Atom& atom : system.atoms.each()) each.push_back(column->value(system, atom));
    return each;
  };
  const auto formula = [&session, name]() -> std::optional<AtomFormula> {
    const auto* const found = std::ranges::find(kPropertyNames, name);
    if (found == kPropertyNames.end()) return std::nullopt;
    const RunProgress& run = session.workspace.progress;
    const bool is_read_now = (!run.has_span && !run.is_active) || session.workspace.simulation.is_intervening();
    if (name.starts_with('f') && is_read_now) session.ensure_forces();
    return static_cast<AtomProperty>(found - kPropertyNames.begin());
  };
  return {.reads = Reads::state, .values = values, .formula = formula};
}

Instruction atom_file_values(Session& session, const std::string& variable) {
  return {.reads = Reads::state, .values = [&session, variable] {
            const Variable& file = session.variables.find(variable);
            const IdIndex ids = IdIndex::of(session.workspace.definition().atoms);
            std::vector<double> each(ids.count);
            for (const auto& [id, value] : file.sets[file.position]) {
              if (const auto index = ids.find(id)) each[*index] = value;
            }
            return each;
          }};
}

}  // namespace lockstep::script
