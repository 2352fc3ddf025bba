// Fixes that watch a run and leave the atoms alone.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <filesystem>
#include <span>
#include <utility>

#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/commands/language.hpp"
#include "lockstep/script/formulas/math_functions.hpp"
#include "lockstep/script/reference.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

template <class Made, class Settings>
FixMaker maker_of(Settings settings) {
  return [settings = std::move(settings)](Session& session, Identity identity) {
    return std::make_shared<Made>(session, std::move(identity), settings);
  };
}

/// A rerun gives a fix its turn late if no frame has the step that it asked for.
bool is_due(const Session& session, std::int64_t every) { return session.workspace.simulation.step() % every == 0; }

struct HaltSettings {
  enum class Ending : std::uint8_t { hard, soft, go_on };

  std::int64_t every = 1;
  std::string attribute;
  const MathFunction* comparison = nullptr;
  double limit = 0;
  Ending ending = Ending::soft;
  bool with_message = true;
  std::string path = ".";
};

double longest_bond(const System& system) {
  double longest_square = 0;
  for (const Bond& bond : system.bonds) {
    const auto position = [&](AtomId id) { return system.atoms[find_atom(system.atoms, id).value_or(0)].position; };
    const Vec3<double> r = system.box.separation(position(bond.first), position(bond.second));
    longest_square = std::max(longest_square, r[0] * r[0] + r[1] * r[1] + r[2] * r[2]);
  }
  return std::sqrt(longest_square);
}

class Halt final : public ScriptFix {
 public:
  Halt(Session& session, Identity identity, HaltSettings settings)
      : ScriptFix(std::move(identity)), settings_(std::move(settings)) {
    if (settings_.attribute.starts_with("v_")) session.variables.find(settings_.attribute.substr(2));
    if (settings_.attribute == "diskfree") free_megabytes(session);
  }

  void begin(Session& /*session*/) override { began_ = std::chrono::steady_clock::now(); }
  std::int64_t next_step(Session& /*session*/, std::int64_t step) override {
    return next_multiple(step, settings_.every);
  }

  void act(Session& session) override {
    using enum HaltSettings::Ending;
    if (!is_due(session, settings_.every)) return;
    const double value = measure(session);
    if (settings_.comparison->pure(std::array{value, settings_.limit}) == 0) return;
    const std::string message = fmt::format("Fix halt condition for fix-id {} met on step {} with value {}", id(),
                                            session.workspace.simulation.step(), value);
    if (settings_.ending == hard) throw Error(message);
    if (settings_.with_message) session.log.write(message + '\n');
    if (settings_.ending == soft) session.timer.expire();
    session.workspace.progress.is_halted = true;
  }

 private:
  double measure(Session& session) const {
    if (settings_.attribute == "bondmax") return longest_bond(session.workspace.simulation.system());
    if (settings_.attribute == "diskfree") return free_megabytes(session);
    if (settings_.attribute != "tlimit") return variable_number(session, settings_.attribute.substr(2));
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  }

  double free_megabytes(const Session& session) const {
    std::error_code error;
    const auto space = std::filesystem::space(session.files.for_reading(settings_.path), error);
    if (error) throw Error(fmt::format("cannot find the free space at `{}`: {}", settings_.path, error.message()));
    return static_cast<double>(space.available) / (1 << 20);
  }

  HaltSettings settings_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();  // or when the run was resumed
};

FixMaker parse_halt(Arguments& arguments) {
  HaltSettings settings;
  settings.every = arguments.steps("the interval", 1);
  settings.attribute = arguments.peek().starts_with("v_")
                           ? arguments.name("the variable")
                           : std::string(arguments.one_of("attribute", {"bondmax", "tlimit", "diskfree"}));
  settings.comparison = find_math_function(arguments.one_of("operator", {"<", "<=", ">", ">=", "==", "!=", "|^"}));
  settings.limit = arguments.real("the value to compare with");
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"error", "message", "path", "universe"});
    if (keyword == "message") settings.with_message = arguments.yes_or_no(keyword);
    if (keyword == "path") settings.path = arguments.word("the path");
    if (keyword == "universe") arguments.yes_or_no(keyword);
    if (keyword != "error") continue;
    settings.ending = static_cast<HaltSettings::Ending>(arguments.index_among("ending", {"hard", "soft", "continue"}));
  }
  return maker_of<Halt>(settings);
}

