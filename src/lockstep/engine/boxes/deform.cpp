#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lockstep/engine/fixes/fix_compiler.hpp"
#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::formulas {
namespace {

using Style = Deform::Style;

struct DeformState {
  Vec3<double> flips;
  AffineMap flow;
  BoxShape start;
};

/// The lengths and tilts that a Deform prescribes at each step, were the box never flipped.
class Schedule {
 public:
  /// The two faces of an axis, or in `hi` alone a tilt.
  struct Ends {
    double lo;
    double hi;
  };

  Schedule(Deform style, const BoxShape& start, const RunSettings& run, std::string id)
      : style_(std::move(style)), start_(start), run_(run), id_(std::move(id)) {}

  Ends place(int component, std::int64_t step) const {
    const Ends first = start_of(component);
    const Ends change = change_of(component, last_change(step));
    const Ends now{first.lo + change.lo, first.hi + change.hi};
    if (!math::is_finite(now.hi - now.lo) || (component < 3 && !(now.hi > now.lo)))
      throw Error(fmt::format("fix {} leaves the box no finite, positive size at step {}", id_, last_change(step)));
    return now;
  }

  Ends rate(int component, std::int64_t step) const {
    const Deform::Change& change = *style_.changes[component];
    const double time = time_at(last_change(step));
    const auto [first, second] = change.numbers;
    const double duration = time_at(run_.ramp_stop);
    // As in LAMMPS, these have no flow until the box has first changed.
    if (!has_steady_rate(component) && time == 0) return {0, 0};
    switch (change.style) {
      case Style::volume:
        return {0, 0};
      case Style::trate:
        return about_centre(component, first * size_of(component) * math::exp(first * time));
      case Style::wiggle:
        return about_centre(component, first * kTurn / second * math::cos(kTurn * time / second));
      case Style::variable:
        return about_centre(component, change.rate.value(last_change(step)));
      default:
        if (duration == 0) return {0, 0};
        if (change.style == Style::vel || change.style == Style::erate)
          return about_centre(component, speed_of(component));
        const Ends whole = whole_change(component);
        return {whole.lo / duration, whole.hi / duration};
    }
  }

  /// See Plan::steps_to_leap.
  std::int64_t steps_to_leap(std::int64_t step, std::int64_t steps) const {
    if (steps == 1 || !moves_far(step, step + steps)) return steps;
    const std::int64_t half = steps / 2;
    const std::int64_t early = steps_to_leap(step, half);
    if (early < half || moves_far(step + half - 1, step + half)) return early;
    return half + steps_to_leap(step + half, steps - half);
  }

  bool has_steady_rate(int component) const {
    const Style style = style_.changes[component]->style;
    return style != Style::trate && style != Style::wiggle && style != Style::variable;
  }

  bool reads_state() const {
    bool reads = false;
    for (const auto& change : style_.changes)
      reads |= change && (change->shift.reads_state || change->rate.reads_state);
    return reads;
  }

 private:
  static constexpr double kTurn = 2 * std::numbers::pi;

  static Ends about_centre(int component, double growth) {
    return component < 3 ? Ends{-0.5 * growth, 0.5 * growth} : Ends{0, growth};
  }

  Ends start_of(int component) const {
    return component < 3 ? Ends{start_.lo[component], start_.hi[component]} : Ends{0, start_.tilt[component - 3]};
  }

  /// Whether the changes between two steps may take an atom a quarter of the box's shortest length.
  bool moves_far(std::int64_t from, std::int64_t to) const {
    double way = 0;
    double shortest = HUGE_VAL;
    for (int component = 0; component < 6; ++component) {
      if (!style_.changes[component]) {
        if (component < 2) shortest = std::min(shortest, size_of(component));
        continue;
      }
      const auto at = [&](std::int64_t step) {
        return last_change(step) == run_.ramp_start ? start_of(component) : place(component, step);
      };
      const Ends before = at(from);
      const Ends after = at(to);
      way += std::max(std::abs(after.lo - before.lo), std::abs(after.hi - before.hi));
      if (component < 3) shortest = std::min(shortest, after.hi - after.lo);
    }
    return way > 0.25 * shortest;
  }

  double size_of(int component) const { return start_of(component).hi - start_of(component).lo; }
  double time_at(std::int64_t step) const { return static_cast<double>(step - run_.ramp_start) * run_.timestep; }
  std::int64_t last_change(std::int64_t step) const { return std::max(step - step % style_.every, run_.ramp_start); }

  double speed_of(int component) const {
    const Deform::Change& change = *style_.changes[component];
    const double length = start_.length(component < 3 ? component : component == 3 ? 1 : 2);
    return change.numbers[0] * (change.style == Style::erate ? length : 1);
  }

  /// Of the styles that reach a goal at the end of the run.
  Ends whole_change(int component) const {
    const Deform::Change& change = *style_.changes[component];
    const auto [first, second] = change.numbers;
    if (change.style == Style::scale) return about_centre(component, (first - 1) * size_of(component));
    const Ends given = component < 3 ? Ends{first, second} : Ends{0, first};
    const Ends from = change.style == Style::final ? start_of(component) : Ends{0, 0};
    return {given.lo - from.lo, given.hi - from.hi};
  }

