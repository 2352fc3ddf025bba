#include <fmt/core.h>

#include <algorithm>

#include "lockstep/script/boxes/pressure_keywords.hpp"
#include "lockstep/script/registry.hpp"

namespace lockstep::script {
namespace {

/// A Deform::Change before its units and variables are known.
struct GivenChange {
  using Style = Deform::Style;

  GivenChange(Arguments& arguments, bool is_length)
      : style(static_cast<Style>(arguments.index_among(
            "style of deformation",
            {"final", "delta", "scale", "vel", "erate", "trate", "volume", "wiggle", "variable"}))) {
    if (!is_length && (style == Style::scale || style == Style::volume))
      throw SyntaxError("`scale` and `volume` are for lengths, not tilts");
    if (style == Style::variable) {
      for (Value& value : values) {
        if (!arguments.peek().starts_with("v_"))
          throw SyntaxError("`variable` takes two variables: the change and its rate");
        value = Value::parse(arguments, "the variable");
      }
      return;
    }
    if (style != Style::volume)
      values[0].number = style == Style::scale ? arguments.positive("the factor") : arguments.real("the value");
    if (style == Style::wiggle) values[1].number = arguments.positive("the period");
    if (is_length && (style == Style::final || style == Style::delta))
      values[1].number = arguments.real("the value for the upper face");
  }

  Deform::Change bound(const Binder& binder, double unit) const {
    if (style == Style::variable) return {style, {}, binder.parameter(values[0]), binder.parameter(values[1])};
    const bool is_ratio = style == Style::scale || style == Style::erate || style == Style::trate;
    return {style, {values[0].number * (is_ratio ? 1 : unit), values[1].number * (style == Style::wiggle ? 1 : unit)}};
  }

  Style style;
  std::array<Value, 2> values;
};

void require_volume_partner(const std::array<std::optional<GivenChange>, 6>& changes) {
  int keepers = 0;
  int others = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (changes[axis]) ++(changes[axis]->style == Deform::Style::volume ? keepers : others);
  }
  if (keepers > 0 && others == 0) throw SyntaxError("`volume` needs another length that changes in some other style");
}

FixMaker parse_deform(Arguments& arguments) {
  Deform given{.every = arguments.steps("the interval", 1)};
  std::array<std::optional<GivenChange>, 6> changes;
  LengthUnits units;
  Names names = kBoxComponents;
  names.insert(names.end(), {"remap", "flip", "units"});
  do {
    const std::size_t at = arguments.index_among("keyword here", names);
    if (at < 6) changes[at].emplace(arguments, at < 3);
    if (names[at] == "remap")
      given.remap = static_cast<Deform::Remap>(arguments.index_among("value of `remap`", {"x", "v", "none"}));
    if (names[at] == "flip") given.flips = arguments.yes_or_no("flip");
    if (names[at] == "units") units.parse(arguments);
  } while (!arguments.empty());
  require_volume_partner(changes);
  return engine_fix({}, [=](const Binder& binder) {
    Deform style = given;
    for (int at = 0; at < 6; ++at) {
      if (changes[at])
        style.changes[at] = changes[at]->bound(binder, binder.length(units, at < 3 ? at : at == 5 ? 1 : 0));
    }
    return style;
  });
}

}  // namespace

std::vector<FixSyntax> deform_fix_styles() {
  return {{"deform",
           "N x|y|z|xy|xz|yz final|delta|scale|vel|erate|trate|volume|wiggle|variable VALUE... [remap x|v|none] [flip "
           "yes|no] "
           "[units lattice|box]",
           parse_deform}};
}

}  // namespace lockstep::script
