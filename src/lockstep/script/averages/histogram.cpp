// fix ave/histo and ave/histo/weight.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "lockstep/script/averages/global_inputs.hpp"
#include "lockstep/script/averages/history.hpp"
#include "lockstep/script/averages/result_file.hpp"
#include "lockstep/script/averages/sampling.hpp"
#include "lockstep/script/averages/styles.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/local/local_compute.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

enum class Beyond : std::uint8_t { ignore, end, extra };

struct HistogramRequest {
  Sampling sampling;
  double lo = 0;
  double hi = 1;
  std::size_t bins = 1;
  Inputs inputs;
  bool is_weighted = false;
  bool of_vectors = false;
  std::optional<bool> is_per_atom;
  bool is_local = false;
  Beyond beyond = Beyond::ignore;
  ResultOptions options;

  double width() const { return (hi - lo) / static_cast<double>(bins); }

  /// From 1: below the range, each of the bins, at the upper end itself, and above it.
  std::size_t slots() const { return bins + 3; }

  template <class Number>
  Number slot_of(const Number& value) const {
    const Number inside = is_at_most(lo, value) * is_at_most(value, hi);
    return (floor_of((value - lo) * inside * (1 / width())) + 1.0) * inside +
           is_less(hi, value) * static_cast<double>(slots() - 1) + 1.0;
  }
};

/// A tally is two columns: the weight in each slot, and the least and the largest value.
void merge_tallies(Columns& total, const Columns& other) {
  const std::vector<double> ends = total.empty() ? other[1] : total[1];
  add_to(total, other);
  total[1] = {std::min(ends[0], other[1][0]), std::max(ends[1], other[1][1])};
}

class Histogram final : public SamplingFix {
 public:
  Histogram(Identity identity, const HistogramRequest& request, Session& session)
      : SamplingFix(std::move(identity), request.sampling, session),
        request_(request),
        is_local_(takes_local(session, request)),
        is_per_atom_(!is_local_ && takes_atoms(session, request)),
        inputs_(is_local_      ? spread_local(session, request.inputs)
                : is_per_atom_ ? spread_per_atom(session, request.inputs)
                               : spread_global(session, request.inputs, request.of_vectors)),
        history_(request.options.history, merge_tallies),
        counts_(request.bins + (request.beyond == Beyond::extra ? 2 : 0)) {
    if (request.is_weighted && inputs_.size() != 2)
      throw Error("ave/histo/weight takes two inputs: values and weights");
    file_.open(
        session, request.options,
        {"# Histogrammed data for fix " + id(),
         "# TimeStep Number-of-bins Total-counts Missing-counts Min-value Max-value", "# Bin Coord Count Count/Total"});
  }

  Offer offer() const override { return {.vector = true, .array_columns = 3}; }
  std::vector<double> vector(Session& /*session*/) override { return statistics_; }

  Columns array(Session& /*session*/) override {
    const bool has_extra = request_.beyond == Beyond::extra;
    std::vector<double> middles;
    if (has_extra) middles.push_back(request_.lo);
    for (std::size_t bin = 0; bin < request_.bins; ++bin)
      middles.push_back(request_.lo + (static_cast<double>(bin) + 0.5) * request_.width());
    if (has_extra) middles.push_back(request_.hi);
    std::vector<double> shares = counts_;
    for (double& share : shares) share = statistics_[0] != 0 ? share / statistics_[0] : 0;
    return {middles, counts_, shares};
  }

  void prepare(Session& session) override {
    if (is_local_) return static_cast<void>(spread_local(session, inputs_));
    if (!is_per_atom_) return require_global(session, inputs_, request_.of_vectors);
    for (const Input& input : inputs_) input.require_per_atom(session);
  }

  void remove(Session& /*session*/) override { file_.close(); }

  void archive_state(Session& session, Archive& archive) override {
    SamplingFix::archive_state(session, archive);
    const ShapeTest fits = [&](const Columns& tally) {
      return tally.size() == 2 && tally[0].size() == request_.slots() && tally[1].size() == 2;
    };
    archive_columns(archive, "tally", tally_, fits);
    history_.archive_in(archive, fits);
    archive.same_shape("counts", counts_).same_shape("statistics", statistics_);
  }

 private:
  static bool takes_local(Session& session, const HistogramRequest& request) {
    const Input& first = request.inputs[0];
    const bool takes = request.is_local || (!request.is_per_atom && first.property.empty() &&
                                            local_compute_of(session, first.reference) != nullptr);
    if (takes && !request.of_vectors) throw Error("a histogram of local values needs `mode vector`");
    return takes;
  }

  std::vector<double> listed_values(Session& session, const Input& input) const {
    return is_local_ ? local_values(session, input.reference) : global_values(session, input, request_.of_vectors);
  }

  static bool takes_atoms(Session& session, const HistogramRequest& request) {
    const auto is_property = [](const Input& input) { return !input.property.empty(); };
    const bool takes = std::ranges::any_of(request.inputs, is_property) ||
                       (request.is_per_atom ? *request.is_per_atom : is_per_atom(session, request.inputs[0].reference));
    if (takes && request.is_per_atom == false) throw Error("`kind global` cannot take a property of atoms");
    if (takes && !request.of_vectors) throw Error("a histogram of the atoms' values needs `mode vector`");
    return takes;
  }

