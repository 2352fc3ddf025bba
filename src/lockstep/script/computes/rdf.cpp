#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <numbers>
#include <optional>
#include <utility>

#include "lockstep/backend/pairs/pair_probe.hpp"
#include "lockstep/engine/devices.hpp"
#include "lockstep/numerics/background.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/computes/pair_search.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/computes/styles.hpp"

namespace lockstep::script {
namespace {

/// Which types are the centres of one distribution, and which are counted around them.
struct Pairing {
  std::vector<std::uint8_t> is_centre;  ///< by type
  std::vector<std::uint8_t> is_counted;
};

std::vector<std::uint8_t> flags_of(const TypeRange& range, int types) {
  const auto [first, last] = range.within(types, "atom type");
  std::vector<std::uint8_t> flags(types + 1);
  std::fill(flags.begin() + first, flags.begin() + last + 1, 1);
  return flags;
}

double default_rdf_range(const System& system) {
  const double longest = longest_pair_cutoff(system);
  if (longest > 0) return longest;
  throw Error("compute rdf has no range; add `cutoff DISTANCE` to it, or define a pair style");
}

double ball_volume(int dimension, double radius) {
  return std::numbers::pi * radius * radius * (dimension == 3 ? radius * 4 / 3 : 1);
}

class RadialDistribution final : public Compute, public PerState<Columns> {
 public:
  RadialDistribution(Identity identity, std::size_t bins, double cutoff, std::vector<Pairing> pairings)
      : Compute(std::move(identity)), bins_(bins), cutoff_(cutoff), pairings_(std::move(pairings)) {}

  Offer offer() const override { return {.array_columns = 1 + 2 * static_cast<int>(pairings_.size())}; }
  void begin(Session& session) override { range(session.workspace.definition()); }

  Columns array(Session& session) override {
    return once(session, [&] { return measure(session.workspace.simulation); });
  }

 private:
  using Counts = PairCounts;

  double range(const System& system) const { return cutoff_ > 0 ? cutoff_ : default_rdf_range(system); }

  Counts count_part(const PairSearch& search, const std::vector<std::int32_t>& types, DistanceBins steps,
                    std::size_t part, std::size_t parts) const {
    Counts counts(pairings_.size() * bins_);
    std::vector<std::int32_t> bins;
    const auto visit = [&](std::uint32_t member, std::span<const PairSearch::Neighbour> neighbours) {
      if (bins.size() < neighbours.size()) bins.resize(neighbours.size());
      for (std::size_t k = 0; k < neighbours.size(); ++k) bins[k] = steps.of(neighbours[k].distance_squared);
      std::uint64_t* row = counts.data();
      for (const Pairing& pairing : pairings_) {
        const unsigned is_centre = pairing.is_centre[types[member]];
        const unsigned is_counted = pairing.is_counted[types[member]];
        for (std::size_t k = 0; k < neighbours.size(); ++k) {
          const std::int32_t type = types[neighbours[k].member];
          row[bins[k]] += (is_centre & pairing.is_counted[type]) + (is_counted & pairing.is_centre[type]);
        }
        row += bins_;
      }
    };
    search.for_each_pair(visit, part, parts);
    return counts;
  }

  /// The counts are integers, so the number of threads cannot change them.
  Counts count_on_host(const Simulation& simulation, double cutoff, DistanceBins steps) const {
    const PairSearch search(simulation.system(), group(), cutoff);
    std::vector<std::int32_t> types;
    types.reserve(search.members().size());
    for (const Member& member : search.members()) types.push_back(member.type + 1);
    const int threads = simulation.options().threads > 0 ? simulation.options().threads : available_cores();
    constexpr std::size_t kAtomsPerThread = 2000;
    const std::size_t worthwhile = types.size() / std::max(kAtomsPerThread, pairings_.size() * bins_);
    const std::size_t parts = std::clamp<std::size_t>(worthwhile, 1, threads);
    std::vector<std::future<Counts>> others;
    for (std::size_t part = 1; part < parts; ++part)
      others.push_back(in_background([&, part] { return count_part(search, types, steps, part, parts); }));
    Counts counts = count_part(search, types, steps, 0, parts);
    for (std::future<Counts>& other : others) std::ranges::transform(counts, other.get(), counts.begin(), std::plus{});
    return counts;
  }

