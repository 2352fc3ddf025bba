// fix ave/time.
#include <fmt/core.h>

#include <utility>

#include "lockstep/script/averages/global_inputs.hpp"
#include "lockstep/script/averages/history.hpp"
#include "lockstep/script/averages/result_file.hpp"
#include "lockstep/script/averages/sampling.hpp"
#include "lockstep/script/averages/styles.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

struct TimeRequest {
  Sampling sampling;
  Inputs inputs;
  bool of_vectors = false;
  std::vector<std::size_t> unaveraged;  ///< inputs, from 0
  ResultOptions options;
};

/// Its values have a column for each input, and one row unless the inputs are vectors.
class TimeAverage final : public SamplingFix {
 public:
  TimeAverage(Identity identity, const TimeRequest& request, Session& session)
      : SamplingFix(std::move(identity), request.sampling, session),
        request_(request),
        inputs_(spread_global(session, request.inputs, request.of_vectors)),
        history_(request.options.history) {
    for (const std::size_t input : request.unaveraged) {
      if (input >= inputs_.size())
        throw Mistake(fmt::format("`off {}`: the last value is {}", input + 1, inputs_.size()));
    }
    for (const Input& input : inputs_) {
      Reference element = input.reference;
      if (request.of_vectors && element.indices.empty()) element.indices.push_back(1);
      is_extensive_.push_back(script::is_extensive(session, element));
    }
    std::vector titles{"# Time-averaged data for fix " + id()};
    if (request.of_vectors) titles.emplace_back("# TimeStep Number-of-rows");
    titles.push_back((request.of_vectors ? "# Row" : "# TimeStep") + headings_of(inputs_));
    file_.open(session, request.options, titles);
  }

  Offer offer() const override {
    const bool has_several = inputs_.size() > 1;
    if (!request_.of_vectors) return {.scalar = !has_several, .vector = has_several};
    return {.vector = !has_several,
            .length_may_change = true,
            .array_columns = has_several ? static_cast<int>(inputs_.size()) : 0};
  }

  bool is_extensive(std::size_t element) const override {
    return inputs_.size() == 1 ? is_extensive_[0]
                               : element > 0 && element <= inputs_.size() && is_extensive_[element - 1];
  }

  double scalar(Session& session) override { return array(session)[0][0]; }

  std::vector<double> vector(Session& session) override {
    Columns columns = array(session);
    if (request_.of_vectors) return std::move(columns[0]);
    std::vector<double> row;
    for (const std::vector<double>& column : columns) row.push_back(column[0]);
    return row;
  }

  Columns array(Session& session) override {
    if (!result_.empty()) return result_;
    const std::size_t rows = request_.of_vectors ? vector_of(session, inputs_[0].reference).size() : 1;
    Columns zeros(inputs_.size(), std::vector<double>(rows));
    return zeros;
  }

  void prepare(Session& session) override { require_global(session, inputs_, request_.of_vectors); }
  void remove(Session& /*session*/) override { file_.close(); }

  void archive_state(Session& session, Archive& archive) override {
    SamplingFix::archive_state(session, archive);
    const ShapeTest fits = request_.of_vectors ? table_of(inputs_.size()) : table_of(inputs_.size(), 1);
    archive_columns(archive, "sums", sums_, fits);
    archive_columns(archive, "result", result_, fits);
    history_.archive_in(archive, fits);
  }

 private:
  void sample(Session& session, bool is_first) override {
    latest_.clear();
    for (const Input& input : inputs_) {
      latest_.push_back(global_values(session, input, request_.of_vectors));
      if (latest_.back().size() != latest_[0].size()) {
        throw Error(fmt::format("fix `{}` needs vectors of one length, but `{}` has {} rows and `{}` has {}", id(),
                                inputs_[0].text(), latest_[0].size(), input.text(), latest_.back().size()));
      }
    }
    if (is_first) sums_.clear();
    add_to(sums_, latest_);
  }

  void conclude(Session& session) override {
    divide(sums_, repeat());
    result_ = history_.add(sums_);
    divide(result_, history_.count());
    for (const std::size_t input : request_.unaveraged) result_[input] = latest_[input];
    if (file_.is_open()) file_.write(text_at(session.workspace.simulation.step()));
  }

  std::string text_at(std::int64_t step) const {
    const std::size_t rows = result_[0].size();
    std::string text = request_.of_vectors ? fmt::format("{} {}\n", step, rows) : "";
    for (std::size_t row = 0; row < rows; ++row) {
      io::append_integer(text, request_.of_vectors ? static_cast<std::int64_t>(row) + 1 : step);
      for (const std::vector<double>& column : result_) request_.options.format.append_to(text, column[row]);
      text += '\n';
    }
    return text;
  }

  TimeRequest request_;
  Inputs inputs_;
  std::vector<bool> is_extensive_;
  ResultFile file_;

  Columns latest_;
  Columns sums_;
  History history_;
  Columns result_;
};

FixMaker parse_ave_time(Arguments& arguments) {
  TimeRequest request;
  request.sampling = Sampling::parse(arguments);
  request.inputs = parse_inputs(arguments, {});
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword(ResultOptions::keywords({"mode", "start", "off", "format"}));
    if (keyword == "mode") request.of_vectors = parse_vector_mode(arguments);
    if (keyword == "start") request.sampling.start = arguments.steps("the first step");
    if (keyword == "off") request.unaveraged.push_back(arguments.count("the number of a value") - 1);
    request.options.parse(keyword, arguments);
  }
  request.options.check();
  return [=](Session& session, Identity identity) {
    return std::make_shared<TimeAverage>(std::move(identity), request, session);
  };
}

}  // namespace

std::vector<FixSyntax> time_average_styles() {
  return {{"ave/time",
           "EVERY REPEAT FREQUENCY VALUE... [mode scalar|vector] [ave one|running|window M] [start STEP] [off I] "
           "[file|append FILE] [overwrite] [format FORMAT] [title1|title2|title3 TEXT]",
           parse_ave_time}};
}

}  // namespace lockstep::script
