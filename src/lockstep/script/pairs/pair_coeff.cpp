#include <cstdlib>
#include <filesystem>
#include <utility>

#include "lockstep/io/potentials/pair_lines.hpp"
#include "lockstep/model/coefficients.hpp"
#include "lockstep/script/pairs/commands.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// A file that is not where its name says is looked for in the folders of LAMMPS_POTENTIALS.
std::string locate_potential(const Session& session, const std::string& name) {
  std::string path = session.files.for_reading(name);
  const auto own = session.environment.find("LAMMPS_POTENTIALS");
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment of the process
  const char* const folders = own != session.environment.end() ? own->second.c_str() : std::getenv("LAMMPS_POTENTIALS");
  std::error_code ignored;
  if (folders == nullptr || std::filesystem::exists(path, ignored)) return path;
  for (std::string_view rest = folders; !rest.empty();) {
    const std::string_view folder = rest.substr(0, rest.find(':'));
    rest.remove_prefix(std::min(rest.size(), folder.size() + 1));
    const std::string other = session.files.for_reading(folder / std::filesystem::path(name).filename());
    if (std::filesystem::exists(other, ignored)) return other;
  }
  return path;
}

/// Words that begin with a number are all numbers in every style, so they can be judged before the script runs.
void check_plain_coefficients(Arguments arguments) {
  if (!is_number_next(arguments) && !arguments.peek().starts_with("v_")) return;
  while (!arguments.empty() && !is_pair_switch(arguments.peek())) arguments.real("a coefficient");
  if (!arguments.empty()) arguments.word("a switch");
  arguments.finish();
}

bool has_coulomb_term(const PairField& field) {
  for (const PairField& part : field.parts) {
    if (has_coulomb_term(part)) return true;
  }
  return field.style.find("coul/") != std::string::npos;
}

}  // namespace

Action parse_pair_coeff(Arguments& arguments) {
  TypeRange first = arguments.type_range("the first atom type");
  TypeRange second = arguments.type_range("the second atom type");
  if (first.last == first.first && second.last == second.first && first.first > second.first) std::swap(first, second);
  check_plain_coefficients(arguments);
  return [=, words = arguments.rest()](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    if (has_coulomb_term(workspace.definition().force_field.pair)) io::require_charges(workspace.atom_style);
    const int types = workspace.definition().atom_types();
    const io::PairLine line{first.within(types, "atom type"), second.within(types, "atom type"),
                            std::span(words).first(workspace.skips_pair_coefficients ? 0 : words.size()),
                            [&](const std::string& name) { return locate_potential(session, name); }};
    if (line.first_types.first > line.second_types.second)
      throw Error("the ranges hold no pair of types I <= J; swap them");
    io::set_pair_coefficients(workspace.edit(), line);
  };
}

}  // namespace lockstep::script
