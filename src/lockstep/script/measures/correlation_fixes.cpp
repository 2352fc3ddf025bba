// fix ave/correlate and ave/correlate/long.
#include <fmt/core.h>

#include <utility>

#include "lockstep/script/averages/global_inputs.hpp"
#include "lockstep/script/averages/result_file.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/fix_memory.hpp"
#include "lockstep/script/measures/correlator.hpp"
#include "lockstep/script/measures/series_fix.hpp"
#include "lockstep/script/measures/styles.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

struct CorrelationRequest {
  SeriesSteps steps;
  Inputs inputs;
  std::string type = "auto";
  ResultOptions options;

  void parse(std::string_view keyword, Arguments& arguments) {
    if (keyword == "start") steps.start = arguments.steps("the first step");
    if (keyword == "type") {
      type = arguments.one_of("type of correlation",
                              {"auto", "upper", "lower", "auto/upper", "auto/lower", "full", "first"});
    }
    options.parse(keyword, arguments);
  }
};

class CorrelationFix : public SeriesFix {
 public:
  /// It will keep `lags` sums for each pair.
  CorrelationFix(Identity identity, const CorrelationRequest& request, std::size_t lags, Session& session)
      : SeriesFix(std::move(identity), request.steps),
        inputs_(spread_global(session, request.inputs, false)),
        pairs_(value_pairs(request.type, inputs_.size())) {
    if (pairs_.empty()) throw Error(fmt::format("`type {}` needs two values or more", request.type));
    if (lags > kMostBins / pairs_.size())
      throw Error(fmt::format("{} lags of {} pairs are more than {} sums", lags, pairs_.size(), kMostBins));
  }

  void prepare(Session& session) final { require_global(session, inputs_, false); }
  void remove(Session& /*session*/) final { file_.close(); }

 protected:
  std::size_t value_count() const { return inputs_.size(); }
  const std::vector<ValuePair>& pairs() const { return pairs_; }
  ResultFile& file() { return file_; }

  std::vector<double> values_now(Session& session) const {
    std::vector<double> values;
    values.reserve(inputs_.size());
    for (const Input& input : inputs_) values.push_back(number_of(session, input.reference));
    return values;
  }

  std::string first_title() const { return "# Time-correlated data for fix " + id(); }

  std::string pair_headings() const {
    std::string text;
    for (const ValuePair& pair : pairs_) text += ' ' + inputs_[pair.earlier].text() + '*' + inputs_[pair.later].text();
    return text;
  }

 private:
  Inputs inputs_;
  std::vector<ValuePair> pairs_;
  ResultFile file_;
};

class EvenCorrelation final : public CorrelationFix {
 public:
  EvenCorrelation(Identity identity, const CorrelationRequest& request, std::size_t lags, double prefactor,
                  Session& session)
      : CorrelationFix(std::move(identity), request, lags, session),
        prefactor_(prefactor),
        is_running_(request.options.history == 0),
        correlator_(pairs(), value_count(), lags),
        result_(2 + pairs().size(), std::vector<double>(lags)) {
    if (const auto longest = static_cast<std::int64_t>(lags - 1) * steps().every;
        !is_running_ && longest > steps().frequency) {
      throw Error(fmt::format("the longest lag, {} steps, exceeds the {} between results; that needs `ave running`",
                              longest, steps().frequency));
    }
    for (std::size_t lag = 0; lag < lags; ++lag) result_[0][lag] = static_cast<double>(lag * steps().every);
    file().open(session, request.options,
                {first_title(), "# Timestep Number-of-time-windows", "# Index TimeDelta Ncount" + pair_headings()});
  }

  Offer offer() const override { return {.array_columns = static_cast<int>(result_.size())}; }
  Columns array(Session& /*session*/) override { return result_; }

  void archive_state(Session& session, Archive& archive) override {
    SeriesFix::archive_state(session, archive);
    archive("correlator", correlator_).same_shape("result", result_);
  }

 private:
  void interrupt() override { correlator_.forget_samples(); }

  void sample(Session& session) override {
    latest_ = values_now(session);
    correlator_.add(latest_);
  }

  void conclude(Session& session) override {
    for (std::size_t lag = 0; lag < result_[0].size(); ++lag) {
      result_[1][lag] = correlator_.count(lag);
      for (std::size_t pair = 0; pair < pairs().size(); ++pair)
        result_[2 + pair][lag] = prefactor_ * correlator_.mean(lag, pair) + 0.0;
    }
    if (file().is_open()) file().write(text_at(session.workspace.simulation.step()));
    if (is_running_) return;
    // The last sample of one result is also the first of the next.
    correlator_.forget_sums();
    correlator_.forget_samples();
    correlator_.add(latest_);
  }

  std::string text_at(std::int64_t step) const {
    const io::NumberFormat format(" %g");
    std::string text = fmt::format("{} {}\n", step, result_[0].size());
    for (std::size_t lag = 0; lag < result_[0].size(); ++lag) {
      const auto count = static_cast<std::int64_t>(result_[1][lag]);
      text += fmt::format("{} {} {}", lag + 1, lag * steps().every, count);
      for (std::size_t column = 2; column < result_.size(); ++column)
        text += count > 0 ? format(result_[column][lag]) : " 0.0";
      text += '\n';
    }
    return text;
  }

