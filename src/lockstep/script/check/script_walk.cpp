#include "lockstep/script/check/script_walk.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "lockstep/script/branches.hpp"
#include "lockstep/script/check/rehearsal.hpp"
#include "lockstep/script/condition.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

/// Thrown where there is no telling what the script does next, and where it quits.
struct EndOfWalk {};

class ScriptWalk {
 public:
  ScriptWalk(const Session& from, Thoroughness thoroughness)
      : rehearsal_(from, thoroughness), most_effort_(thoroughness == Thoroughness::full ? 50'000 : 600) {}

  std::vector<Problem> walk_through(const Source& source) {
    try {
      walk({std::shared_ptr<const Source>(), &source});
    } catch (const EndOfWalk&) {  // NOLINT(bugprone-empty-catch): what was found so far holds
    }
    return std::move(rehearsal_.problems);
  }

 private:
  using Words = Rehearsal::Words;
  using SourcePointer = std::shared_ptr<const Source>;

  enum class Answer : std::uint8_t { no, yes, perhaps };

  struct Cursor {
    SourcePointer source;
    std::size_t index = 0;
    std::size_t next = 0;
    Answer jumped = Answer::no;  ///< in the present statement
  };

  /// The statements of a file that may be carried out any number of times, or never.
  struct Stretch {
    const Source& source;
    std::size_t first;
    std::size_t end;
  };

  /// Lives for one more level of `include` or `if`.
  class Level {
   public:
    explicit Level(std::size_t& depth) : depth_(depth) {
      if (depth_ == ControlFlow::kDeepest) throw EndOfWalk();
      ++depth_;
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    std::size_t& depth_;
  };

  void walk(SourcePointer source) {
    const Level level(depth_);
    for (Cursor at{std::move(source)}; at.index < at.source->statements.size(); at.index = at.next) {
      at.next = at.index + 1;
      at.jumped = Answer::no;
      rehearsal_.place = {at.source, at.index};
      follow(at, rehearsal_.place.statement().text);
    }
  }

  void follow(Cursor& at, std::string_view text) {
    Words words;
    if (!rehearsal_.attempt([&] { words = split_into_words(rehearsal_.expand(without_comment(text))); }, true))
      return leave_out(at, {std::string(text)});
    if (words.empty() || words[0] == "label") return;
    if (!is_known(words[0])) throw EndOfWalk();
    const std::string& command = words[0];
    if (command == "if") return follow_if(at, words);
    if (command == "run") leave_out(at, take_interruptions(words));
    if (command == "run" && at.jumped == Answer::perhaps) return rehearsal_.doubt(words);
    if (std::ranges::count(Names{"jump", "include", "next", "quit"}, command) == 0)
      return rehearsal_.execute(std::move(words));
    if (command == "quit" || !std::ranges::all_of(words, is_known) ||
        !rehearsal_.attempt([&] { parse_command(words); }, true))
      throw EndOfWalk();
    if (command == "next") return follow_next(words);
    if (command == "include") return walk(read(words[1]));
    follow_jump(at, words);
  }

  /// Cuts off the commands of `run ... every`, and gives them.
  static Words take_interruptions(Words& words) {
    const auto every = std::ranges::find(words, "every");
    if (words.end() - every < 3) return {};
    Words commands(every + (every[2] == "NULL" ? 3 : 2), words.end());
    words.erase(every, words.end());
    return commands;
  }

  static std::vector<Branch> branches_of(Words words) {
    if (words.size() > 1) std::ranges::replace(words[1], kSomeText, kSomeNumber);
    Arguments arguments(std::span<const std::string>(words).subspan(1), "");
    try {
      return parse_branches(arguments);
    } catch (const NotKnownYet&) {
      throw EndOfWalk();
    } catch (const Error&) {
      throw EndOfWalk();
    }
  }

  /// Nothing if it cannot be foreseen.
  std::optional<bool> holds(const Branch& branch) {
    if (!branch.condition) return true;
    std::optional<bool> result;
    const auto evaluate = [&] {
      const std::string condition = rehearsal_.expand(*branch.condition);
      if (is_known(condition)) result = evaluate_condition(condition);
    };
    rehearsal_.attempt(evaluate, true);
    return result;
  }

  void follow_if(Cursor& at, const Words& words) {
    const Level level(depth_);
    const std::vector<Branch> branches = branches_of(words);
    for (auto branch = branches.begin(); branch != branches.end(); ++branch) {
      const std::optional<bool> is_taken = holds(*branch);
      if (is_taken == false) continue;
      if (!is_taken) {
        Words commands;
        for (; branch != branches.end(); ++branch)
          commands.insert(commands.end(), branch->commands.begin(), branch->commands.end());
        return leave_out(at, commands);
      }
      const Rehearsal::Place place = rehearsal_.place;
      for (auto command = branch->commands.begin(); command != branch->commands.end(); ++command) {
        if (at.jumped == Answer::yes) return;
        if (at.jumped == Answer::perhaps) return leave_out(at, {command, branch->commands.end()});
        rehearsal_.place = place;
        follow(at, *command);
      }
      return;
    }
  }

  void follow_next(const Words& words) {
    const std::span names = std::span(words).subspan(1);
    bool goes_on = true;
    const bool is_sure = std::ranges::all_of(names, [&](const auto& name) { return rehearsal_.is_foreseeable(name); });
    if (rehearsal_.attempt([&] { goes_on = rehearsal_.session().variables.advance(names); }, true) && is_sure) {
      if (!goes_on) skip_ = Answer::yes;
      return;
    }
    rehearsal_.doubt(words);
    skip_ = Answer::perhaps;
  }

  SourcePointer read(const std::string& path, bool is_reached = true) {
    constexpr int kMostFiles = 1000;
    SourcePointer source;
    const auto load = [&] {
      source =
          std::make_shared<const Source>(read_source(io::LineReader(rehearsal_.session().files.for_reading(path))));
    };
    if (++files_read_ > kMostFiles || !is_known(path)) throw EndOfWalk();
    const std::size_t known_problems = rehearsal_.problems.size();
    if (rehearsal_.attempt(load, true)) return source;
    if (!is_reached && rehearsal_.problems.size() > known_problems) rehearsal_.problems.pop_back();
    throw EndOfWalk();
  }

  static bool stays_in(const Source& source, const Words& jump) { return jump[1] == "SELF" || jump[1] == source.name; }

  static std::size_t target_in(const Source& source, const Words& jump) {
    const std::optional<std::size_t> target = jump.size() > 2 ? source.find_label(jump[2]) : 0;
    if (!target) throw EndOfWalk();
    return *target;
  }

  void follow_jump(Cursor& at, const Words& words) {
    const Answer skip = std::exchange(skip_, Answer::no);
    if (skip == Answer::yes) return;
    const bool is_tired = rehearsal_.effort > most_effort_;
    if (!stays_in(*at.source, words)) {
      if (skip == Answer::perhaps || is_tired) throw EndOfWalk();
      at.source = read(words[1]);
    } else if (const std::size_t target = target_in(*at.source, words);
               skip == Answer::perhaps || (is_tired && target <= at.index)) {
      return leave_out(at, {}, {*at.source, std::min(target, at.next), std::max(target, at.next)});
    }
    ++rehearsal_.effort;
    at.next = target_in(*at.source, words);
    at.jumped = Answer::yes;
  }

  void leave_out(Cursor& at, const Words& commands) {
    if (!commands.empty()) leave_out(at, commands, {*at.source, at.next, at.next});
  }

  /// Puts in doubt all that the commands and the stretch may do, with every line that their jumps lead to or past.
  /// The walk goes on where all ways meet again.
  void leave_out(Cursor& at, const Words& commands, Stretch stretch) {
    const std::size_t next = at.next;
    // What one line puts in doubt changes the meaning of those before it, the next time round.
    for (std::tuple<std::size_t, std::size_t, std::size_t> before;;) {
      for (const std::string& command : commands) doubt(stretch, command);
      doubt_all(stretch);
      const std::tuple now(stretch.first, stretch.end, rehearsal_.doubt_count());
      if (std::exchange(before, now) == now) break;
    }
    at.next = stretch.end;
    if (stretch.first == next && stretch.end == next) return;
    at.jumped = Answer::perhaps;
    if (!may_be_left(stretch)) throw EndOfWalk();
  }

  void doubt_all(Stretch& stretch) {
    for (std::size_t index = stretch.first; index < stretch.end; ++index)
      doubt(stretch, stretch.source.statements[index].text, true);
  }

  /// False for a loop that can only end by `quit` or by an error.
  static bool may_be_left(const Stretch& stretch) {
    const auto begins = [&](std::size_t index, std::string_view command) {
      return index < stretch.source.statements.size() &&
             io::trimmed(stretch.source.statements[index].text).starts_with(command);
    };
    if (!begins(stretch.end - 1, "jump") || begins(stretch.end, "label")) return true;
    for (std::size_t index = stretch.first; index < stretch.end; ++index) {
      if (stretch.source.statements[index].text.find("next") != std::string::npos) return true;
    }
    return false;
  }

  void doubt(Stretch& stretch, std::string_view text, bool is_whole_line = false) {
    const Level level(depth_);
    Words words;
    try {
      words = split_into_words(rehearsal_.guess(without_comment(text)));
    } catch (const Error&) {
      throw EndOfWalk();
    }
    if (words.empty()) return;
    const std::string command = words[0];
    if (!is_known(command) || command == "clear") throw EndOfWalk();
    if (command == "quit") rehearsal_.may_have_quit = true;
    if (command == "next") skip_ = Answer::perhaps;
    if (command == "if") {
      for (const Branch& branch : branches_of(words)) {
        for (const std::string& inner : branch.commands) doubt(stretch, inner);
      }
    } else if (command == "run") {
      for (const std::string& inner : take_interruptions(words)) doubt(stretch, inner);
    } else if (command == "include" && words.size() > 1) {
      const SourcePointer source = read(words[1], false);
      Stretch whole{*source, 0, source->statements.size()};
      doubt_all(whole);
    } else if (command == "jump") {
      if (words.size() < 2 || !stays_in(stretch.source, words)) throw EndOfWalk();
      const std::size_t target = target_in(stretch.source, words);
      stretch.first = std::min(stretch.first, target);
      stretch.end = std::max(stretch.end, target);
      if (is_whole_line) skip_ = Answer::no;
    }
    rehearsal_.doubt(words);
  }

  Rehearsal rehearsal_;
  std::int64_t most_effort_;  ///< after which loops are left
  std::size_t depth_ = 0;
  int files_read_ = 0;
  Answer skip_ = Answer::no;  ///< the next jump, since a variable has run out
};

}  // namespace

std::vector<Problem> rehearse(const Source& source, const Session& from, Thoroughness thoroughness) {
  return ScriptWalk(from, thoroughness).walk_through(source);
}

}  // namespace lockstep::script
