#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/setup_random.hpp"
#include "lockstep/model/spheres.hpp"
#include "lockstep/script/commands/atom_numbers.hpp"
#include "lockstep/script/commands/building.hpp"

namespace lockstep::script {
namespace {

Selection parse_set_selection(Arguments& arguments) {
  const std::string_view style = arguments.one_of("set style", {"atom", "type", "mol", "group", "region"});
  if (style == "region") return select_in_region(arguments.word("the region"));
  if (style == "group") return select_in_group(arguments.word("the group"));
  if (style == "mol" && arguments.accept("0")) return select_by_value(style, {{0, 0}});
  const TypeRange range = arguments.type_range("the atom, type or molecule");
  return select_by_value(style, {{range.first, range.last.value_or(kLargestAtomId)}});
}

/// One keyword. It changes the chosen atoms, or throws and changes none, and says how many settings it made.
using Setting = std::function<std::size_t(Session&, const Indices&)>;

void require_whole(double value, std::string_view what, double least, double most) {
  if (value >= least && value <= most && value == std::floor(value)) return;
  throw Error(fmt::format("{} must be a whole number from {} to {}, not {}", what, least, most, value));
}

std::size_t assign_type(Workspace& workspace, const Indices& chosen, int type) {
  workspace.require_atom_type(type);
  workspace.edit().atoms.change_at(chosen, [&](std::size_t /*index*/, Atom& atom) { atom.type = type; });
  return chosen.size();
}

Setting parse_type_fraction(Arguments& arguments) {
  const int type = arguments.count("the atom type");
  const double fraction = parse_fraction(arguments);
  const std::int32_t seed = arguments.seed();
  return [=](Session& session, const Indices& chosen) {
    Indices drawn;
    session.workspace.simulation.system().atoms.visit_at(chosen, [&](std::size_t index, const Atom& atom) {
      if (SetupRandom::at(seed, atom.position).uniform() <= fraction) drawn.push_back(index);
    });
    return assign_type(session.workspace, drawn, type);
  };
}

Setting parse_type_share(Arguments& arguments, bool is_fraction) {
  const int type = arguments.count("the atom type");
  const Share share(arguments, is_fraction);
  const std::int32_t seed = parse_short_seed(arguments);
  return [=](Session& session, const Indices& chosen) {
    Indices drawn = share.draw(chosen.size(), seed);
    for (std::size_t& index : drawn) index = chosen[index];
    return assign_type(session.workspace, drawn, type);
  };
}

Setting parse_link_type(Arguments& arguments, LinkKind kind) {
  return [=, type = arguments.count("the type")](Session& session, const Indices& chosen) {
    require_link_type(session.workspace, kind, type);
    System& system = session.workspace.edit();
    const auto is_chosen = [&](std::size_t index) { return std::ranges::binary_search(chosen, index); };
    const IdIndex ids = IdIndex::of(system.atoms);
    std::size_t changed = 0;
    visit_links(system, kind, [&](auto& active, auto& /*idle*/) {
      for (auto& link : active.change_each()) {
        if (count_ends(ids, link, is_chosen) < ends_of(link).size()) continue;
        link.type = type;
        ++changed;
      }
    });
    return changed;
  };
}

Sphere changed_sphere(Sphere sphere, std::string_view keyword, double value) {
  const bool is_size = keyword == "diameter";
  if (is_size) sphere.radius = value / 2;
  if (keyword == "mass") sphere.mass = value;
  if (keyword == "density") sphere.mass = mass_at_density(sphere.radius, value);
  if (keyword == "density/disc")
    sphere.mass = sphere.radius > 0 ? std::numbers::pi * sphere.radius * sphere.radius * value : value;
  if (sphere.radius >= 0 && sphere.mass > 0 && std::isfinite(sphere.radius + sphere.mass)) return sphere;
  throw Error(
      fmt::format("`{}` cannot be {}; it must be finite and {}", keyword, value, is_size ? "0 or more" : "above 0"));
}

Setting parse_sphere_setting(std::string_view keyword, Arguments& arguments) {
  return [=, numbers = AtomNumbers(arguments, "the value")](Session& session, const Indices& chosen) {
    Workspace& workspace = session.workspace;
    io::require_spheres(workspace.atom_style);
    if (keyword == "density/disc" && workspace.definition().box.dimension != 2)
      throw Error("`density/disc` is for two dimensions; use `density`");
    const AtomNumbers::Values values = numbers.evaluate(session);
    std::vector<Sphere> spheres = spheres_by_atom(workspace.definition());
    for (const std::size_t index : chosen) spheres[index] = changed_sphere(spheres[index], keyword, values[index]);
    set_spheres(workspace.edit(), spheres);
    return chosen.size();
  };
}

/// One number of an atom. `name` is a keyword, or `image`.
struct Property {
  std::string_view name;
  int axis = 0;