  double prefactor_;
  bool is_running_;
  Correlator correlator_;
  std::vector<double> latest_;
  Columns result_;
};

class LongCorrelation final : public CorrelationFix, public Remembering {
 public:
  LongCorrelation(Identity identity, const CorrelationRequest& request, const MultipleTau::Shape& shape,
                  Session& session)
      : CorrelationFix(std::move(identity), request, shape.levels * shape.length, session),
        correlator_(pairs(), value_count(), shape) {
    if (shape.length % shape.block != 0)
      throw Error(fmt::format("`nlen {}` must be a multiple of `ncount {}`", shape.length, shape.block));
    for (const std::size_t size : {shape.levels, shape.length, shape.block}) settings_.push_back(size);
    for (const ValuePair& pair : pairs()) settings_.push_back(pair.earlier * value_count() + pair.later);
    recall(session, settings_, [&](const StateVisit& visit) { correlator_.visit_state(visit); });
    file().open(session, request.options, {first_title(), "# Time" + pair_headings()});
  }

  Offer offer() const override { return {.array_columns = 2 + static_cast<int>(pairs().size())}; }

  Columns array(Session& session) override {
    const double interval = static_cast<double>(steps().every) * session.workspace.simulation.timestep();
    Columns columns(2 + pairs().size());
    for (const MultipleTau::Point& point : correlator_.points()) {
      columns[0].push_back(point.lag * interval);
      columns[1].push_back(point.level->count(point.index));
      for (std::size_t pair = 0; pair < pairs().size(); ++pair)
        columns[2 + pair].push_back(point.level->mean(point.index, pair));
    }
    return columns;
  }

  std::vector<double> memory() const override {
    return packed(settings_, [&](const StateVisit& visit) { MultipleTau(correlator_).visit_state(visit); });
  }

  void archive_state(Session& session, Archive& archive) override {
    SeriesFix::archive_state(session, archive);
    archive("correlator", correlator_);
  }

 private:
  void interrupt() override { correlator_.forget_samples(); }
  void sample(Session& session) override { correlator_.add(values_now(session)); }

  void conclude(Session& session) override {
    if (!file().is_open()) return;
    const io::NumberFormat format("%g ");
    const Columns columns = array(session);
    std::string text = fmt::format("# Timestep: {}\n", session.workspace.simulation.step());
    for (std::size_t row = 0; row < columns[0].size(); ++row) {
      if (columns[1][row] == 0) continue;
      format.append_to(text, columns[0][row]);
      for (std::size_t column = 2; column < columns.size(); ++column) format.append_to(text, columns[column][row]);
      text += '\n';
    }
    file().write(text);
  }

  MultipleTau correlator_;
  std::vector<double> settings_;
};

FixMaker parse_ave_correlate(Arguments& arguments) {
  CorrelationRequest request;
  request.steps.every = arguments.count("the number of steps between samples");
  const std::size_t lags = arguments.count("the number of lags");
  request.steps.frequency = arguments.steps("the number of steps between results", 1);
  request.inputs = parse_inputs(arguments, {});
  double prefactor = 1;
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword(ResultOptions::keywords({"type", "start", "prefactor"}));
    if (keyword == "prefactor") prefactor = arguments.real("the prefactor");
    if (keyword == "ave") {
      request.options.history = arguments.one_of("kind of average here", {"one", "running"}) == "one" ? 1 : 0;
    } else {
      request.parse(keyword, arguments);
    }
  }
  request.options.check();
  return [=](Session& session, Identity identity) {
    return std::make_shared<EvenCorrelation>(std::move(identity), request, lags, prefactor, session);
  };
}

FixMaker parse_ave_correlate_long(Arguments& arguments) {
  constexpr int kMostLevels = 64;
  CorrelationRequest request;
  request.steps.every = arguments.count("the number of steps between samples");
  request.steps.frequency = arguments.steps("the number of steps between results", 1);
  request.inputs = parse_inputs(arguments, {});
  MultipleTau::Shape shape;
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword(
        {"type", "start", "ncorr", "nlen", "ncount", "file", "append", "overwrite", "title1", "title2"});
    if (keyword == "ncorr") shape.levels = arguments.integer("the number of correlators", 1, kMostLevels);
    if (keyword == "nlen") shape.length = arguments.count("the length of a correlator");
    if (keyword == "ncount") shape.block = arguments.count("the number of samples in a mean");
    request.parse(keyword, arguments);
  }
  return [=](Session& session, Identity identity) {
    return std::make_shared<LongCorrelation>(std::move(identity), request, shape, session);
  };
}

}  // namespace

std::vector<FixSyntax> correlation_styles() {
  return {{"ave/correlate",
           "EVERY LAGS FREQUENCY VALUE... [type auto|upper|lower|auto/upper|auto/lower|full|first] [ave one|running] "
           "[start STEP] [prefactor FACTOR] [file|append FILE] [overwrite] [title1|title2|title3 TEXT]",
           parse_ave_correlate},
          {"ave/correlate/long",
           "EVERY FREQUENCY VALUE... [type auto|upper|lower|auto/upper|auto/lower|full|first] [start STEP] [ncorr N] "
           "[nlen N] [ncount N] [file|append FILE] [overwrite] [title1|title2 TEXT]",
           parse_ave_correlate_long}};
}

}  // namespace lockstep::script
