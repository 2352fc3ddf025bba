#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "lockstep/backend/cuda/card_phasors.hpp"
#include "lockstep/engine/devices.hpp"
#include "lockstep/reduce/reduce.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/measures/styles.hpp"
#include "lockstep/script/measures/wave_vectors.hpp"

namespace lockstep::script {
namespace {

using Density = reduce::Phasor<double>;

/// The types, cut into runs so that each range of a pair is made of whole runs. An atom then enters one sum.
class TypeRuns {
 public:
  struct Span {
    std::size_t first;
    std::size_t end;
  };

  TypeRuns(const std::vector<TypeRange>& ranges, int types) : run_of_(types + 2) {
    std::vector<std::pair<int, int>> bounds;
    for (const TypeRange& range : ranges) {
      const auto [first, last] = bounds.emplace_back(range.within(types, "atom type"));
      run_of_[first] = run_of_[last + 1] = 1;
    }
    run_of_[1] = 0;
    run_of_.back() = 1;
    std::partial_sum(run_of_.begin(), run_of_.end(), run_of_.begin());
    for (const auto& [first, last] : bounds) spans_.push_back({run_of_[first], run_of_[last + 1]});
  }

  std::size_t size() const { return run_of_.back(); }
  std::size_t of(int type) const { return run_of_[type]; }

  /// For each range.
  const std::vector<Span>& spans() const { return spans_; }

 private:
  std::vector<std::size_t> run_of_;
  std::vector<Span> spans_;
};

/// A group's positions, by run of types.
struct Scatterers {
  Scatterers(const Atoms& atoms, GroupMask group, const TypeRuns& runs) : starts(runs.size() + 1) {
    for (const Atom& atom : atoms) starts[runs.of(atom.type)] += (atom.groups & group) != 0 ? 1 : 0;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    positions.resize(3 * starts.back());
    for (const Atom& atom : atoms) {
      if ((atom.groups & group) != 0)
        std::copy_n(atom.position.component, 3, &positions[3 * --starts[runs.of(atom.type)]]);
    }
  }

  double count(TypeRuns::Span span) const { return static_cast<double>(starts[span.end] - starts[span.first]); }

  std::vector<std::uint64_t> starts;
  std::vector<double> positions;
};

/// By wave vector, and then by run.
std::vector<Density> densities(const Simulation& simulation, const Scatterers& atoms, std::span<const double> waves) {
  std::vector<Density> sums(waves.size() / 3 * (atoms.starts.size() - 1));
  if (atoms.positions.empty()) return sums;
  const Options& options = simulation.options();
  if (simulation.statistics().backend.starts_with("gpu")) {
    phasor_sums_on_card(options.gpu, atoms.positions, atoms.starts, waves, sums);
  } else {
    const reduce::PhasorBatch<double> batch{reduce::interleaved<3>(atoms.positions), reduce::interleaved<3>(waves),
                                            atoms.starts};
    reduce::phasor_sums(batch, std::span(sums),
                        {options.threads > 0 ? options.threads : available_cores(),
                         options.instruction_set.value_or(reduce::best_instruction_set())});
  }
  return sums;
}

Density density_of(const Density* by_run, TypeRuns::Span span) {
  Density total{};
  for (std::size_t run = span.first; run < span.end; ++run)
    total = {total.sin + by_run[run].sin, total.cos + by_run[run].cos};
  return total;
}

class StructureFactor final : public Compute, public PerState<Columns> {
 public:
  StructureFactor(Identity identity, const WaveBins& bins, TypeRuns runs)
      : Compute(std::move(identity)), bins_(bins), runs_(std::move(runs)) {}

  Offer offer() const override { return {.array_columns = static_cast<int>(kFirstFactor + pair_count())}; }
  void begin(Session& session) override { waves_in(session.workspace.definition().box); }

  Columns array(Session& session) override {
    return once(session, [&] { return measure(session.workspace.simulation); });
  }

 private:
  static constexpr std::size_t kFirstFactor = 3;  ///< after the bin's middle, its mean q and its count of vectors

  std::size_t pair_count() const { return runs_.spans().size() / 2; }

