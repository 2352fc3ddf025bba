// Commands that choose the potentials of bonds, angles, dihedrals and impropers.
#include "lockstep/io/link_coefficients.hpp"
#include "lockstep/physics/style_info.hpp"
#include "lockstep/script/commands/exclusions.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

bool& skips_link_coefficients(Workspace& workspace, LinkKind kind) {
  return kind == LinkKind::bond ? workspace.skips_bond_coefficients : workspace.skips_angle_coefficients;
}

void require_links(const Workspace& workspace, LinkKind kind) {
  if (kind == LinkKind::bond) return workspace.require_bonds();
  if (io::has_angles(workspace.atom_style)) return;
  throw Error("this atom style has no angles; put `atom_style angle` before the box is made");
}

template <LinkKind Kind>
Action parse_link_style(Arguments& arguments) {
  const std::span<const StyleInfo> styles = Kind == LinkKind::bond ? bond_styles() : angle_styles();
  Names names = names_in(styles);
  names.emplace_back("none");
  const StyleInfo* const style =
      find_style(styles, names[arguments.index_among(std::string(name_of(Kind)) + " style", names, true)]);
  const bool nocoeff = style != nullptr && style->coefficients.empty() && arguments.accept("nocoeff");
  return [=](Session& session) {
    if (style != nullptr) require_links(session.workspace, Kind);
    session.workspace.edit().force_field.of(Kind) = {std::string(style != nullptr ? style->name : "")};
    skips_link_coefficients(session.workspace, Kind) = nocoeff;
  };
}

template <LinkKind Kind>
Action parse_link_coeff(Arguments& arguments) {
  const std::string what = std::string(name_of(Kind)) + " type";
  const TypeRange types = arguments.type_range("the " + what);
  Arguments numbers = arguments;
  while (!numbers.empty()) numbers.real("a coefficient");
  const std::vector<std::string> words = arguments.rest();
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    const auto [first, last] = types.within(workspace.definition().types_of(Kind), what);
    io::set_link_coefficients(Kind, workspace.edit().force_field.of(Kind), first, last,
                              skips_link_coefficients(workspace, Kind) ? std::span<const std::string>() : words);
  };
}

constexpr Command kLinkCommands[] = {
    {"bond_style", "STYLE | zero [nocoeff] | none", parse_link_style<LinkKind::bond>},
    {"bond_coeff", "TYPES COEFFICIENT...", parse_link_coeff<LinkKind::bond>},
    {"angle_style", "STYLE | zero [nocoeff] | none", parse_link_style<LinkKind::angle>},
    {"angle_coeff", "TYPES COEFFICIENT...", parse_link_coeff<LinkKind::angle>},
    {"special_bonds", "[lj|lj/coul|coul W12 W13 W14] [amber|charmm|dreiding|fene] [angle|dihedral yes|no]",
     parse_special_bonds},
};

}  // namespace

std::vector<Command> link_commands() { return joined(kLinkCommands); }

}  // namespace lockstep::script