  void check(const Workspace& workspace, double value) const {
    constexpr double kLargestImage = 1e6;
    const Box& box = workspace.definition().box;
    if (name == "type") {
      require_whole(value, name, 1, kLargestAtomId);
      workspace.require_atom_type(static_cast<int>(value));
    } else if (name == "mol") {
      require_whole(value, name, 0, kLargestAtomId);
    } else if (name == "image") {
      require_whole(value, "an image flag", -kLargestImage, kLargestImage);
      if (value != 0 && !box.is_periodic(axis)) throw Error("an axis that is not periodic has no image flag but 0");
    } else if (name == "vz" && value != 0) {
      workspace.require_axis_of_motion(2);
    } else if (name.size() == 1) {
      Atom trial{.position = box.lo};
      trial.position[axis] = value;
      box.wrap(trial.position, trial.image);
    }
  }

  void assign(Atom& atom, double value) const {
    if (name == "type" || name == "mol") {
      (name == "type" ? atom.type : atom.molecule) = static_cast<std::int32_t>(value);
    } else if (name == "image") {
      atom.image[axis] = static_cast<std::int32_t>(value);
    } else if (name == "charge") {
      atom.charge = value;
    } else {
      (name[0] == 'v' ? atom.velocity : atom.position)[axis] = value;
    }
  }
};

Setting parse_properties(std::string_view keyword, Arguments& arguments) {
  std::vector<std::pair<Property, AtomNumbers>> given;
  if (keyword == "image") {
    for (int axis = 0; axis < 3; ++axis) {
      if (!arguments.accept("NULL"))
        given.emplace_back(Property{keyword, axis}, AtomNumbers(arguments, "an image flag"));
    }
  } else {
    given.emplace_back(Property{keyword, std::max(0, keyword.back() - 'x')}, AtomNumbers(arguments, "the value"));
  }
  return [=](Session& session, const Indices& chosen) {
    Workspace& workspace = session.workspace;
    if (keyword == "mol") io::require_molecules(workspace.atom_style);
    if (keyword == "charge") io::require_charges(workspace.atom_style);
    std::vector<AtomNumbers::Values> values;
    for (const auto& [property, numbers] : given) {
      values.push_back(numbers.evaluate(session));
      if (values.back().each.empty()) {
        property.check(workspace, values.back().common);
        continue;
      }
      for (const std::size_t index : chosen) property.check(workspace, values.back()[index]);
    }
    workspace.edit().atoms.change_at(chosen, [&](std::size_t index, Atom& atom) {
      for (std::size_t part = 0; part < given.size(); ++part) given[part].first.assign(atom, values[part][index]);
    });
    return chosen.size();
  };
}

Setting parse_setting(std::string_view keyword, Arguments& arguments) {
  if (keyword == "type/fraction") return parse_type_fraction(arguments);
  if (keyword.starts_with("type/")) return parse_type_share(arguments, keyword == "type/ratio");
  if (const std::optional<LinkKind> kind = link_kind_in(keyword)) return parse_link_type(arguments, *kind);
  if (keyword == "mass" || keyword == "diameter" || keyword.starts_with("density"))
    return parse_sphere_setting(keyword, arguments);
  return parse_properties(keyword, arguments);
}

Action parse_set(Arguments& arguments) {
  const Selection select = parse_set_selection(arguments);
  std::vector<std::pair<std::string_view, Setting>> settings;
  bool moves = false;
  do {
    const std::string_view keyword = arguments.keyword({"type",        "type/fraction",
                                                        "type/ratio",  "type/subset",
                                                        "mol",         "x",
                                                        "y",           "z",
                                                        "vx",          "vy",
                                                        "vz",          "charge",
                                                        "image",       "bond",
                                                        "angle",       "dihedral",
                                                        "improper",    "mass",
                                                        "diameter",    "density",
                                                        "density/disc"});
    settings.emplace_back(keyword, parse_setting(keyword, arguments));
    moves = moves || keyword.size() == 1;
  } while (!arguments.empty());
  return [=](Session& session) {
    session.workspace.require_box();
    const Indices chosen = select(session);
    session.log.write("Setting atom values ...\n");
    for (const auto& [keyword, setting] : settings) {
      session.log.write(fmt::format("  {} settings made for {}\n", setting(session, chosen), keyword));
      settle_masses(session.workspace.edit());
    }
    // Left to the next forces, the wrap would let a `print` of the energy change what later commands see.
    System& system = session.workspace.edit();
    if (system.box.is_loose && !moves) return;
    system.atoms.change_at(chosen,
                           [&](std::size_t /*index*/, Atom& atom) { system.box.wrap(atom.position, atom.image); });
  };
}

constexpr Command kSetCommands[] = {
    {"set",
     "atom|type|mol|group|region ID [type|mol|x|y|z|vx|vy|vz|charge VALUE] [type/fraction|type/ratio TYPE FRACTION "
     "SEED] "
     "[type/subset TYPE N SEED] [image NX NY NZ] [bond|angle|dihedral|improper TYPE] "
     "[mass|diameter|density|density/disc VALUE]",
     parse_set},
};

}  // namespace

std::vector<Command> set_commands() { return joined(kSetCommands); }

}  // namespace lockstep::script