  Columns tally_atoms(Session& session, const Input& input) const {
    const AtomValues values = input.per_atom(session, group());
    const Extremes ends = extremes_of(session, {group()}, values);
    const AtomValues weights[] = {request_.is_weighted ? inputs_[1].per_atom(session, group())
                                                       : AtomValues(AtomFormula(1.0))};
    const AtomValues slots = values.mapped([&](const auto& value) { return request_.slot_of(value); });
    return {sums_by_bin(session, {group()}, slots, request_.slots(), weights)[0], {ends.least, ends.largest}};
  }

  Columns tally_global(Session& session, const Input& input) const {
    std::vector<double> slots = listed_values(session, input);
    const Columns weights{request_.is_weighted ? listed_values(session, inputs_[1])
                                               : std::vector<double>(slots.size(), 1)};
    if (weights[0].size() != slots.size())
      throw Error(fmt::format("fix `{}` has {} values and {} weights", id(), slots.size(), weights[0].size()));
    Extremes ends;
    for (double& value : slots) {
      ends.add(value, 0);
      value = request_.slot_of(value);
    }
    ends = checked(ends);
    return {sums_by_bin(slots, request_.slots(), weights)[0], {ends.least, ends.largest}};
  }

  void sample(Session& session, bool is_first) override {
    if (is_first) tally_.clear();
    for (const Input& input : std::span(inputs_).first(request_.is_weighted ? 1 : inputs_.size()))
      merge_tallies(tally_, is_per_atom_ ? tally_atoms(session, input) : tally_global(session, input));
  }

  void conclude(Session& session) override {
    const Columns total = history_.add(tally_);
    const std::vector<double>& slots = total[0];
    counts_.assign(slots.begin() + 1, slots.end() - 2);
    if (request_.beyond == Beyond::end) {
      counts_.front() += slots.front();
      counts_.back() += slots.back();
    } else if (request_.beyond == Beyond::extra) {
      counts_.insert(counts_.begin(), slots.front());
      counts_.push_back(slots.back());
    }
    // As in LAMMPS, the upper end belongs to the last bin, also if that is an extra one.
    counts_.back() += slots[request_.bins + 1];
    statistics_ = {std::accumulate(counts_.begin(), counts_.end(), 0.0),
                   request_.beyond == Beyond::ignore ? slots.front() + slots.back() : 0, total[1][0], total[1][1]};
    if (!std::isfinite(statistics_[0])) throw Error(fmt::format("a weight of fix `{}` is not finite", id()));
    if (!file_.is_open()) return;
    std::string text = fmt::format("{} {} {:g} {:g} {:g} {:g}\n", session.workspace.simulation.step(), counts_.size(),
                                   statistics_[0], statistics_[1], statistics_[2], statistics_[3]);
    const Columns rows = array(session);
    for (std::size_t bin = 0; bin < counts_.size(); ++bin)
      text += fmt::format("{} {:g} {:g} {:g}\n", bin + 1, rows[0][bin], rows[1][bin], rows[2][bin]);
    file_.write(text);
  }

  HistogramRequest request_;
  bool is_local_;
  bool is_per_atom_;
  Inputs inputs_;
  ResultFile file_;

  Columns tally_;
  History history_;
  std::vector<double> counts_;
  std::vector<double> statistics_{0, 0, 0, 0};  ///< counted, left out, least and largest
};

template <bool IsWeighted>
FixMaker parse_ave_histo(Arguments& arguments) {
  HistogramRequest request;
  request.is_weighted = IsWeighted;
  request.sampling = Sampling::parse(arguments);
  request.lo = arguments.real("the lower end");
  request.hi = arguments.real("the upper end");
  request.bins = arguments.integer("the number of bins", 1, kMostBins);
  request.inputs = parse_inputs(arguments, motion_properties());
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword(ResultOptions::keywords({"mode", "kind", "start", "beyond"}));
    if (keyword == "mode") request.of_vectors = parse_vector_mode(arguments);
    if (keyword == "kind") {
      const std::string_view kind = arguments.one_of("kind of inputs", {"global", "peratom", "local"});
      request.is_per_atom = kind == "peratom";
      request.is_local = kind == "local";
    }
    if (keyword == "start") request.sampling.start = arguments.steps("the first step");
    if (keyword == "beyond")
      request.beyond = static_cast<Beyond>(arguments.index_among("value of `beyond`", {"ignore", "end", "extra"}));
    request.options.parse(keyword, arguments);
  }
  request.options.check();
  if (request.lo >= request.hi || !std::isnormal(request.width()))
    throw Error("the histogram's lower end must be less than its upper end");
  return [=](Session& session, Identity identity) {
    return std::make_shared<Histogram>(std::move(identity), request, session);
  };
}

}  // namespace

std::vector<FixSyntax> histogram_styles() {
  constexpr std::string_view kSyntax =
      "EVERY REPEAT FREQUENCY LO HI BINS VALUE... [mode scalar|vector] [kind global|peratom|local] "
      "[beyond ignore|end|extra] [ave one|running|window M] [start STEP] [file|append FILE] [overwrite] "
      "[title1|title2|title3 TEXT]";
  return {{"ave/histo", kSyntax, parse_ave_histo<false>}, {"ave/histo/weight", kSyntax, parse_ave_histo<true>}};
}

}  // namespace lockstep::script
