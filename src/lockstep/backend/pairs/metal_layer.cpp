// The curves of an eam file become cubics that have its values, and slopes from differences of five of them.

#include <algorithm>
#include <cmath>
#include <map>

#include "lockstep/backend/pairs/layer_writer.hpp"

namespace lockstep {
namespace {

using Samples = std::vector<double>;

double add_metal_curve(Pieces& pieces, Samples values, double scale) {
  for (double& value : values) value *= scale;
  const std::size_t last = values.size() - 1;
  Samples slopes(values.size());
  for (std::size_t at = 0; at <= last; ++at) {
    const std::size_t before = at > 0 ? at - 1 : 0;
    const std::size_t after = std::min(at + 1, last);
    const double near = values[after] - values[before];
    slopes[at] = at < 2 || at + 2 > last ? near / static_cast<double>(after - before)
                                         : (8 * near - (values[at + 2] - values[at - 2])) / 12;
  }
  const auto first = static_cast<double>(pieces.size());
  add_through_points(pieces, values, slopes);
  check_piece_count(pieces);
  return first;
}

struct EvenGrid {
  double step = 0;
  double extent = 0;

  void cover(double other_step, const Samples& values) {
    step = std::max(step, other_step);
    extent = std::max(extent, other_step * static_cast<double>(values.size() - 1));
  }

  /// From the cubic through the four nearest values. The point at the extent is left out, as LAMMPS does.
  Samples resampled(const Samples& values, double their_step) const {
    Samples result(std::max<std::size_t>(2, std::llround(extent / step)));
    const auto most = static_cast<double>(values.size());
    for (std::size_t at = 0; at < result.size(); ++at) {
      const double way = std::min(static_cast<double>(at) * step / their_step, most - 1);
      const double second = std::clamp(std::floor(way), 1.0, most - 3);
      const double x = way - second;
      const double* const four = &values[static_cast<std::size_t>(second) - 1];
      result[at] = x * (x - 1) * ((x + 1) * four[3] - (x - 2) * four[0]) / 6 +
                   (x + 1) * (x - 2) * ((x - 1) * four[1] - x * four[2]) / 2;
    }
    return result;
  }
};

/// Files of single elements, as one of an alloy: on the coarsest of their grids, and with the products of their roots.
std::vector<MetalElement> alloy_of(const std::vector<MetalElement>& files, const std::vector<int>& element_of_type) {
  const auto is_used = [&](std::size_t file) {
    return std::count(element_of_type.begin(), element_of_type.end(), static_cast<int>(file)) > 0;
  };
  EvenGrid densities;
  EvenGrid distances;
  for (std::size_t file = 0; file < files.size(); ++file) {
    if (!is_used(file)) continue;
    densities.cover(files[file].density_step, files[file].embedding);
    distances.cover(files[file].distance_step, files[file].densities[0]);
  }
  std::vector<MetalElement> alloy(files.size());
  std::vector<Samples> roots(files.size());
  for (std::size_t file = 0; file < files.size(); ++file) {
    if (!is_used(file)) continue;
    const MetalElement& own = files[file];
    roots[file] = distances.resampled(own.products[0], own.distance_step);
    alloy[file] = {densities.step,
                   distances.step,
                   own.cutoff,
                   densities.resampled(own.embedding, own.density_step),
                   {distances.resampled(own.densities[0], own.distance_step)},
                   {}};
    for (std::size_t other = 0; other <= file; ++other) {
      Samples& product = alloy[file].products.emplace_back(roots[other]);
      for (std::size_t at = 0; at < product.size(); ++at) product[at] *= roots[file][at];
    }
  }
  return alloy;
}

/// Calls visit(column, element of its first type, element of the other) for the columns that the term has.
template <class Visit>
void for_each_metal_column(const ActingTerm& term, std::size_t types, Visit visit) {
  for (std::size_t at = 0; at < term.columns.size(); ++at) {
    const std::optional<PairCoefficients>& column = term.columns[at];
    const std::size_t first = at / types <= at % types ? 0 : 1;
    if (column) visit(at, static_cast<int>(column->values.at(first)), static_cast<int>(column->values.at(1 - first)));
  }
}

const Samples& density_given(const MetalElement& giver, int taker) {
  return giver.densities[giver.densities.size() > 1 ? taker : 0];
}

/// Each curve is added once, however many types have it.
class MetalCurves {
 public:
  explicit MetalCurves(Pieces& pieces) : pieces_(pieces) {}

  double first_piece(const Samples& values, double scale) {
    const auto [entry, is_new] = firsts_.try_emplace(&values);
    if (is_new) entry->second = add_metal_curve(pieces_, values, scale);
    return entry->second;
  }

 private:
  Pieces& pieces_;
  std::map<const Samples*, double> firsts_;
};

}  // namespace

void write_metal_layer(const CurveSetting& setting, PairProblem& problem, PairLayer& layer) {
  const ActingTerm& term = setting.term;
  const std::size_t types = setting.system.masses.size();
  std::vector<int> element_of_type(types, -1);
  for_each_metal_column(term, types,
                        [&](std::size_t at, int own, int /*other*/) { element_of_type[at / types] = own; });
  const bool has_single_files = term.field->style == Eam::kName;
  const std::vector<MetalElement> joined =
      has_single_files ? alloy_of(term.field->elements, element_of_type) : std::vector<MetalElement>();
  const std::vector<MetalElement>& elements = has_single_files ? joined : term.field->elements;

  double largest = 0x1p-500;
  for_each_metal_column(term, types, [&](std::size_t /*at*/, int own, int other) {
    for (const double density : density_given(elements[other], own)) largest = std::max(largest, std::abs(density));
  });
  const int bits = setting.precision == Precision::mixed ? kDensityBits<float> : kDensityBits<double>;
  const double quantum = std::ldexp(1.0, std::ilogb(largest) + 1 - bits);

  const KernelUnits& units = setting.units;
  MetalCurves curves(problem.pieces);
  layer.detail = 1;
  for_each_metal_column(term, types, [&](std::size_t at, int own, int other) {
    const Samples& product = elements[std::max(own, other)].products[std::min(own, other)];
    const Eam::Potential<double> potential{
        {0, units.length / elements[own].distance_step, static_cast<double>(product.size() - 1)},
        curves.first_piece(product, 1 / (units.energy() * units.length)),
        curves.first_piece(density_given(elements[other], own), 1 / quantum),
        curves.first_piece(density_given(elements[own], other), 1 / quantum)};
    if (potential.first_here != potential.first_there) layer.detail = 0;
    LayerWriter{problem.pairs, layer}.set<Eam>(at, {setting.cutoff_squared(at), 0, potential});
  });

  // Types of other sub-styles have the first piece, which is 0.
  problem.embedding_pieces.resize(1);
  problem.embeddings.resize(types);
  MetalCurves embeddings(problem.embedding_pieces);
  for (std::size_t type = 0; type < types; ++type) {
    if (element_of_type[type] < 0) continue;
    const MetalElement& own = elements[element_of_type[type]];
    problem.embeddings[type] = {quantum / own.density_step, static_cast<double>(own.embedding.size() - 1),
                                static_cast<std::uint32_t>(embeddings.first_piece(own.embedding, 1 / units.energy()))};
  }
}

}  // namespace lockstep
