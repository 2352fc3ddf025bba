#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/computes/styles.hpp"

namespace lockstep::script {
namespace {

struct Reduction {
  std::string region;
  std::string mode;  ///< sum, ave, min or max, and then perhaps sq or abs
  Inputs inputs;

  /// The first input is read at the atom where the second has its extreme. Both count from 0.
  std::map<std::size_t, std::size_t> replacements;

  bool finds_extremes() const { return mode.starts_with("min") || mode.starts_with("max"); }
};

class Reduce final : public Compute, public PerState<std::vector<double>> {
 public:
  Reduce(Identity identity, Reduction reduction) : Compute(std::move(identity)), reduction_(std::move(reduction)) {}

  Offer offer() const override { return {.scalar = size() == 1, .vector = size() > 1}; }
  std::size_t vector_size(Session& /*session*/) override { return size(); }
  bool is_extensive(std::size_t /*element*/) const override { return reduction_.mode.starts_with("sum"); }

  void prepare(Session& session) override {
    PerState::prepare(session);
    for (const Input& input : reduction_.inputs) input.require_per_atom(session);
  }

  double scalar(Session& session) override { return vector(session)[0]; }

  std::vector<double> vector(Session& session) override {
    return once(session, [&] {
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
      AtomValues values = input.per_atom(session, group());
      if (reduction_.mode.ends_with("sq")) values = values.mapped([](const auto& value) { return value * value; });
      if (reduction_.mode.ends_with("abs")) values = values.mapped([](const auto& value) { return magnitude(value); });
      all.push_back(std::move(values));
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

  std::vector<double> extremes(Session& session, const AtomSelection& selection) const {
    const bool is_least = reduction_.mode.starts_with("min");
    const std::vector<AtomValues> all = terms(session);
    std::vector<double> results;
    std::vector<std::uint32_t> places;
    for (const AtomValues& values : all) {
      const Extremes found = extremes_of(session, selection, values);
      results.push_back(is_least ? found.least : found.largest);
      places.push_back(is_least ? found.least_at : found.largest_at);
    }
    for (const auto& [replaced, leader] : reduction_.replacements) {
      if (places[leader] != Extremes::kNowhere) results[replaced] = all[replaced].list(session)[places[leader]];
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
      arguments.one_of("kind of inputs", {"peratom"});
    }
  }
  return [=](Session& session, Identity identity) {
    if (!region.empty()) session.workspace.region(region);
    Reduction resolved = reduction;
    resolved.inputs = spread_per_atom(session, reduction.inputs);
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
  return {{"reduce", "sum|ave|sumsq|avesq|sumabs|aveabs|min|max|minabs|maxabs VALUE... [replace I J] [inputs peratom]",
           parse_reduce},
          {"reduce/region", "REGION MODE VALUE... [replace I J] [inputs peratom]", parse_reduce_region}};
}

}  // namespace lockstep::script