  std::optional<Counts> count_on_device(Simulation& simulation, double cutoff, DistanceBins steps) const {
    constexpr std::size_t kMostWeights = 1 << 22;
    const System& system = simulation.definition();
    const int types = system.atom_types();
    if (pairings_.size() * types * types > kMostWeights) return std::nullopt;
    PairHistograms histograms{
        search_grid(system, cutoff), group(), steps, static_cast<std::uint32_t>(pairings_.size()), {}};
    for (int a = 1; a <= types; ++a) {
      for (int b = 1; b <= types; ++b) {
        const bool is_excluded = excludes_types(system.force_field.exclusions, a, b);
        for (const Pairing& pairing : pairings_) {
          const int weight =
              (pairing.is_centre[a] & pairing.is_counted[b]) + (pairing.is_counted[a] & pairing.is_centre[b]);
          histograms.weights.push_back(static_cast<std::uint8_t>(is_excluded ? 0 : weight));
        }
      }
    }
    return simulation.count_pairs(histograms);
  }

  Columns measure(Simulation& simulation) const {
    const System& system = simulation.definition();
    const double cutoff = range(system);
    const double width = cutoff / static_cast<double>(bins_);
    const DistanceBins steps{1 / width, static_cast<std::int32_t>(bins_)};
    std::optional<Counts> on_device = count_on_device(simulation, cutoff, steps);
    const Counts counts = on_device ? std::move(*on_device) : count_on_host(simulation, cutoff, steps);
    const std::vector<double> of_type =
        simulation.sum_by_bin({group()}, AtomProperty::type, system.atom_types(), Formulas{1.0})[0];

    Columns columns(1);
    for (std::size_t bin = 0; bin < bins_; ++bin) columns[0].push_back((static_cast<double>(bin) + 0.5) * width);
    for (std::size_t index = 0; index < pairings_.size(); ++index)
      normalise(pairings_[index], std::span(counts).subspan(index * bins_, bins_), of_type, system.box, width, columns);
    return columns;
  }

  /// Appends the columns of g(r) and of the coordination number.
  static void normalise(const Pairing& pairing, std::span<const std::uint64_t> counts,
                        const std::vector<double>& of_type, const Box& box, double width, Columns& columns) {
    double centres = 0;
    double counted = 0;
    double both = 0;
    for (std::size_t type = 1; type <= of_type.size(); ++type) {
      centres += of_type[type - 1] * pairing.is_centre[type];
      counted += of_type[type - 1] * pairing.is_counted[type];
      both += of_type[type - 1] * (pairing.is_centre[type] & pairing.is_counted[type]);
    }
    const double pairs = centres * counted - both;
    std::vector<double> distribution(counts.size());
    std::vector<double> coordination(counts.size());
    std::uint64_t within = 0;
    for (std::size_t bin = 0; bin < counts.size() && pairs > 0; ++bin) {
      const double shell = ball_volume(box.dimension, static_cast<double>(bin + 1) * width) -
                           ball_volume(box.dimension, static_cast<double>(bin) * width);
      within += counts[bin];
      distribution[bin] = static_cast<double>(counts[bin]) / (pairs * shell / box.volume());
      coordination[bin] = static_cast<double>(within) / centres;
    }
    columns.push_back(std::move(distribution));
    columns.push_back(std::move(coordination));
  }

  std::size_t bins_;
  double cutoff_;  ///< 0 for the pair style's
  std::vector<Pairing> pairings_;
};

ComputeMaker parse_rdf(Arguments& arguments) {
  const auto bins = static_cast<std::size_t>(arguments.integer("the number of bins", 1, kMostBins));
  std::vector<std::array<TypeRange, 2>> ranges;
  while (!arguments.empty() && arguments.peek() != "cutoff")
    ranges.push_back({arguments.type_range("the central atoms' type"), arguments.type_range("the other atoms' type")});
  if (ranges.empty()) ranges.emplace_back();
  if (bins * ranges.size() > kMostBins) throw Error(fmt::format("that is more than {} bins in all", kMostBins));
  const double cutoff = arguments.accept("cutoff") ? arguments.non_negative("the cutoff") : 0;
  return [=](Session& session, Identity identity) {
    const int types = session.workspace.definition().atom_types();
    std::vector<Pairing> pairings;
    pairings.reserve(ranges.size());
    for (const auto& [centre, counted] : ranges)
      pairings.push_back({flags_of(centre, types), flags_of(counted, types)});
    return std::make_shared<RadialDistribution>(std::move(identity), bins, cutoff, std::move(pairings));
  };
}

}  // namespace

std::vector<ComputeSyntax> rdf_styles() { return {{"rdf", "BINS [TYPES TYPES]... [cutoff CUTOFF]", parse_rdf}}; }

}  // namespace lockstep::script
