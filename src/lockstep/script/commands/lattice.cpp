#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/commands/lengths.hpp"

namespace lockstep::script {
namespace {

void parse_lattice_keywords(Arguments& arguments, bool is_custom, LatticeDefinition& lattice) {
  const auto fractions = [&](std::string_view keyword) {
    const Vec3<double> point = parse_vector(arguments, "a coordinate");
    if (std::ranges::any_of(point.component, [](double x) { return x < 0 || x >= 1; })) {
      throw Error(fmt::format("the coordinates of `{}` must be at least 0 and below 1", keyword));
    }
    return point;
  };
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"origin", "orient", "spacing", "a1", "a2", "a3", "basis"});
    if (keyword == "origin") {
      lattice.origin = fractions(keyword);
    } else if (keyword == "orient") {
      for (double& index : lattice.orientation[parse_axis(arguments)].component) {
        index = static_cast<double>(arguments.integer("a crystal direction", -1'000'000, 1'000'000));
      }
    } else if (keyword == "spacing") {
      lattice.spacing = {arguments.positive("a spacing"), arguments.positive("a spacing"),
                         arguments.positive("a spacing")};
    } else if (!is_custom) {
      throw SyntaxError(fmt::format("`{}` belongs to `lattice custom` only", keyword));
    } else if (keyword == "basis") {
      lattice.cell.basis.push_back(fractions(keyword));
    } else {
      lattice.cell.edges[keyword[1] - '1'] = parse_vector(arguments, "a coordinate");
    }
  }
}

void use_lattice(Session& session, Lattice lattice) {
  const Vec3<double> spacing = lattice.spacing();
  session.workspace.lattice = std::move(lattice);
  session.log.write(
      fmt::format("Lattice spacing in x,y,z = {:.8g} {:.8g} {:.8g}\n", spacing[0], spacing[1], spacing[2]));
}

Action parse_lattice(Arguments& arguments) {
  Names styles = names_in(standard_cells());
  styles.insert(styles.end(), {"custom", "none"});
  const std::size_t style = arguments.index_among("lattice style", styles);
  if (styles[style] == "none") {
    return [spacing = arguments.positive("the spacing")](Session& session) { use_lattice(session, Lattice(spacing)); };
  }
  const NamedCell* const named = style < standard_cells().size() ? &standard_cells()[style] : nullptr;
  LatticeDefinition lattice;
  if (named != nullptr) lattice.cell = named->cell;
  lattice.scale = arguments.positive("the density or lattice constant");
  parse_lattice_keywords(arguments, named == nullptr, lattice);
  return [=](Session& session) {
    const int dimension = session.workspace.definition().box.dimension;
    if (named != nullptr && named->dimension != dimension) {
      throw Error(fmt::format("lattice {} needs `dimension {}` before it", named->name, named->dimension));
    }
    use_lattice(session, Lattice(lattice, dimension, session.workspace.definition().units));
  };
}

constexpr Command kLatticeCommands[] = {
    {"lattice",
     "none|sc|bcc|fcc|hcp|diamond|sq|sq2|hex|custom SCALE [origin X Y Z] [orient x|y|z I J K] [spacing X Y Z] "
     "[a1|a2|a3|basis X Y Z]",
     parse_lattice},
};

}  // namespace

std::vector<Command> lattice_commands() { return joined(kLatticeCommands); }

}  // namespace lockstep::script
