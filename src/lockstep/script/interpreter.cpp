#include "lockstep/script/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <new>

#include "lockstep/engine/blow_up.hpp"
#include "lockstep/parallel/leader.hpp"
#include "lockstep/script/check/checker.hpp"
#include "lockstep/script/checkpoint/checkpointer.hpp"
#include "lockstep/script/logs.hpp"
#include "lockstep/script/observer.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

void echo(Session& session, std::string_view text) {
  if (session.echo == Echo::none) return;
  const std::string line = std::string(text) + '\n';
  if (session.echo != Echo::log) session.log.write_to_screen(line);
  if (session.echo != Echo::screen) session.log.write_to_file(line);
}

void execute(Session& session, const Statement& statement) {
  echo(session, statement.text);
  const std::string_view text = without_comment(statement.text);
  const std::string expanded = session.expand(text);
  if (expanded != text) echo(session, expanded);
  const std::vector<std::string> words = split_into_words(expanded);
  if (words.empty()) return;
  const Action action = parse_command(words);
  session.checkpointer != nullptr ? session.checkpointer->carry_out(session, words, action) : action(session);
  session.report_engine_warnings();
  session.log.flush_if_due();
}

/// Gives each fault of the work the file and the line.
template <class Work>
void work_at(Session& session, const ControlFlow::Place& place, const Work& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    throw Error(place.source->describe(*place.statement, "there is not enough memory for this"));
  } catch (const NotKnownYet&) {
    throw Error(place.source->describe(*place.statement, "the line holds a control character; remove it"));
  } catch (const BlowUp& blow_up) {
    const std::string account = session.workspace.safety_net.recover(session, blow_up);
    const std::size_t details = std::min(account.find('\n'), account.size());
    throw Error(place.source->describe(*place.statement, account.substr(0, details)) + account.substr(details));
  } catch (const Error& error) {
    throw Error(place.source->describe(*place.statement, error.what()));
  }
}

void report_collection(Session& session) {
  if (const std::size_t bytes = parallel::take_collected(); bytes > 0) {
    session.log.write(fmt::format("The first rank has collected {:.3g} MB of the system for this command\n",
                                  static_cast<double>(bytes) / 1e6));
  }
}

void execute_to_end(Session& session, std::size_t depth) {
  while (!session.quit_status && (session.observer == nullptr || !session.observer->asks_to_stop())) {
    const auto place = session.flow.advance(depth);
    if (!place) return;
    if (session.checkpointer != nullptr) session.checkpointer->count_command();
    work_at(session, *place, [&] {
      if (!place->run) {
        execute(session, *place->statement);
      } else if (!run_dynamics(session, *place->run)) {
        session.flow.leave_run();
      }
      report_collection(session);
    });
  }
}

void refuse_problems(Session& session, const Source& source) {
  constexpr int kMostWarnings = 20;
  const std::vector<Problem> problems = check_script(source, session, Thoroughness::quick);
  int warnings = 0;
  for (const Problem& problem : problems) {
    if (!problem.is_certain && ++warnings <= kMostWarnings) session.log.warn(warning_of(problem));
  }
  if (const std::string faults = list_faults(problems); !faults.empty()) throw Error(faults);
}

/// The log may be the very thing that failed, and the first fault is the one to report.
bool try_to_log(Session& session, const Error& error) {
  try {
    session.report_engine_warnings();
    session.log.write_to_file(fmt::format("ERROR: {}\n", error.what()));
    session.log.flush();
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::string_view product_version() { return LOCKSTEP_VERSION; }

Interpreter::Interpreter(const Options& options) : session_(std::make_unique<Session>(options)) {}

Interpreter::Interpreter(const Settings& settings) {
  if (!settings.checkpoints.path.empty() || settings.checkpoints.branching.origin)
    checkpointer_ = std::make_unique<Checkpointer>(settings);
  const Settings& chosen = checkpointer_ ? checkpointer_->settings() : settings;
  session_ = std::make_unique<Session>(chosen.options);
  session_->checkpointer = checkpointer_.get();
  for (const auto& [name, values] : chosen.variables) {
    if (name.empty() || !std::ranges::all_of(name, is_name_character) || values.empty()) {
      throw Error(fmt::format("variable `{}` needs a name of letters, digits and underscores, and a value", name));
    }
    session_->variables.define(name, Variable::listing(values));
  }
  session_->files = chosen.files;
  session_->allows_programs = chosen.allows_programs;
  session_->echo = chosen.echo;
  if (checkpointer_ && checkpointer_->origin() != nullptr) return;
  open_screen(*session_, chosen, io::OutputFile::Mode::replace);
  open_log(*session_, chosen);
  open_thermo_table(*session_, chosen);
  session_->log.write(first_line_of_log(chosen));
}

Interpreter::Interpreter(Interpreter&&) noexcept = default;
Interpreter& Interpreter::operator=(Interpreter&&) noexcept = default;
Interpreter::~Interpreter() = default;

void Interpreter::run_file(const std::string& path) { run(read_source(io::LineReader(path))); }

void Interpreter::run_standard_input() { run(read_source(io::LineReader::from_standard_input())); }

void Interpreter::run_text(std::string_view text, const std::string& name) {
  run(read_source(io::LineReader::from_text(name, text)));
}

void Interpreter::run(Source source) {
  Session& session = *session_;
  const std::size_t depth = session.flow.depth();
  if (was_stopped_) return;
  try {
    if (!std::exchange(has_begun_, true) && checkpointer_ && checkpointer_->origin() != nullptr) {
      if (const auto work = checkpointer_->resume(session)) work_at(session, session.flow.present(), work);
    } else {
      refuse_problems(session, source);
      session.flow.enter(std::move(source));
      if (checkpointer_) checkpointer_->start(session);
    }
    execute_to_end(session, depth);
    session.flow.unwind_to(depth);
    session.log.flush();
  } catch (const Stopped&) {
    was_stopped_ = true;
  } catch (const Error& error) {
    session.flow.unwind_to(depth);
    try_to_log(session, error);
    throw;
  }
}

double Interpreter::evaluate(std::string_view formula) { return session_->evaluate(formula); }

Simulation& Interpreter::simulation() { return session_->workspace.simulation; }

std::optional<int> Interpreter::quit_status() const { return session_->quit_status; }

const WorkDone& Interpreter::work_done() const { return session_->work_done; }

std::optional<std::uint64_t> Interpreter::finish() {
  session_->workspace.outputs.close();
  const Checkpoint* const origin = checkpointer_ ? checkpointer_->origin() : nullptr;
  if (was_stopped_ || (origin != nullptr && origin->is_finished())) {
    session_->log.close();
    return was_stopped_ ? std::nullopt : origin->heading.hash;
  }
  const auto seconds =
      std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - session_->began).count();
  session_->log.write(
      fmt::format("Total wall time: {}:{:02}:{:02}\n", seconds / 3600, seconds / 60 % 60, seconds % 60));
  std::optional<std::uint64_t> hash;
  if (!simulation().definition().atoms.empty()) {
    hash = state_hash(simulation().system());
    session_->log.write(fmt::format("State hash: {:016x}\n", *hash));
  }
  session_->log.close();
  if (checkpointer_) checkpointer_->finish(*session_, hash);
  return hash;
}

}  // namespace lockstep::script
