#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "lockstep/reduce/reduce.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/computes/styles.hpp"
#include "lockstep/script/local/local_compute.hpp"

namespace lockstep::script {
namespace {

struct Reduction {
  std::string region;
  std::string mode;  ///< sum, ave, min or max, and then perhaps sq or abs
  Inputs inputs;
  bool is_local = false;

  /// The first input is read at the atom where the second has its extreme. Both count from 0.
  std::map<std::size_t, std::size_t> replacements;

  bool finds_extremes() const { return mode.starts_with("min") || mode.starts_with("max"); }

  Inputs spread(Session& session) const {
    return is_local ? spread_local(session, inputs) : spread_per_atom(session, inputs);
  }

  AtomValues term(AtomValues values) const {
    if (mode.ends_with("sq")) return values.mapped([](const auto& value) { return value * value; });
    if (mode.ends_with("abs")) return values.mapped([](const auto& value) { return magnitude(value); });
    return values;
  }
};

class Reduce final : public Compute, public PerState<std::vector<double>> {
 public:
  Reduce(Identity identity, Reduction reduction) : Compute(std::move(identity)), reduction_(std::move(reduction)) {}

  Offer offer() const override { return {.scalar = size() == 1, .vector = size() > 1}; }
  std::size_t vector_size(Session& /*session*/) override { return size(); }
  bool is_extensive(std::size_t /*element*/) const override { return reduction_.mode.starts_with("sum"); }

  void prepare(Session& session) override {
    PerState::prepare(session);
    reduction_.spread(session);
  }

  double scalar(Session& session) override { return vector(session)[0]; }

  std::vector<double> vector(Session& session) override {
    return once(session, [&] {
      if (reduction_.is_local && !reduction_.finds_extremes()) return local_sums(session);
      AtomSelection selection{group()};
      if (!reduction_.region.empty()) selection.region = session.workspace.region(reduction_.region);
      return reduction_.finds_extremes() ? extremes(session, selection) : sums(session, selection);
    });
  }

 private:
  std::size_t size() const { return reduction_.inputs.size(); }

  std::vector<AtomValues> terms(Session& session) const {
    std::vector<AtomValues> all;
    for (const Input& input : reduction_.inputs) {
      all.push_back(reduction_.term(reduction_.is_local ? local_values(session, input.reference)
                                                        : input.per_atom(session, group())));
    }
    return all;
  }

  std::vector<double> sums(Session& session, const AtomSelection& selection) const {
    std::vector<AtomValues> all = terms(session);
    if (reduction_.mode.starts_with("sum")) return sums_of(session, selection, all);
    all.emplace_back(AtomFormula(1.0));
    std::vector<double> means = sums_of(session, selection, all);
    const double count = std::max(means.back(), 1.0);
    means.pop_back();
    for (double& mean : means) mean /= count;
    return means;
  }

  std::vector<double> local_sums(Session& session) const {
    std::vector<double> results;
    for (const AtomValues& values : terms(session)) {
      const std::vector<double> list = values.list(session);
      const double count = reduction_.mode.starts_with("sum") ? 1 : std::max(static_cast<double>(list.size()), 1.0);
      results.push_back(reduce::sum(list) / count);
    }
    return results;
  }

  static Extremes local_extremes(const std::vector<double>& list) {
    Extremes found;
    for (std::uint32_t row = 0; row < list.size(); ++row) found.add(list[row], row);
    return checked(found);
  }

  std::vector<double> extremes(Session& session, const AtomSelection& selection) const {
    const bool is_least = reduction_.mode.starts_with("min");
    const std::vector<AtomValues> all = terms(session);
    std::vector<double> results;
    std::vector<std::uint32_t> places;
    for (const AtomValues& values : all) {
      const Extremes found =
          reduction_.is_local ? local_extremes(values.list(session)) : extremes_of(session, selection, values);
      results.push_back(is_least ? found.least : found.largest);
      places.push_back(is_least ? found.least_at : found.largest_at);
    }
    for (const auto& [replaced, leader] : reduction_.replacements) {
      if (places[leader] == Extremes::kNowhere) continue;
      const std::vector<double> list = all[replaced].list(session);
      if (places[leader] >= list.size()) throw Error("`replace` needs inputs with the same rows");
      results[replaced] = list[places[leader]];
    }
    return results;
  }

  Reduction reduction_;
};

void parse_replacement(Arguments& arguments, Reduction& reduction) {
  if (!reduction.finds_extremes()) throw SyntaxError("`replace` needs the mode min or max");
  const std::size_t replaced = arguments.count("the input to replace") - 1;
  reduction.replacements[replaced] = arguments.count("the input whose extreme is meant") - 1;
}

ComputeMaker parse_reduction(Arguments& arguments, const std::string& region) {
  Reduction reduction;
  reduction.region = region;
  reduction.mode =
      arguments.one_of("mode", {"sum", "min", "max", "ave", "sumsq", "avesq", "sumabs", "aveabs", "minabs", "maxabs"});
  reduction.inputs = parse_inputs(arguments, motion_properties());
  while (!arguments.empty()) {
    if (arguments.keyword({"replace", "inputs"}) == "replace") {
      parse_replacement(arguments, reduction);
    } else {
      reduction.is_local = arguments.one_of("kind of inputs", {"peratom", "local"}) == "local";
    }
  }
  return [=](Session& session, Identity identity) {
    if (!region.empty()) session.workspace.region(region);
    Reduction resolved = reduction;
    const Input& first = reduction.inputs[0];
    // Older releases of LAMMPS take local values without `inputs local`.
    if (first.property.empty() && local_compute_of(session, first.reference) != nullptr) resolved.is_local = true;
    if (resolved.is_local && !region.empty()) throw Error("local values have no place, so they cannot lie in a region");
    resolved.inputs = resolved.spread(session);
    for (const auto& [replaced, leader] : resolved.replacements) {
      if (replaced == leader || std::max(replaced, leader) >= resolved.inputs.size())
        throw Error(fmt::format("`replace` needs two different inputs from 1 to {}", resolved.inputs.size()));
    }
    return std::make_shared<Reduce>(std::move(identity), std::move(resolved));
  };
}

ComputeMaker parse_reduce(Arguments& arguments) { return parse_reduction(arguments, ""); }

ComputeMaker parse_reduce_region(Arguments& arguments) {
  return parse_reduction(arguments, arguments.word("the region"));
}

}  // namespace

std::vector<ComputeSyntax> reduce_styles() {
  return {{"reduce",
           "sum|ave|sumsq|avesq|sumabs|aveabs|min|max|minabs|maxabs VALUE... [replace I J] [inputs peratom|local]",
           parse_reduce},
          {"reduce/region", "REGION MODE VALUE... [replace I J] [inputs peratom]", parse_reduce_region}};
}

}  // namespace lockstep::script