  const WaveVectors& waves_in(const Box& box) {
    std::array<double, 6> edges{0, 0, 0, box.tilt[0], box.tilt[1], box.tilt[2]};
    for (int axis = 0; axis < 3; ++axis) edges[axis] = box.is_periodic(axis) ? box.length(axis) : 0;
    if (!waves_ || edges != edges_) waves_.emplace(box, bins_);
    edges_ = edges;
    return *waves_;
  }

  Columns measure(const Simulation& simulation) {
    const System& system = simulation.system();
    const WaveVectors& waves = waves_in(system.box);
    const Scatterers atoms(system.atoms, group(), runs_);
    Columns columns(kFirstFactor + pair_count(), std::vector<double>(bins_.count));
    const std::size_t at_once = std::max<std::size_t>((1 << 20) / runs_.size(), 1);  // which bounds the memory
    for (std::size_t first = 0; first < waves.bin.size(); first += at_once) {
      const std::size_t count = std::min(at_once, waves.bin.size() - first);
      const auto components = std::span(waves.components).subspan(3 * first, 3 * count);
      const std::vector<Density> sums = densities(simulation, atoms, components);
      for (std::size_t wave = 0; wave < count; ++wave)
        add_wave(&components[3 * wave], &sums[wave * runs_.size()], waves.bin[first + wave], columns);
    }
    normalise(atoms, columns);
    return columns;
  }

  void add_wave(const double* q, const Density* by_run, std::size_t bin, Columns& columns) const {
    columns[1][bin] += std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2]);
    ++columns[2][bin];
    for (std::size_t pair = 0; pair < pair_count(); ++pair) {
      const Density a = density_of(by_run, runs_.spans()[2 * pair]);
      const Density b = density_of(by_run, runs_.spans()[2 * pair + 1]);
      columns[kFirstFactor + pair][bin] += a.cos * b.cos + a.sin * b.sin;
    }
  }

  void normalise(const Scatterers& atoms, Columns& columns) const {
    for (std::size_t bin = 0; bin < bins_.count; ++bin) {
      columns[0][bin] = (static_cast<double>(bin) + 0.5) * bins_.longest / static_cast<double>(bins_.count);
      const double vectors = columns[2][bin];
      columns[1][bin] = vectors > 0 ? columns[1][bin] / vectors : columns[0][bin];
      for (std::size_t pair = 0; pair < pair_count(); ++pair) {
        const double size = std::sqrt(atoms.count(runs_.spans()[2 * pair]) * atoms.count(runs_.spans()[2 * pair + 1]));
        if (vectors * size > 0) columns[kFirstFactor + pair][bin] /= vectors * size;
      }
    }
  }

  WaveBins bins_;
  TypeRuns runs_;
  std::optional<WaveVectors> waves_;
  std::array<double, 6> edges_{};  ///< of the box that they are for
};

ComputeMaker parse_structure_factor(Arguments& arguments) {
  constexpr std::size_t kUsualVectors = 100;
  WaveBins bins{0, 0, kUsualVectors};
  bins.count = arguments.integer("the number of bins", 1, kMostBins);
  bins.longest = arguments.positive("the longest q");
  std::vector<TypeRange> ranges;
  while (!arguments.empty() && arguments.peek() != "vectors") {
    ranges.push_back(arguments.type_range("the first type of a pair"));
    ranges.push_back(arguments.type_range("the second type of a pair"));
  }
  if (ranges.empty()) ranges.resize(2);
  if (bins.count * (ranges.size() / 2) > kMostBins)
    throw Error(fmt::format("that is more than {} bins in all", kMostBins));
  if (arguments.accept("vectors"))
    bins.most_in_bin = arguments.accept("all") ? kMostBins + 1 : arguments.count("the most vectors in a bin");
  return [=](Session& session, Identity identity) {
    return std::make_shared<StructureFactor>(std::move(identity), bins,
                                             TypeRuns(ranges, session.workspace.definition().atom_types()));
  };
}

}  // namespace

std::vector<ComputeSyntax> structure_factor_styles() {
  return {{"structure/factor", "BINS QMAX [TYPES TYPES]... [vectors N|all]", parse_structure_factor}};
}

}  // namespace lockstep::script
