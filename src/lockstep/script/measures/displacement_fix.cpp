// fix ave/msd: the mean squared displacement over many time origins.
#include <fmt/core.h>

#include <utility>

#include "lockstep/script/averages/result_file.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/computes/kept_columns.hpp"
#include "lockstep/script/fix_memory.hpp"
#include "lockstep/script/measures/origin_ladder.hpp"
#include "lockstep/script/measures/series_fix.hpp"
#include "lockstep/script/measures/styles.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

struct DisplacementRequest {
  SeriesSteps steps;
  OriginLadder ladder;
  bool is_centred = false;
  ResultOptions options;
};

class DisplacementAverage final : public SeriesFix, public Remembering {
 public:
  DisplacementAverage(const Identity& identity, const DisplacementRequest& request, Session& session)
      : SeriesFix(identity, request.steps),
        request_(request),
        lags_(request.ladder.lags()),
        origins_(identity, 3 * request.ladder.slots()),
        state_{0, std::vector<double>(lags_.size()), std::vector<double>(kMoments * lags_.size())} {
    recall(session, settings(), [&](const StateVisit& visit) { state_.visit(visit); });
    file_.open(session, request.options,
               {"# Mean squared displacement for fix " + id(), "# TimeStep Number-of-rows",
                "# Row Time x y z Total Non-Gaussian Origins"});
  }

  Offer offer() const override { return {.array_columns = kColumns}; }

  Columns array(Session& session) override {
    const double interval = static_cast<double>(steps().every) * session.workspace.simulation.timestep();
    const double dimension = session.workspace.definition().box.dimension;
    Columns columns(kColumns, std::vector<double>(lags_.size()));
    for (std::size_t lag = 0; lag < lags_.size(); ++lag) {
      columns[0][lag] = static_cast<double>(lags_[lag].samples) * interval;
      const double count = columns[6][lag] = state_.counts[lag];
      if (count == 0) continue;
      const double* const sums = &state_.sums[kMoments * lag];
      for (int axis = 0; axis < 3; ++axis) columns[1 + axis][lag] = sums[axis] / count;
      const double total = columns[4][lag] = columns[1][lag] + columns[2][lag] + columns[3][lag];
      if (total * total > 0) columns[5][lag] = dimension / (dimension + 2) * (sums[3] / count) / (total * total) - 1;
    }
    return columns;
  }

  std::vector<double> memory() const override {
    return packed(settings(), [&](const StateVisit& visit) { State(state_).visit(visit); });
  }

  void remove(Session& session) override {
    origins_.remove(session);
    file_.close();
  }

  void archive_state(Session& session, Archive& archive) override {
    SeriesFix::archive_state(session, archive);
    archive.whole_number("taken", state_.taken).same_shape("counts", state_.counts).same_shape("sums", state_.sums);
  }

 private:
  static constexpr int kColumns = 7;
  static constexpr std::size_t kMoments = 4;  ///< the squares along the axes, and the fourth power of the distance

  struct State {
    double taken = 0;  ///< samples since the last interruption
    std::vector<double> counts;
    std::vector<double> sums;  ///< by lag, and then by moment

    void visit(const StateVisit& visit) {
      visit({&taken, 1});
      visit(counts);
      visit(sums);
    }
  };

  std::vector<double> settings() const {
    return {static_cast<double>(request_.ladder.points), static_cast<double>(request_.ladder.levels),
            static_cast<double>(group()), request_.is_centred ? 1.0 : 0.0};
  }

  std::size_t first_column(std::uint64_t sample) const { return 3 * request_.ladder.slot_of(sample); }

  void interrupt() override { state_.taken = 0; }

  void sample(Session& session) override {
    const Formulas now = unwrapped_positions(session, group(), request_.is_centred);
    if (state_.taken > 0) admit_new_atoms(session, now);
    const auto number = static_cast<std::uint64_t>(state_.taken++);
    // So many fit one plan of a back end.
    constexpr std::size_t kLagsAtOnce = 12;
    std::vector<std::size_t> due;
    for (std::size_t lag = 0; lag < lags_.size(); ++lag) {
      if (lags_[lag].ends_at(number)) due.push_back(lag);
      if (due.size() == kLagsAtOnce) measure(session, now, number, std::exchange(due, {}));
    }
    if (!due.empty()) measure(session, now, number, due);
    for (int axis = 0; axis < 3; ++axis) origins_.assign(session, first_column(number) + axis, now[axis]);
  }

