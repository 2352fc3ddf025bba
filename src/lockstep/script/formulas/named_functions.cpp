#include "lockstep/script/formulas/named_functions.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "lockstep/model/link_styles.hpp"
#include "lockstep/physics/style_info.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {
namespace {

using Words = NamedFunction::Words;
using Vector = std::vector<double>;

Names split(std::string_view text, char separator) {
  Names parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
  }
  return parts;
}

bool is_among(const Names& names, std::string_view name) { return std::ranges::find(names, name) != names.end(); }

Instruction known_truth(bool holds) { return Instruction::number(holds ? 1 : 0); }

double total(const Vector& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

Vector& not_empty(Vector& values) {
  if (values.empty()) throw Error("the vector has no elements yet");
  return values;
}

// NOLINTBEGIN(performance-unnecessary-value-param): they share a signature with the sorts
Vector sum(Vector values) { return {total(values)}; }
Vector least(Vector values) { return {std::ranges::min(not_empty(values))}; }
Vector largest(Vector values) { return {std::ranges::max(not_empty(values))}; }
Vector mean(Vector values) { return {total(not_empty(values)) / static_cast<double>(values.size())}; }

Vector slope(Vector values) {
  constexpr double kVertical = 1e20;
  if (values.size() < 2) return {kVertical};
  const auto count = static_cast<double>(values.size());
  double offset = -0.5 * (count - 1);
  double moment = 0;
  for (const double value : values) moment += offset++ * (value - values[0]);
  return {12 * moment / (count * (count * count - 1))};
}
// NOLINTEND(performance-unnecessary-value-param)

Vector trapezoid_sum(Vector values) {
  if (!values.empty()) values.front() /= 2;
  if (values.size() > 1) values.back() /= 2;
  return {total(values)};
}

template <class Order>
Vector sorted(Vector values) {
  std::ranges::stable_sort(values, Order{});
  return values;
}

Instruction bind_next(Session& session, const Words& words) {
  const auto advance = [&session, words](auto value) {
    session.variables.advance(words);
    return value;
  };
  const Variable::Style style = session.variables.find(words[0]).style;
  if (style == Variable::Style::file) {
    return Instruction::reading([=, &session] { return advance(variable_number(session, words[0])); });
  }
  if (style != Variable::Style::atomfile) throw Error(fmt::format("`{}` is no file or atomfile variable", words[0]));
  return {.reads = Reads::state, .values = [=, &session] { return advance(variable_per_atom(session, words[0])); }};
}

Instruction bind_is_file(Session& session, const Words& words) {
  return Instruction::reading(
      [&session, path = words[0]] { return access(session.files.for_reading(path).c_str(), R_OK) == 0 ? 1.0 : 0.0; });
}

Instruction bind_is_timeout(Session& session, const Words& /*words*/) {
  return Instruction::reading([&session] { return session.timer.has_expired() ? 1.0 : 0.0; });
}

Instruction bind_is_defined(Session& session, const Words& words) {
  const Workspace& workspace = session.workspace;
  const std::string& id = words[1];
  const auto has_id = [&](const auto& producer) { return producer->id() == id; };
  if (words[0] == "compute") return known_truth(std::ranges::any_of(workspace.computes, has_id));
  if (words[0] == "fix") return known_truth(std::ranges::any_of(workspace.fixes, has_id));
  if (words[0] == "dump") return known_truth(workspace.outputs.dumps.contains(id));
  if (words[0] == "region") return known_truth(workspace.regions.contains(id));
  if (words[0] == "variable") return known_truth(session.variables.table().contains(id));
  try {
    return known_truth(workspace.groups.find(id) != 0);
  } catch (const Error&) {
    return known_truth(false);
  }
}

Instruction bind_is_available(Session& /*session*/, const Words& words) {
  if (words[0] == "command") return known_truth(is_command(words[1]));
  if (words[0] == "compute") return known_truth(is_among(names_in(compute_styles()), words[1]));
  if (words[0] == "fix") return known_truth(is_among(names_in(fix_styles()), words[1]));
  if (words[0] == "pair_style") return known_truth(find_style(pair_styles(), words[1]) != nullptr);
  for (const LinkKind kind : kLinkKinds) {
    if (words[0] == std::string(name_of(kind)) + "_style")
      return known_truth(is_among(link_style_names(kind), words[1]));
  }
  return known_truth(false);
}

Instruction bind_is_active(Session& session, const Words& words) {
  const ForceField& field = session.workspace.definition().force_field;
  const auto is_style = [&](const std::string& style) {
    return known_truth(words[1] == (style.empty() ? "none" : style));
  };
  if (words[0] == "pair_style") return is_style(field.pair.style);
  for (const LinkKind kind : kLinkKinds) {
    if (words[0] == std::string(name_of(kind)) + "_style") return is_style(field.of(kind).style);
  }
  if (words[0] == "run_style") return is_style("verlet");
  if (words[0].ends_with("_style")) return is_style("");
  if (words[0] == "package") return known_truth(false);
  return known_truth((words[1] == "tail" && field.pair.tail) || (words[1] == "shift" && field.pair.shift));
}

Instruction bind_setting(Session& session, const Words& words) {
  const System& system = session.workspace.definition();
  const std::string& name = words[0];
  if (name == "box_exist") return known_truth(session.workspace.has_box);
  if (name == "dimension") return Instruction::number(system.box.dimension);
  if (name == "ntypes") return Instruction::number(system.atom_types());
  if (name == "nbondtypes") return Instruction::number(system.bond_types);
  if (name == "nangletypes") return Instruction::number(system.angle_types);
  if (name == "ndihedraltypes") return Instruction::number(system.types_of(LinkKind::dihedral));
  if (name == "nimpropertypes") return Instruction::number(system.types_of(LinkKind::improper));
  if (name == "triclinic") return known_truth(system.box.is_triclinic);
  // One rank, whatever the threads: a script must not see the machine.
  return known_truth(name.ends_with("_size") || name == "nthreads");
}

constexpr NamedFunction kNamedFunctions[] = {
    {.name = "sum", .syntax = "", .of_vector = sum},
    {.name = "min", .syntax = "", .of_vector = least},
    {.name = "max", .syntax = "", .of_vector = largest},
    {.name = "ave", .syntax = "", .of_vector = mean},
    {.name = "trap", .syntax = "", .of_vector = trapezoid_sum},
    {.name = "slope", .syntax = "", .of_vector = slope},
    {.name = "sort", .syntax = "", .of_vector = sorted<std::less<>>, .gives_vector = true},
    {.name = "rsort", .syntax = "", .of_vector = sorted<std::greater<>>, .gives_vector = true},
    {"next", "VARIABLE", bind_next},
    {"is_file", "PATH", bind_is_file},
    {"is_timeout", "", bind_is_timeout},
    {"is_defined", "compute|dump|fix|group|region|variable,ID", bind_is_defined},
    {"is_available", "command|compute|fix|pair_style|bond_style|angle_style|dihedral_style|improper_style|feature,NAME",
     bind_is_available},
    {"is_active",
     "package|pair|pair_style|bond_style|angle_style|dihedral_style|improper_style|kspace_style|run_style,NAME",
     bind_is_active},
    {"extract_setting",
     "box_exist|dimension|triclinic|ntypes|nbondtypes|nangletypes|ndihedraltypes|nimpropertypes|nthreads|world_rank|"
     "world_size|universe_rank|universe_size",
     bind_setting},
};

}  // namespace

void NamedFunction::check(const Words& words) const {
  const std::size_t bracket = syntax.find('[');
  const Names required = split(syntax.substr(0, bracket), ',');
  if (words.size() < required.size() || words.size() > required.size() + (bracket == std::string_view::npos ? 0 : 1)) {
    throw Error(fmt::format("the form of `{0}` is `{0}({1})`", name, syntax));
  }
  for (std::size_t index = 0; index < required.size(); ++index) {
    const Names choices = split(required[index], '|');
    if (choices.size() > 1 && !is_among(choices, words[index])) {
      throw Error(unsupported(fmt::format("argument of `{}`", name), words[index], choices));
    }
  }
}

std::span<const NamedFunction> named_functions() {
  static const std::vector<NamedFunction> all = joined(kNamedFunctions, group_functions());
  return all;
}

const NamedFunction* find_named_function(std::string_view name) {
  const auto found = std::ranges::find(named_functions(), name, &NamedFunction::name);
  return found == named_functions().end() ? nullptr : &*found;
}

}  // namespace lockstep::script