struct PrintSettings {
  std::int64_t every = 0;
  std::string variable;  ///< that gives the next step, in place of `every`
  std::string text;
  std::string path;
  io::OutputFile::Mode mode = io::OutputFile::Mode::replace;
  bool to_log = true;
  std::optional<std::string> title;
};

class Print final : public ScriptFix {
 public:
  Print(Session& session, Identity identity, PrintSettings settings)
      : ScriptFix(std::move(identity)), settings_(std::move(settings)) {
    if (settings_.path.empty()) return;
    io::OutputFile& file = file_.emplace(session.files.open(settings_.path, settings_.mode));
    file.write(settings_.title.value_or("# Fix print output for fix " + id()) + '\n');
    file.flush();
  }

  void begin(Session& session) override {
    if (!session.workspace.progress.is_minimizing && settings_.every > 0) act(session);
  }

  std::int64_t next_step(Session& session, std::int64_t step) override {
    if (session.workspace.progress.is_minimizing) return kNever;
    return settings_.every > 0 ? next_multiple(step, settings_.every) : variable_next_step(session, settings_.variable);
  }

  void act(Session& session) override {
    if (settings_.every > 0 && !is_due(session, settings_.every)) return;
    const std::string line = session.expand(settings_.text) + '\n';
    if (settings_.to_log) session.log.write(line);
    if (!file_) return;
    file_->write(line);
    file_->flush();
  }

 private:
  PrintSettings settings_;
  std::optional<io::OutputFile> file_;
};

FixMaker parse_fix_print(Arguments& arguments) {
  PrintSettings settings;
  if (arguments.peek().starts_with("v_")) {
    settings.variable = arguments.name("the variable").substr(2);
  } else {
    settings.every = arguments.steps("the interval", 1);
  }
  settings.text = arguments.word("the text");
  while (!arguments.empty()) {
    const std::string_view keyword =
        arguments.one_of("keyword (text with spaces goes in quotes)", {"file", "append", "screen", "title"});
    if (keyword == "screen") settings.to_log = arguments.yes_or_no(keyword);
    if (keyword == "title") settings.title = arguments.word("the title");
    if (keyword != "file" && keyword != "append") continue;
    settings.path = arguments.word("the file");
    settings.mode = keyword == "append" ? io::OutputFile::Mode::append : io::OutputFile::Mode::replace;
  }
  return maker_of<Print>(settings);
}

struct HistorySettings {
  std::int64_t every = 1;
  std::vector<Reference> inputs;
  std::int64_t most_rows = kNever;
};

/// `fix vector`.
class History final : public ScriptFix {
 public:
  History(Session& session, Identity identity, HistorySettings settings)
      : ScriptFix(std::move(identity)), settings_(std::move(settings)) {
    for (const Reference& input : settings_.inputs) {
      for (const Reference& one : spread(session, input, Spread::elements)) {
        columns_.push_back({one, {}});
        is_extensive_ = is_extensive_ && script::is_extensive(session, one);
      }
    }
  }

  Offer offer() const override {
    return {.vector = columns_.size() == 1,
            .length_may_change = true,
            .array_columns = columns_.size() == 1 ? 0 : static_cast<int>(columns_.size())};
  }
  bool is_extensive(std::size_t /*element*/) const override { return is_extensive_; }
  std::vector<double> vector(Session& session) override { return std::move(array(session)[0]); }

  Columns array(Session& /*session*/) override {
    Columns all;
    for (const Column& column : columns_) all.emplace_back(column.values.begin(), column.values.end());
    return all;
  }

