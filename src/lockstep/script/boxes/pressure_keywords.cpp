#include "lockstep/script/boxes/pressure_keywords.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lockstep::script {

Names PressureKeywords::names_with(const Names& more) {
  Names names{"iso", "aniso", "tri", "couple", "nreset", "scalexy", "scalexz", "scaleyz", "fixedpoint"};
  names.insert(names.end(), kBoxComponents.begin(), kBoxComponents.end());
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

PressureControl::Target PressureKeywords::parse_target(Arguments& arguments) const {
  if (is_for_run_)
    return {arguments.real("the first pressure"), arguments.real("the last pressure"),
            arguments.positive("the damping time")};
  const double pressure = arguments.real("the pressure");
  return {pressure, pressure};
}

bool PressureKeywords::parse(std::string_view keyword, Arguments& arguments) {
  const auto component_of = [](std::string_view name) {
    return std::ranges::find(kBoxComponents, name) - kBoxComponents.begin();
  };
  if (keyword == "iso" || keyword == "aniso" || keyword == "tri") {
    const PressureControl::Target target = parse_target(arguments);
    for (int at = 0; at < (keyword == "tri" ? 6 : 3); ++at) {
      control_.targets[at] = at < 3 ? target : PressureControl::Target{0, 0, target.damping_time};
      is_implied_[at] = true;
    }
    control_.coupled.fill(keyword == "iso");
  } else if (const auto at = component_of(keyword); at < 6) {
    control_.targets[at] = parse_target(arguments);
    is_implied_[at] = false;
  } else if (keyword == "couple") {
    const std::string_view axes = arguments.one_of("coupling", {"none", "xyz", "xy", "yz", "xz"});
    for (int axis = 0; axis < 3; ++axis) control_.coupled[axis] = axes.find("xyz"[axis]) != std::string_view::npos;
  } else if (keyword == "nreset") {
    control_.reset_every = arguments.steps("the interval");
  } else if (keyword.starts_with("scale")) {
    scales_tilt_[component_of(keyword.substr(5)) - 3] = arguments.yes_or_no(keyword);
  } else if (keyword == "fixedpoint") {
    control_.fixed_point = parse_vector(arguments, "a coordinate of the fixed point");
  } else {
    return false;
  }
  return true;
}

bool PressureKeywords::has_targets() const {
  return std::ranges::any_of(control_.targets, [](const auto& target) { return target.has_value(); });
}

PressureControl PressureKeywords::control(const Box& box) const {
  PressureControl control = control_;
  for (const int at : {2, 4, 5}) {
    if (box.dimension == 2 && is_implied_[at]) control.targets[at].reset();
  }
  if (box.dimension == 2 && control.coupled[0] && control.coupled[1]) control.coupled[2] = false;
  const std::optional<PressureControl::Target>* first = nullptr;
  for (int axis = 0; axis < 3; ++axis) {
    if (!control.coupled[axis]) continue;
    if (first == nullptr) first = &control.targets[axis];
    if (!control.targets[axis] || control.targets[axis] != *first)
      throw Error("axes that are coupled must all have the same target");
  }
  for (int tilt = 0; tilt < 3; ++tilt) {
    const int axis = tilt == 0 ? 1 : 2;
    const bool may_scale = axis < box.dimension && box.is_periodic(axis) && !control.targets[3 + tilt];
    if (scales_tilt_[tilt].value_or(false) && !may_scale) {
      throw Error(fmt::format("`scale{} yes` needs {} to be periodic, and that tilt to have no target",
                              kBoxComponents[3 + tilt], "xyz"[axis]));
    }
    control.scales_tilt[tilt] = scales_tilt_[tilt].value_or(may_scale);
  }
  return control;
}

}  // namespace lockstep::script
