// Commands that choose the potentials of bonds, angles, dihedrals and impropers.
#include <algorithm>

#include "lockstep/io/link_coefficients.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/link_styles.hpp"
#include "lockstep/script/commands/exclusions.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

bool& skips_link_coefficients(Workspace& workspace, LinkKind kind) {
  return *std::array{&workspace.skips_bond_coefficients, &workspace.skips_angle_coefficients,
                     &workspace.skips_dihedral_coefficients,
                     &workspace.skips_improper_coefficients}[static_cast<int>(kind)];
}

std::string parse_link_style_name(Arguments& arguments, LinkKind kind, const Names& names) {
  return std::string(names[arguments.index_among(std::string(name_of(kind)) + " style", names, true)]);
}

void parse_link_settings(Arguments& arguments, std::string_view style, std::vector<std::string>& settings) {
  if (style == "table") {
    settings.emplace_back(arguments.one_of("kind of interpolation", {"linear", "spline"}));
    settings.push_back(std::to_string(arguments.integer("the number of points", 2, LinkStyle::kMostPoints)));
  } else if (style == "formula") {
    settings.push_back(arguments.word("the formula"));
    std::replace(settings.back().begin(), settings.back().end(), kSomeNumber, '1');
  } else if (style == "zero" && arguments.accept("nocoeff")) {
    settings.emplace_back("nocoeff");
  }
}

BondField parse_link_field(Arguments& arguments, LinkKind kind) {
  Names names = link_style_names(kind);
  BondField field{parse_link_style_name(arguments, kind, names)};
  if (field.style == "none") return {};
  parse_link_settings(arguments, field.style, field.settings);
  if (field.style == "hybrid") {
    std::erase(names, "hybrid");
    std::erase(names, "none");
    do {
      const std::string style = parse_link_style_name(arguments, kind, names);
      field.settings.push_back(style);
      parse_link_settings(arguments, style, field.settings);
    } while (!arguments.empty());
  }
  try {
    const LinkStyles checked(kind, field);
  } catch (const Error& error) {
    throw SyntaxError(error.what());
  }
  return field;
}

Action parse_link_style(Arguments& arguments, LinkKind kind) {
  return [kind, field = parse_link_field(arguments, kind)](Session& session) {
    Workspace& workspace = session.workspace;
    if (!field.style.empty()) io::require_links(workspace.atom_style, kind);
    workspace.edit().force_field.of(kind) = field;
    skips_link_coefficients(workspace, kind) = field.style == "zero" && !field.settings.empty();
  };
}

/// The style is not known yet, but only those that take nothing but numbers begin with one.
void check_link_numbers(Arguments words, LinkKind kind) {
  if (find_style(built_in_styles(kind), words.peek()) != nullptr) words.word("the style");
  if (!io::parse_real(words.peek())) return;
  while (!words.empty()) words.real("a coefficient");
}

Action parse_link_coeff(Arguments& arguments, LinkKind kind) {
  const std::string what = std::string(name_of(kind)) + " type";
  const TypeRange types = arguments.type_range("the " + what);
  check_link_numbers(arguments, kind);
  const std::vector<std::string> words = arguments.rest();
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    const auto [first, last] = types.within(workspace.definition().types_of(kind), what);
    io::set_link_coefficients(kind, workspace.edit().force_field.of(kind), first, last,
                              skips_link_coefficients(workspace, kind) ? std::span<const std::string>() : words,
                              {session.files, std::string(workspace.definition().units.name)});
  };
}

template <Action (*Parse)(Arguments&, LinkKind), LinkKind Kind>
Action for_links(Arguments& arguments) {
  return Parse(arguments, Kind);
}

constexpr std::string_view kStylesWithCurves =
    "STYLE | table linear|spline N | formula ENERGY | zero [nocoeff] | hybrid STYLE... | none";
constexpr std::string_view kCurveCoefficients = "TYPES [STYLE] COEFFICIENT... | FILE KEYWORD | NAME=VALUE...";
constexpr std::string_view kTorsionStyles = "STYLE | zero [nocoeff] | hybrid STYLE... | none";
constexpr std::string_view kTorsionCoefficients = "TYPES [STYLE] COEFFICIENT...";

constexpr Command kLinkCommands[] = {
    {"bond_style", kStylesWithCurves, for_links<parse_link_style, LinkKind::bond>},
    {"bond_coeff", kCurveCoefficients, for_links<parse_link_coeff, LinkKind::bond>},
    {"angle_style", kStylesWithCurves, for_links<parse_link_style, LinkKind::angle>},
    {"angle_coeff", kCurveCoefficients, for_links<parse_link_coeff, LinkKind::angle>},
    {"dihedral_style", kTorsionStyles, for_links<parse_link_style, LinkKind::dihedral>},
    {"dihedral_coeff", kTorsionCoefficients, for_links<parse_link_coeff, LinkKind::dihedral>},
    {"improper_style", kTorsionStyles, for_links<parse_link_style, LinkKind::improper>},
    {"improper_coeff", kTorsionCoefficients, for_links<parse_link_coeff, LinkKind::improper>},
    {"special_bonds", "[lj|lj/coul|coul W12 W13 W14] [amber|charmm|dreiding|fene] [angle|dihedral yes|no]",
     parse_special_bonds},
};

}  // namespace

std::vector<Command> link_commands() { return joined(kLinkCommands); }

}  // namespace lockstep::script
