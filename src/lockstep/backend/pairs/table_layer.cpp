// A table's rows are joined by splines in the distance. Those give N points at even steps of its square, between which
// the kernels interpolate.

#include <cmath>
#include <map>

#include "lockstep/backend/pairs/layer_writer.hpp"

namespace lockstep {
namespace {

/// One of the two curves at the even points.
struct EvenSamples {
  std::vector<double> values;
  std::vector<double> slopes;  ///< for a step

  void add_to(Pieces& pieces, TableStyle::Interpolation interpolation) const {
    if (interpolation == TableStyle::kLookup) {
      for (const double value : values) pieces.push_back({{value, 0, 0, 0}});
    } else if (interpolation == TableStyle::kLinear) {
      add_through_points(pieces, values, {});
    } else {
      std::vector<double> steps(values.size());
      for (std::size_t at = 0; at < steps.size(); ++at) steps[at] = static_cast<double>(at);
      add_through_points(pieces, values, Spline(steps, values, slopes.front(), slopes.back()).slopes());
    }
    check_piece_count(pieces);
  }
};

TableStyle::Potential<double> add_table(const CurveSetting& setting, const PairTable& table, double cutoff,
                                        Pieces& pieces) {
  const auto interpolation = static_cast<TableStyle::Interpolation>(setting.term.field->settings.at(0));
  const double count = setting.term.field->settings.at(1) - 1;
  const double start = table.distance.front() * table.distance.front();
  const double step = (cutoff * cutoff - start) / count;
  const Spline energy(table.distance, table.energy, -table.force.front(), -table.force.back());
  const Spline force(table.distance, table.force, table.force_slopes[0], table.force_slopes[1]);

  const KernelUnits& units = setting.units;
  const double force_scale = units.length / units.force;
  EvenSamples forces;
  EvenSamples energies;
  for (int point = 0; point <= static_cast<int>(count); ++point) {
    // A lookup holds the value in the middle of each step.
    const double way = interpolation == TableStyle::kLookup ? std::min(point + 0.5, count - 0.5) : point;
    const double distance = std::sqrt(start + way * step);
    const double per_step = step / (2 * distance);
    const ValueAndSlope push = force(distance);
    forces.values.push_back(push.value / distance * force_scale);
    forces.slopes.push_back((push.slope - push.value / distance) / distance * per_step * force_scale);
    energies.values.push_back(energy(distance).value / units.energy());
    energies.slopes.push_back(-push.value * per_step / units.energy());
  }
  const auto first_force = static_cast<double>(pieces.size());
  forces.add_to(pieces, interpolation);
  const auto first_energy = static_cast<double>(pieces.size());
  energies.add_to(pieces, interpolation);
  const double area = units.length * units.length;
  return {{start / area, area / step, count}, first_force, first_energy};
}

}  // namespace

void write_table_layer(const CurveSetting& setting, PairProblem& problem, PairLayer& layer) {
  const ActingTerm& term = setting.term;
  std::map<std::pair<double, double>, TableStyle::Potential<double>> made;  // by table and cutoff
  for (std::size_t at = 0; at < term.columns.size(); ++at) {
    const std::optional<PairCoefficients>& column = term.columns[at];
    if (!column || term.reaches[at] == 0) continue;
    const auto [entry, is_new] = made.try_emplace({column->values.at(0), column->cutoff});
    const PairTable& table = term.field->tables.at(static_cast<std::size_t>(column->values[0]));
    if (is_new) entry->second = add_table(setting, table, column->cutoff, problem.pieces);
    LayerWriter{problem.pairs, layer}.set<TableStyle>(at, {setting.cutoff_squared(at), 0, entry->second});
  }
}

}  // namespace lockstep