  /// Atoms that were added have no past. If they are in the group, the series starts anew.
  void admit_new_atoms(Session& session, const Formulas& now) {
    const LongList<Atom>& atoms = session.workspace.definition().atoms;
    const std::size_t known = origins_.length(session, first_column(static_cast<std::uint64_t>(state_.taken) - 1));
    if (known >= atoms.size()) return;
    for (std::size_t index = 0; const GroupMask groups : atoms.each(&Atom::groups)) {
      if (index++ >= known && (groups & group()) != 0) return interrupt();
    }
    for (std::size_t column = 0; column < 3 * request_.ladder.slots(); ++column) {
      if (origins_.length(session, column) > 0) origins_.complete(session, column, now[column % 3]);
    }
  }

  void measure(Session& session, const Formulas& now, std::uint64_t number, const std::vector<std::size_t>& due) {
    Formulas terms;
    for (const std::size_t lag : due) {
      for (int axis = 0; axis < 3; ++axis) {
        const AtomFormula shift = now[axis] - origins_[first_column(number - lags_[lag].samples) + axis];
        terms.push_back(shift * shift);
      }
      const AtomFormula square = terms.end()[-3] + terms.end()[-2] + terms.end()[-1];
      terms.push_back(square * square);
    }
    terms.emplace_back(1.0);
    const std::vector<double> sums = session.workspace.simulation.sum({group()}, terms);
    const double atoms = sums.back();
    for (std::size_t at = 0; at < due.size() && atoms > 0; ++at) {
      ++state_.counts[due[at]];
      for (std::size_t moment = 0; moment < kMoments; ++moment)
        state_.sums[kMoments * due[at] + moment] += sums[kMoments * at + moment] / atoms;
    }
  }

  void conclude(Session& session) override {
    if (!file_.is_open()) return;
    const Columns columns = array(session);
    std::string text;
    std::int64_t rows = 0;
    for (std::size_t lag = 0; lag < lags_.size() && state_.counts[lag] > 0; ++lag) {
      io::append_integer(text, ++rows);
      for (int column = 0; column < kColumns - 1; ++column)
        request_.options.format.append_to(text, columns[column][lag]);
      text += fmt::format(" {:.0f}\n", state_.counts[lag]);
    }
    file_.write(fmt::format("{} {}\n", session.workspace.simulation.step(), rows) + text);
  }

  DisplacementRequest request_;
  std::vector<OriginLadder::Lag> lags_;
  KeptColumns origins_;
  State state_;
  ResultFile file_;
};

FixMaker parse_ave_msd(Arguments& arguments) {
  constexpr int kMostPoints = 1024;
  constexpr int kMostLevels = 40;
  DisplacementRequest request;
  request.steps.every = arguments.count("the number of steps between samples");
  request.steps.frequency = arguments.steps("the number of steps between results", 1);
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword(
        {"points", "levels", "com", "start", "file", "append", "overwrite", "format", "title1", "title2", "title3"});
    if (keyword == "points") request.ladder.points = arguments.integer("the number of points", 2, kMostPoints);
    if (keyword == "levels") request.ladder.levels = arguments.integer("the number of levels", 1, kMostLevels);
    if (keyword == "com") request.is_centred = arguments.yes_or_no(keyword);
    if (keyword == "start") request.steps.start = arguments.steps("the first step");
    request.options.parse(keyword, arguments);
  }
  return [=](Session& session, const Identity& identity) {
    if (request.ladder.points % 2 != 0) throw Error(fmt::format("`points {}` must be even", request.ladder.points));
    return std::make_shared<DisplacementAverage>(identity, request, session);
  };
}

}  // namespace

std::vector<FixSyntax> displacement_styles() {
  return {{"ave/msd",
           "EVERY FREQUENCY [points N] [levels N] [com yes|no] [start STEP] [file|append FILE] [overwrite] "
           "[format FORMAT] [title1|title2|title3 TEXT]",
           parse_ave_msd}};
}

}  // namespace lockstep::script