  /// The axes that keep the volume share the change equally.
  double growth_for_volume(std::int64_t step) const {
    double others = 1;
    int sharers = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (!style_.changes[axis]) continue;
      if (style_.changes[axis]->style == Style::volume) {
        ++sharers;
      } else {
        const Ends ends = place(axis, step);
        others *= (ends.hi - ends.lo) / size_of(axis);
      }
    }
    return sharers == 1 ? 1 / others : 1 / std::sqrt(others);
  }

  Ends change_of(int component, std::int64_t step) const {
    const Deform::Change& change = *style_.changes[component];
    const double time = time_at(step);
    const auto [first, second] = change.numbers;
    switch (change.style) {
      case Style::vel:
      case Style::erate:
        return about_centre(component, speed_of(component) * time);
      case Style::trate:
        return about_centre(component, size_of(component) * (math::exp(first * time) - 1));
      case Style::wiggle:
        return about_centre(component, first * math::sin(kTurn * time / second));
      case Style::variable:
        return about_centre(component, change.shift.value(step));
      case Style::volume:
        return about_centre(component, size_of(component) * (growth_for_volume(step) - 1));
      default:
        const Ends whole = whole_change(component);
        const double part = static_cast<double>(step - run_.ramp_start) /
                            static_cast<double>(std::max<std::int64_t>(run_.ramp_stop - run_.ramp_start, 1));
        return {part * whole.lo, part * whole.hi};
    }
  }

  Deform style_;
  BoxShape start_;
  RunSettings run_;
  std::string id_;
};

/// Gives the rule the cells of one length or tilt.
void prescribe(PlanBuilder& plan, const std::shared_ptr<const Schedule>& schedule, int component,
               std::int64_t first_step, operation::DeformRule::Sources& sources) {
  const auto input = [&](std::function<double(std::int64_t)> at, bool varies) {
    const double first = varies && schedule->reads_state() ? 0 : at(first_step);
    const Cell cell = varies ? plan.input({std::move(at), schedule->reads_state()}) : plan.new_cells(1);
    plan.at_cell<double>(cell) = first;
    return static_cast<std::int16_t>(cell);
  };
  const bool rate_varies = !schedule->has_steady_rate(component);
  (component < 3 ? sources.hi[component] : sources.tilt[component - 3]) =
      input([=](std::int64_t step) { return schedule->place(component, step).hi; }, true);
  sources.edge_rate[component] = input(
      [=](std::int64_t step) {
        const Schedule::Ends rate = schedule->rate(component, step);
        return rate.hi - rate.lo;
      },
      rate_varies);
  // A new rate is a new reading for a thermostat, so the run must be set up again.
  plan.digest().add_number(plan.at_cell<double>(sources.edge_rate[component]));
  if (component >= 3) return;
  sources.lo[component] = input([=](std::int64_t step) { return schedule->place(component, step).lo; }, true);
  sources.lo_rate[component] =
      input([=](std::int64_t step) { return schedule->rate(component, step).lo; }, rate_varies);
}

}  // namespace

void FixCompiler::operator()(const Deform& style) {
  const bool starts = state_.empty() || (run_.step == run_.ramp_start && !run_.is_mid_step);
  if (run_.minimizes && state_.empty()) return;
  const Cell first = state(kCellsOf<DeformState>);
  result_.is_set_up_by_host = true;
  if (run_.minimizes) return;
  if (starts) plan_.at_cell<DeformState>(first) = {{}, {}, system_.box.shape()};
  const auto schedule = std::make_shared<const Schedule>(style, plan_.at_cell<DeformState>(first).start, run_, fix_.id);

  plan_.at(Stage::closing);
  operation::DeformRule rule{{},         plan_.moving_box(), first, first + 3, plan_.new_cells(kCellsOf<AffineMap>),
                             style.every};
  std::memset(&rule.sources, 0xff, sizeof rule.sources);
  for (int component = 0; component < 6; ++component) {
    if (!style.changes[component]) continue;
    if (!schedule->reads_state() && run_.ramp_stop > run_.step) schedule->place(component, run_.ramp_stop);
    prescribe(plan_, schedule, component, run_.ramp_start, rule.sources);
  }
  plan_.add(rule);
  if (style.remap == Deform::Remap::positions) plan_.add(operation::MapPosition{rule.map}, fix_.group);
  if (style.remap == Deform::Remap::positions && !schedule->reads_state())
    plan_.foresee_leaps([=](std::int64_t step, std::int64_t steps) { return schedule->steps_to_leap(step, steps); });
  if (style.remap == Deform::Remap::velocities) plan_.carry_across_faces(fix_.group);
  if (style.flips && system_.box.is_triclinic) plan_.allow_flips(0.5).counts = first;

  AffineMap& flow = plan_.at_cell<DeformState>(first).flow;
  if (starts) flow = rule.flow(&plan_.at_cell<double>(0), system_.box.shape());
  plan_.at_cell<MovingBox>(rule.box).flow = flow;
}

}  // namespace lockstep::formulas
