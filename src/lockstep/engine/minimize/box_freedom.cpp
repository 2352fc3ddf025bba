#include "lockstep/engine/minimize/box_freedom.hpp"

#include <algorithm>
#include <cmath>

#include "lockstep/engine/formulas.hpp"

namespace lockstep {

std::optional<BoxFreedom> BoxFreedom::of(Stepper& stepper) {
  const auto fix = std::ranges::find_if(stepper.fixes.all(), &Fix::is_one_of<BoxRelaxation>);
  if (fix == stepper.fixes.all().end()) return std::nullopt;
  return BoxFreedom(stepper, *fix);
}

BoxFreedom::BoxFreedom(Stepper& stepper, const Fix& fix)
    : stepper_(&stepper), id_(fix.id), style_(std::get<BoxRelaxation>(fix.style)) {
  const System& system = stepper.live.definition();
  goal_ = pressure_goal(style_.control, system, {0, 0, 0, 1});
  // A strain pulls on every atom's bonds, which are about as long as the atoms are apart.
  const auto atoms = static_cast<double>(std::max<std::size_t>(system.atoms.size(), 1));
  const double room = system.box.volume() / atoms;
  softness_ = 1 / (atoms * (system.box.dimension == 2 ? room : math::kernel_exp(math::kernel_log(room) * 2 / 3)));
  line_start_ = system.box.shape();
  find_modes();
  direction_ = last_forces_ = std::vector<double>(modes_.size());
}

void BoxFreedom::find_modes() {
  std::optional<std::size_t> coupled;
  for (int at = 0; at < 6; ++at) {
    if (!goal_.is_set[at]) continue;
    const bool is_coupled = at < 3 && goal_.is_coupled[at];
    if (!is_coupled || !coupled) modes_.emplace_back();
    if (is_coupled && !coupled) coupled = modes_.size() - 1;
    Triangular& mode = is_coupled ? modes_[*coupled] : modes_.back();
    if (at >= 3) {
      mode.upper[at - 3] = line_start_.length(at == 3 ? 1 : 2);
      continue;
    }
    mode.diagonal[at] = line_start_.length(at);
    for (const int tilt : {kXy, kXz, kYz}) {
      if (goal_.scales_tilt[tilt] && at == (tilt == kXy ? 1 : 2)) mode.upper[tilt] = line_start_.tilt[tilt];
    }
  }
}

void BoxFreedom::extend(PlanBuilder& plan) {
  next_shape_ = plan.new_cells(kCellsOf<BoxShape>);
  map_ = plan.new_cells(kCellsOf<AffineMap>);
  strain_ = plan.new_cells(kCellsOf<Triangular>);
  plan.at_cell<Triangular>(strain_).diagonal = {1, 1, 1};
  std::vector<Assignment> copies;
  copies.reserve(kCellsOf<BoxShape>);
  for (int at = 0; at < kCellsOf<BoxShape>; ++at)
    copies.push_back({plan.moving_box() + at, AtomFormula::cell(next_shape_ + at)});
  plan.compute(copies);
  plan.add(operation::MapPosition{map_});
}

RelaxationState& BoxFreedom::state() const {
  const auto own = std::ranges::find_if(stepper_->fixes.compiled(), [&](const auto& one) { return one.fix.id == id_; });
  return in_cells<RelaxationState>(stepper_->plan.steps.cells.data(), own->state);
}

double BoxFreedom::energy() const {
  // The tail correction to the pressure is not the slope of that to the energy. This term makes up the difference.
  const System& system = stepper_->live.definition();
  const Observables& now = stepper_->observe();
  const double volume = system.box.volume();
  const double gap = now.tail_pressure / system.units.pressure_per_density * volume - now.tail_energy;
  return stepper_->fixes.output(id_).front() + gap * (1 - volume / state().first_volume);
}

std::vector<double> BoxFreedom::forces() const {
  const System& system = stepper_->live.definition();
  const Observables& now = stepper_->observe();
  const Triangular edges = Triangular::edges(system.box.shape());
  const operation::Tensor target = goal_.at(0);
  const operation::Tensor load = goal_.load(target, edges, state().reference);
  const double on_axes =
      (now.tail_pressure / system.units.pressure_per_density - goal_.hydrostatic(target)) * goal_.volume(edges);
  std::vector<double> forces;
  for (const Triangular& mode : modes_) {
    const Triangular strain = mode.over(edges);
    double& force = forces.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      force += (now.virial[axis] - load[axis] + on_axes) * strain.diagonal[axis];
      force += (now.virial[3 + axis] - load[3 + axis]) * strain.upper[axis];
    }
  }
  return forces;
}

double BoxFreedom::product(const std::vector<double>& a, const std::vector<double>& b) const {
  double sum = 0;
  for (std::size_t at = 0; at < a.size(); ++at) sum += a[at] * b[at];
  return softness_ * sum;
}

double BoxFreedom::turn(double carried) {
  last_forces_ = forces();
  line_start_ = stepper_->live.definition().box.shape();
  double largest = 0;
  for (std::size_t at = 0; at < modes_.size(); ++at) {
    direction_[at] = last_forces_[at] + carried * direction_[at];
    largest = std::max(largest, softness_ * std::abs(direction_[at]));
  }
  return style_.most_strain / largest;
}

void BoxFreedom::go_to(double place) {
  BoxShape shape = line_start_;
  Vec3<double> growth{};
  for (std::size_t at = 0; at < modes_.size(); ++at) {
    const double amount = place * softness_ * direction_[at];
    for (int axis = 0; axis < 3; ++axis) {
      growth[axis] += amount * modes_[at].diagonal[axis] / line_start_.length(axis);
      shape.tilt[axis] += amount * modes_[at].upper[axis];
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (goal_.is_set[axis]) shape.stretch(axis, state().fixed_point[axis], 1 + growth[axis]);
  }
  const BoxShape now = stepper_->live.definition().box.shape();
  // The faces that follow the atoms are not the search's.
  for (int axis = 0; axis < 3; ++axis) {
    if (goal_.is_set[axis]) continue;
    shape.lo[axis] = line_start_.lo[axis] = now.lo[axis];
    shape.hi[axis] = line_start_.hi[axis] = now.hi[axis];
  }
  double* const cells = stepper_->plan.steps.cells.data();
  in_cells<BoxShape>(cells, next_shape_) = shape;
  in_cells<AffineMap>(cells, map_) = AffineMap::between(now, shape);
  in_cells<Triangular>(cells, strain_) = AffineMap::between(line_start_, shape).matrix;
}

bool BoxFreedom::renew_reference(std::int64_t iteration) {
  const std::int64_t every = style_.control.reset_every;
  if (every == 0 || iteration == 0 || iteration % every != 0) return false;
  state().reference = Triangular::edges(stepper_->live.definition().box.shape());
  state().first_volume = goal_.volume(state().reference);
  stepper_->fixes.read_outputs(stepper_->plan);
  return true;
}

}  // namespace lockstep
