// Conjugate gradients (Polak-Ribiere) and steepest descent.
#include <fmt/core.h>

#include <cmath>

#include "lockstep/engine/formulas.hpp"
#include "lockstep/engine/minimize/box_freedom.hpp"
#include "lockstep/engine/minimize/descent.hpp"

namespace lockstep::formulas {
namespace {

using Line = MinimizerSettings::Line;

std::string column_name(std::string_view vector, int axis) { return fmt::format("({} {})", vector, axis); }

Triple column(std::string_view vector) {
  return triple([=](int axis) { return F::column(column_name(vector, axis)); });
}

class LineDescent final : public Descent {
 public:
  using Descent::Descent;
  LineDescent(const LineDescent&) = delete;
  LineDescent& operator=(const LineDescent&) = delete;

  ~LineDescent() override {
    for (int axis = 0; axis < 3; ++axis) {
      for (const char* vector : {"direction", "last force"}) stepper_.live.remove_column(column_name(vector, axis));
    }
  }

  void extend(PlanBuilder& plan) override {
    const Triple force = property(fx);
    plan.at(Stage::first_half);
    if (box_) box_->extend(plan);
    stride_ = plan.new_cells(1);
    plan.assign(kGroupAll, set(x, property(x) + F::cell(stride_) * direction(box_ ? box_->strain() : 0)));
    plan.at(Stage::on_forces);
    sums_ = plan.sum(
        {dot(force, force), dot(force, direction(box_ ? box_->strain() : 0)), dot(force, column("last force"))},
        kGroupAll);
  }

  double energy() const override { return Descent::energy() + (box_ ? box_->energy() : 0); }
  std::vector<double> box_forces() const override { return box_ ? box_->forces() : std::vector<double>(); }

  std::optional<Minimizer::Reason> iterate() override {
    if (box_ && box_->renew_reference(iterations_++)) last_squared_ = 0;
    const double squared = gradient_squared();
    if (squared == 0) return "forces are zero";
    const bool is_conjugate = settings_.style == MinimizerSettings::Style::conjugate_gradient && last_squared_ > 0;
    const double overlap = cell(sums_ + 2) + (box_ ? box_->force_times_last() : 0);
    double carried = is_conjugate ? std::max(0.0, (squared - overlap) / last_squared_) : 0;
    if (squared + carried * pull() <= 0) carried = 0;
    last_squared_ = squared;
    const Point start{0, energy(), squared + carried * pull()};
    const std::int64_t step = stepper_.clock.step + 1;
    if (search(start, turn(carried), step)) return std::nullopt;
    // A direction that has gone stale gets one fresh start.
    if (carried > 0 && search({0, energy(), gradient_squared()}, turn(0), step)) return std::nullopt;
    return "linesearch alpha is zero";
  }

 private:
  /// On the line.
  struct Point {
    double place;
    double energy;
    double pull;  ///< minus the slope
  };

  double gradient_squared() const { return force_squared() + (box_ ? box_->force_squared() : 0); }
  double pull() const { return cell(sums_ + 1) + (box_ ? box_->pull() : 0); }

  /// A box carries it along, by the strain in these cells.
  Triple direction(Cell strain) const { return box_ ? times(strain, column("direction")) : column("direction"); }

  /// Makes the direction the force plus a multiple of the last one. Returns its largest component.
  double turn(double carried) {
    PlanBuilder builder(stepper_.live.definition());
    const Cell strain = box_ ? builder.new_cells({&cell(box_->strain()), kCellsOf<Triangular>}) : 0;
    if (box_) box_reach_ = box_->turn(carried);
    const Triple direction = property(fx) + F(carried) * this->direction(strain);
    // The forces are about to be computed again, so they can hold the direction while it is measured.
    std::vector<Assignment> assignments = set(fx, direction);
    for (int axis = 0; axis < 3; ++axis) {
      assignments.push_back({column_name("direction", axis), direction[axis]});
      assignments.push_back({column_name("last force", axis), along(fx, axis)});
    }
    builder.assign(kGroupAll, assignments);
    Plan plan = builder.finish();
    stepper_.run_once(plan, true);
    step_length = 0;
    return largest_component(AtomVector::force);
  }

  Point go_to(double place, std::int64_t step) {
    cell(stride_) = place - step_length;
    step_length = place;
    if (box_) box_->go_to(place);
    evaluate(step);
    return {place, energy(), pull()};
  }

  /// Returns false, with the atoms back at the start, if it finds no lower point.
  bool search(const Point& start, double largest, std::int64_t step) {
    constexpr double kLeastGain = 0.4;       // of what the first slope promises
    constexpr double kWorstParabola = 0.1;   // the error of the energy that the slopes predict
    constexpr double kResolution = 0x1p-40;  // of the energy
    const double first_place = std::min({1.0, settings_.longest_move / largest, box_reach_});
    const double noise = kResolution * (std::abs(start.energy) + start.pull * first_place);
    const auto has_moved = [&] {
      longest_move = step_length * largest;
      return true;
    };

    Point earlier = start;
    for (double place = first_place;; place /= 2) {
      Point point = go_to(place, step);
      const double stride = point.place - earlier.place;
      const double predicted = earlier.energy - 0.5 * stride * (earlier.pull + point.pull);
      const double level = place + stride * point.pull / (earlier.pull - point.pull);
      const bool is_parabola = std::abs(predicted - point.energy) <= kWorstParabola * std::abs(earlier.energy) + noise;
      earlier = point;
      if (settings_.line != Line::backtrack && is_parabola && level > 0 && level < first_place) {
        point = go_to(level, step);
        // Near a minimum the energy no longer resolves the gain, but the slopes still do.
        const bool is_level = std::abs(point.pull) < 0.5 * start.pull;
        if (point.energy < start.energy ||
            (is_level && (point.energy <= start.energy + noise || settings_.line == Line::force_zero)))
          return has_moved();
      } else {
        const bool is_unresolved = start.pull * place <= noise && point.energy <= start.energy + noise;
        if (start.energy - point.energy >= kLeastGain * place * start.pull || (is_unresolved && point.pull > 0))
          return has_moved();
      }
      if (place < 0x1p-30 * first_place) break;
    }
    go_to(0, step);
    return false;
  }

  std::optional<BoxFreedom> box_ = BoxFreedom::of(stepper_);
  double box_reach_ = HUGE_VAL;
  std::int64_t iterations_ = 0;
  Cell stride_ = 0;
  double last_squared_ = 0;
};

}  // namespace
}  // namespace lockstep::formulas

namespace lockstep {

std::unique_ptr<Descent> make_line_descent(Stepper& stepper, const MinimizerSettings& settings) {
  return std::make_unique<formulas::LineDescent>(stepper, settings);
}

}  // namespace lockstep
