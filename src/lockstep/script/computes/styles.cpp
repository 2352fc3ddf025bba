#include "lockstep/script/computes/styles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/computes/temperature.hpp"
#include "lockstep/script/local/local_compute.hpp"
#include "lockstep/script/measures/styles.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

Action parse_compute(Arguments& arguments) {
  static const std::vector<ComputeSyntax> styles = compute_styles();
  const std::string id = arguments.name("the compute's id");
  const std::string group = arguments.word("the group");
  const ComputeSyntax& syntax = styles[arguments.index_among("compute style", names_in(styles), true)];
  arguments.set_usage(
      fmt::format("compute ID GROUP {}{}{}", syntax.name, syntax.syntax.empty() ? "" : " ", syntax.syntax));
  return [=, make = syntax.parse(arguments), style = std::string(syntax.name)](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    if (std::ranges::find(workspace.computes, id, &Compute::id) != workspace.computes.end())
      throw Mistake(fmt::format("compute `{0}` exists already; choose another id, or put `uncompute {0}` first", id));
    workspace.computes.push_back(make(session, {id, style, workspace.groups.find(group)}));
  };
}

Action parse_uncompute(Arguments& arguments) {
  return [id = arguments.name("the compute's id")](Session& session) {
    session.workspace.compute(id).remove(session);
    std::erase_if(session.workspace.computes, [&](const auto& compute) { return compute->id() == id; });
  };
}

Action parse_compute_modify(Arguments& arguments) {
  const std::string id = arguments.name("the compute's id");
  std::optional<double> removed_degrees;
  std::optional<std::string> temperature;
  do {
    const std::string_view keyword = arguments.keyword({"extra/dof", "extra", "dynamic/dof", "dynamic", "temp"});
    if (keyword.starts_with("extra")) removed_degrees = arguments.real("the number of degrees of freedom");
    if (keyword == "temp") temperature = arguments.name("the temperature compute");
    // Degrees of freedom always follow the number of atoms.
    if (keyword.starts_with("dynamic")) arguments.yes_or_no(keyword);
  } while (!arguments.empty());
  return [=](Session& session) {
    Compute& compute = session.workspace.compute(id);
    if (temperature) {
      if (const std::string& style = compute.identity().style; style != "pressure")
        throw Error(fmt::format("compute `{}` ({}) takes no `temp`; only a pressure does", id, style));
      thermometer_of(session, *temperature);
      compute.use_temperature(*temperature);
    }
    if (removed_degrees) remove_degrees(compute, *removed_degrees);
  };
}

constexpr Command kCommands[] = {
    {"compute", "ID GROUP STYLE ARGUMENT...", parse_compute},
    {"compute_modify", "ID [extra/dof|extra N] [dynamic/dof|dynamic yes|no] [temp COMPUTE]", parse_compute_modify},
    {"uncompute", "ID", parse_uncompute},
};

}  // namespace

std::vector<Command> compute_commands() { return joined(kCommands); }

std::vector<ComputeSyntax> compute_styles() {
  return joined(temperature_styles(), profile_styles(), energy_styles(), per_atom_styles(), motion_styles(),
                reduce_styles(), neighbour_styles(), rdf_styles(), chunk_atom_styles(), per_chunk_styles(),
                heat_flux_styles(), group_pair_styles(), bond_order_styles(), structure_factor_styles(),
                local_styles());
}

}  // namespace lockstep::script