  void begin(Session& session) override {
    if (!session.workspace.progress.is_minimizing && session.workspace.simulation.step() != last_step_) act(session);
  }

  std::int64_t next_step(Session& session, std::int64_t step) override {
    return session.workspace.progress.is_minimizing ? kNever : next_multiple(step, settings_.every);
  }

  void act(Session& session) override {
    if (!is_due(session, settings_.every)) return;
    std::vector<double> row;
    row.reserve(columns_.size());
    for (const Column& column : columns_) row.push_back(number_of(session, column.input));
    for (std::size_t index = 0; index < row.size(); ++index) {
      std::deque<double>& values = columns_[index].values;
      values.push_back(row[index]);
      if (std::ssize(values) > settings_.most_rows) values.pop_front();
    }
    last_step_ = session.workspace.simulation.step();
  }

  void step_was_reset(Session& /*session*/) override { last_step_ = kNever; }

  void archive_state(Session& /*session*/, Archive& archive) override {
    std::span columns(columns_);
    archive.list("columns", columns, [&](Archive& one, Column& column) {
      one("values", column.values).require(column.values.size() == columns_[0].values.size(), "values");
    });
    archive("last_step", last_step_);
  }

 private:
  struct Column {
    Reference input;
    std::deque<double> values;
  };

  HistorySettings settings_;
  std::vector<Column> columns_;
  bool is_extensive_ = true;
  std::int64_t last_step_ = kNever;
};

FixMaker parse_vector(Arguments& arguments) {
  HistorySettings settings;
  settings.every = arguments.steps("the interval", 1);
  do {
    settings.inputs.push_back(Reference::parse(arguments.word("a value")));
  } while (!arguments.empty() && arguments.peek() != "nmax");
  if (arguments.accept("nmax")) settings.most_rows = arguments.count("the most rows");
  return maker_of<History>(settings);
}

struct BalanceSettings {
  bool is_below_one = false;  ///< the threshold, so that even one rank is balanced
  double iterations = 0;
};

/// It does nothing, and reports what LAMMPS does on one rank.
class Balance final : public ScriptFix {
 public:
  Balance(Session& /*session*/, Identity identity, BalanceSettings settings)
      : ScriptFix(std::move(identity)), settings_(settings) {}

  Offer offer() const override { return {.scalar = true, .vector = true}; }
  double scalar(Session& /*session*/) override { return settings_.is_below_one ? 1 : 0; }

  std::vector<double> vector(Session& session) override {
    return {static_cast<double>(session.workspace.definition().atoms.size()),
            settings_.is_below_one ? settings_.iterations : 0, scalar(session)};
  }

 private:
  BalanceSettings settings_;
};

FixMaker parse_fix_balance(Arguments& arguments) {
  arguments.steps("the interval");
  BalanceSettings settings{.is_below_one = arguments.non_negative("the threshold") < 1};
  if (arguments.one_of("balance style", {"shift", "rcb", "report"}) == "shift") {
    settings.iterations = static_cast<double>(arguments.word("the axes").size());
    arguments.count("the most iterations");
    arguments.real("the threshold at which to stop");
  }
  skip_balance_settings(arguments);
  return maker_of<Balance>(settings);
}

}  // namespace

std::vector<FixSyntax> control_fix_styles() {
  return {
      {"halt",
       "N bondmax|tlimit|diskfree|v_NAME OPERATOR VALUE [error hard|soft|continue] [message|universe yes|no] [path "
       "PATH]",
       parse_halt},
      {"print", "N|v_NAME TEXT [file|append FILE] [screen yes|no] [title TEXT]", parse_fix_print},
      {"vector", "N VALUE... [nmax ROWS]", parse_vector},
      {"balance", "N THRESHOLD shift AXES ITERATIONS STOP|rcb|report [ARGUMENT...]", parse_fix_balance},
  };
}

}  // namespace lockstep::script
