#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/script/check/checker.hpp"
#include "lockstep/script/check/doubts.hpp"
#include "lockstep/script/check/foreseen_files.hpp"
#include "lockstep/script/reporter.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

/// Carries out a script's commands on a session of its own, which takes no steps, writes no files and soon has only
/// stand-ins for atoms. So the rules that it applies are those of the commands themselves.
///
/// It is *exact* until it first departs from what the script would do, and until then every error is the script's.
/// After that only a Mistake is. Whatever a command would have defined that failed, was left out or holds a result is
/// put in doubt and never complained of. That prevents false alarms, and cascades from one fault.
class Rehearsal {
 public:
  using Words = std::vector<std::string>;
  using Turn = std::pair<std::string, Participant*>;  ///< with its topic

  struct Place {
    std::shared_ptr<const Source> source;
    std::size_t index = 0;

    const Statement& statement() const { return source->statements[index]; }
  };

  Rehearsal(const Session& from, Thoroughness thoroughness);

  // For the commands, which find this in Session::rehearsal.

  /// Goes through all that the run would name, and moves the clock to its end.
  void run(const RunSpan& span);
  void rerun(std::span<const std::string> paths);
  bool has_real_atoms() const { return is_exact_ && is_full_; }
  bool skims_data_file(const std::string& path);

  // For the walk through the script.

  Place place;
  bool may_have_quit = false;  ///< so that no later problem is certain
  std::int64_t effort = 0;     ///< in plain commands
  std::vector<Problem> problems;

  Session& session() { return session_; }

  /// The text with each `$` replaced, by kSomeNumber or kSomeText if the value cannot be foreseen.
  std::string expand(std::string_view text);

  /// The same for a text that may be reached at another time, or never.
  std::string guess(std::string_view text);

  bool is_foreseeable(const std::string& name, int depth = 0);

  /// Any command but those that choose the next line.
  void execute(Words words);

  /// Notes that the command may or may not be carried out.
  void doubt(const Words& words);
  std::size_t doubt_count() const { return doubts_.size(); }

  /// Reports what the action throws, if the script is to blame. False if it throws.
  bool attempt(const std::function<void()>& action, bool ignores_atoms = false, const std::string& owner = "");

 private:
  bool is_foreseeable(const Formula& formula, int depth);
  std::string text_of_variable(const std::string& name, bool is_reached);
  bool expand_text_in(Words& words);
  void act(const Words& words);
  void act_as_if_known(const Words& words);
  void note_success(const Words& words, const std::string& earlier_style);
  void doubt_topic(const std::string& topic);
  void judge(const Error& error, bool ignores_atoms, const std::string& owner);
  void report(std::string_view cause, const std::string& topic, const std::string& owner);
  void leave_exactness();

  void check_force_field();
  std::vector<Turn> prepare_participants();
  void take_turns(const RunSpan& span, const std::vector<Turn>& ready);
  void go_through(const RunSpan& span);

  Session session_;
  ForeseenFiles files_;
  Doubts doubts_;
  bool is_full_;
  bool is_exact_;
  bool has_run_ = false;
  bool may_halt_ = false;
  bool is_environment_unknown_ = false;
  int look_ups_ = 0;
  bool has_made_up_values_ = false;             ///< in the present command
  bool is_turn_unsure_ = false;                 ///< the real run may end before the participant that acts now does
  bool draws_from_files_ = false;               ///< with next(), so the place of a file variable is not known
  std::set<std::string, std::less<>> results_;  ///< variables whose values come from what cannot be foreseen
  std::set<std::string, std::less<>> said_;
  std::map<std::string, Place, std::less<>> definitions_;  ///< by topic
};

}  // namespace lockstep::script
