#include "lockstep/script/session.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/io/atom_columns.hpp"
#include "lockstep/io/number_format.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/quantities.hpp"
#include "lockstep/script/reference.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

using Index = std::optional<std::int64_t>;

/// The computes that LAMMPS always defines.
const Names& built_in_computes() {
  static const Names names{"c_thermo_temp", "c_thermo_pe", "c_thermo_press"};
  return names;
}

double compute_value(Session& session, std::string_view name, Index index) {
  Workspace& workspace = session.workspace;
  session.ensure_forces();
  const Observables& observables = workspace.simulation.observe();
  if (!index) {
    if (name == "c_thermo_temp") return observables.temperature;
    return name == "c_thermo_pe" ? observables.potential_energy() : observables.pressure;
  }
  if (*index > std::ssize(observables.pressure_tensor)) throw Error("c_thermo_press has six elements");
  return observables.pressure_tensor[*index - 1];
}

double atom_value(Session& session, const io::AtomColumn& column, std::int64_t id) {
  Workspace& workspace = session.workspace;
  if (column.name.starts_with('f')) session.ensure_forces();
  const System& system = workspace.simulation.system();
  const auto index = find_atom(system.atoms, static_cast<AtomId>(id));
  if (!index) throw Error(fmt::format("there is no atom {}", id));
  return column.value(system, system.atoms[*index]);
}

}  // namespace

void check_name(std::string_view name, bool indexed) {
  if (name.starts_with("f_")) return;
  if (name.starts_with("v_")) {
    if (indexed) throw Error(fmt::format("`{}` takes no index: vector and atom variables are not supported", name));
  } else if (name.starts_with("c_")) {
    const Names& computes = built_in_computes();
    if (std::ranges::find(computes, name) == computes.end()) throw Error(unsupported("compute", name, computes));
    if (indexed && name != "c_thermo_press") throw Error(fmt::format("an index is not supported on `{}`", name));
  } else if (io::find_atom_column(name) != nullptr) {
    if (!indexed) throw Error(fmt::format("`{0}` differs from atom to atom; name one by its id, as in {0}[1]", name));
  } else if (indexed) {
    throw Error(unsupported("property of an atom", name, names_in(io::atom_columns())));
  } else if (find_quantity(name) == nullptr) {
    throw Error(unsupported("thermo keyword", name, names_in(quantities())) +
                fmt::format(" (a variable is written v_{})", io::excerpt(name)));
  }
}

Formula::LookUp Session::names() {
  return [this](std::string_view name, Index index) {
    return name.starts_with("v_") && !index ? variables.operand(name.substr(2), names()) : look_up(name, index);
  };
}

double Session::look_up(std::string_view name, Index index) {
  check_name(name, index.has_value());
  if (name.starts_with("v_")) return variables.number(name.substr(2), names());
  if (name.starts_with("f_"))
    return number_of(*this, {Reference::Kind::fix, std::string(name.substr(2)),
                             index ? std::vector{*index} : std::vector<std::int64_t>{}});
  if (name.starts_with("c_")) return require_finite(name, compute_value(*this, name, index));
  if (index) return require_finite(name, atom_value(*this, *io::find_atom_column(name), *index));
  return find_quantity(name)->printed_value(*this);
}

double Session::evaluate(std::string_view formula) { return Formula(formula).evaluate(names()); }

std::string Session::expand(std::string_view text) {
  return substitute(
      text, {.variable = [this](std::string_view name) { return variables.text(name, names()); },
             .formula = [this](std::string_view formula,
                               std::string_view format) { return io::NumberFormat(format)(evaluate(formula)); }});
}

void Session::report_engine_warnings() {
  for (const std::string& warning : workspace.simulation.take_warnings()) log.warn(warning);
}

void Session::ensure_forces() {
  if (workspace.progress.is_active) return;
  workspace.require_box();
  if (workspace.simulation.has_forces()) return;
  for (const auto& fix : workspace.fixes) fix->bind(*this);
  workspace.simulation.begin_run(workspace.simulation.step(), workspace.simulation.step());
  workspace.forces_are_provisional = true;
}

void Session::reset_step(std::int64_t step) {
  if (step == workspace.simulation.step()) return;
  workspace.reset_step(step);
  for (const auto& fix : workspace.fixes) fix->step_was_reset(*this);
  workspace.outputs.step_was_reset(*this);
}

}  // namespace lockstep::script
