#include "lockstep/script/check/syntax_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>
#include <utility>

#include "lockstep/io/number_format.hpp"
#include "lockstep/script/branches.hpp"
#include "lockstep/script/check/doubts.hpp"
#include "lockstep/script/commands/language.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

using Words = std::vector<std::string>;

bool is_number(std::string_view text) { return io::parse_real(text) || text == std::string_view(&kSomeNumber, 1); }

/// One text that stands for both.
std::string either(const std::string& a, const std::string& b) {
  if (a == b) return a;
  return {is_number(a) && is_number(b) ? kSomeNumber : kSomeText};
}

/// What each variable could be replaced by, over all its definitions so far.
class PossibleValues {
 public:
  explicit PossibleValues(const Variables& variables) {
    for (const auto& [name, variable] : variables.table()) {
      using enum Variable::Style;
      if (variable.style == index || variable.style == string) {
        add(name, variable.values);
      } else if (variable.style == equal || variable.style == loop || variable.style == internal) {
        add(name, {});
      } else {
        add(name, Words{{kSomeText}});
      }
      values_[name].overrides_defaults = true;
    }
  }

  /// The words of a `variable` command. If `computed`, they came from `$` and may differ the next time round.
  void define(const Words& words, bool computed) {
    if (words.size() < 3 || !is_known(words[1]) || !is_known(words[2])) return forget_all();
    const std::string& style = words[2];
    if (const auto earlier = values_.find(words[1]); earlier != values_.end()) {
      if (earlier->second.overrides_defaults && (style == "index" || style == "loop")) return;
      earlier->second.overrides_defaults = false;
    }
    if (std::ranges::count(Names{"equal", "loop", "uloop", "internal", "timer"}, style) > 0) return add(words[1], {});
    if (style == "delete") return;
    const bool is_plain = (style == "index" || style == "string") && !computed;
    const Words unknown{{kSomeText}};
    add(words[1], is_plain ? std::span(words).subspan(3) : std::span(unknown));
  }

  /// After `next`, a default in the script may take over.
  void may_run_out(const std::string& name) {
    if (const auto found = values_.find(name); found != values_.end()) found->second.overrides_defaults = false;
  }

  void forget_all() { anything_possible_ = true; }

  /// A missing variable is an Error only once.
  std::string text(std::string_view name, bool must_exist) {
    const auto found = values_.find(name);
    if (!anything_possible_ && found != values_.end()) return found->second.text;
    if (anything_possible_ || !must_exist) return {kSomeText};
    const std::string fault = undefined("variable", name, keys_of(values_));
    add(std::string(name), Words{{kSomeText}});
    throw Error(fault);
  }

 private:
  struct Value {
    std::string text;
    bool overrides_defaults = false;
  };

  /// No values stands for some number.
  void add(const std::string& name, std::span<const std::string> values) {
    std::string text = values.empty() ? std::string{kSomeNumber} : values[0];
    for (const std::string& value : values) text = either(text, value);
    if (text.find('$') != std::string::npos) text = {kSomeText};
    const auto [entry, is_new] = values_.try_emplace(name, Value{text});
    if (!is_new) entry->second.text = either(entry->second.text, text);
  }

  std::map<std::string, Value, std::less<>> values_;
  bool anything_possible_ = false;
};

/// Walks the statements in the order of their first execution, and tracks which of them must be reached.
class Checker {
 public:
  Checker(const Variables& variables, bool allows_programs) : values_(variables), allows_programs_(allows_programs) {}

  std::vector<Problem> check(const Source& source) {
    walk(source, 0, true);
    return std::move(problems_);
  }

 private:
  struct Walk {
    const Source& source;
    std::size_t index = 0;
    std::size_t next = 0;
    std::size_t certain_from = 0;  ///< a jump may skip the statements before this
  };

  void walk(const Source& source, std::size_t first, bool is_entered_for_certain) {
    open_files_.push_back(source.name);
    for (Walk walk{source, first}; walk.index < source.statements.size() && !has_quit_; walk.index = walk.next) {
      walk.next = walk.index + 1;
      const bool certain = is_entered_for_certain && !has_lost_track_ && walk.index >= walk.certain_from;
      check_statement(walk, source.statements[walk.index].text, certain);
    }
    open_files_.pop_back();
  }

  void report(const Walk& walk, std::string_view cause, bool certain) {
    problems_.emplace_back(walk.source, walk.source.statements[walk.index], cause, certain);
  }

  std::string expand(std::string_view text, bool certain) {
    return substitute(text, {.variable = [&](std::string_view name) { return values_.text(name, certain); },
                             .formula =
                                 [](std::string_view formula, std::string_view format) {
                                   Formula(formula).require_no_atom_vector();
                                   const bool is_bare = io::parse_real(io::NumberFormat(format)(1)).has_value();
                                   return std::string{is_bare ? kSomeNumber : kSomeText};
                                 }});
  }

  void check_statement(Walk& walk, std::string_view statement, bool certain) {
    try {
      const std::string_view text = without_comment(statement);
      const Words words = split_into_words(expand(text, certain));
      if (words.empty()) return;
      check_words(walk, words, certain);
      follow(walk, words, text.find('$') != std::string_view::npos, certain);
    } catch (const NotKnownYet&) {
      lose_track();
    } catch (const Error& error) {
      report(walk, error.what(), certain);
      // The lines that use a variable are not to blame for its faulty definition.
      std::vector<std::string_view> words;
      io::split_words(statement, words);
      if (words.size() > 1 && words[0] == "variable") values_.define({"variable", std::string(words[1]), "file"}, true);
    }
  }

  void check_words(const Walk& walk, const Words& words, bool certain) {
    try {
      parse_command(words);
    } catch (const NotKnownYet&) {
      if (!is_known(words[0])) throw;
    } catch (const SyntaxError& error) {
      report(walk, error.what(), certain);
    } catch (const Error& error) {
      // Another fault may only be that of a stand-in for a number.
      if (std::ranges::all_of(words, is_known)) report(walk, error.what(), certain);
    }
  }

  /// Notes what a command does to the variables and to the order of execution.
  void follow(Walk& walk, const Words& words, bool computed, bool certain) {
    const std::string& command = words[0];
    if (command == "variable") values_.define(words, computed);
    if (command == "quit") (certain ? has_quit_ : has_lost_track_) = true;
    if (command == "next") {
      has_next_ = true;
      for (const std::string& name : words) values_.may_run_out(name);
    }
    if (words.size() < 2) return;
    if (command == "shell") follow_shell(walk, words, certain);
    if (command == "run") follow_run(walk, words, certain);
    if (command == "if") follow_if(walk, words, certain);
    if (command == "jump") follow_jump(walk, words, certain && !has_next_);
    if (command == "include") follow_file(walk, words[1], std::nullopt, certain);
    if (command == "fix" && words.size() > 5 && words[3] == "print") {
      writes_scripts_ = writes_scripts_ || words.size() > 6;
      check_formulas_in(words[5]);
    }
    if (command == "print") {
      if (words.size() > 2) writes_scripts_ = true;
      std::ignore = expand(words[1], certain);
    }
  }

  /// For text that is expanded later, when there may be more variables.
  void check_formulas_in(std::string_view text) { std::ignore = expand(text, false); }

  void follow_shell(const Walk& walk, const Words& words, bool certain) {
    writes_scripts_ = true;
    if (!allows_programs_ && is_known(words[1]) && starts_program(words[1])) {
      report(walk, refusal_of_program(words[1]), certain);
    }
  }

  void follow_run(Walk& walk, const Words& words, bool certain) {
    const auto every = std::ranges::find(words, "every");
    if (words.end() - every < 3 || every[2] == "NULL") return;
    if (!std::all_of(every + 2, words.end(), is_known)) certain = false;
    for (auto command = every + 2; command != words.end(); ++command) check_statement(walk, *command, certain);
  }

  void follow_if(Walk& walk, const Words& words, bool certain) {
    Arguments arguments(std::span<const std::string>(words).subspan(1), "");
    std::vector<Branch> branches;
    try {
      branches = parse_branches(arguments);
    } catch (const SyntaxError&) {
      return;  // check_words has reported it
    }
    std::ignore = expand(words[1], certain);
    for (const Branch& branch : branches) {
      for (const std::string& command : branch.commands) check_statement(walk, command, false);
    }
  }

  void follow_jump(Walk& walk, const Words& words, bool is_taken) {
    if (!std::ranges::all_of(words, is_known)) return lose_track();
    const std::optional<std::string> label = words.size() > 2 ? std::optional(words[2]) : std::nullopt;
    const std::size_t end = walk.source.statements.size();
    if (words[1] != "SELF" && words[1] != walk.source.name) {
      if (!is_taken) return lose_track();
      walk.next = end;
      return follow_file(walk, words[1], label, true);
    }
    const std::optional<std::size_t> target = label ? walk.source.find_label(*label) : 0;
    if (!target) return report(walk, fmt::format("{} has no line `label {}`", walk.source.name, words[2]), is_taken);
    if (*target <= walk.index) {
      // A loop. It ends by falling through or by a jump already seen, unless it goes back into unchecked lines.
      if (has_skipped_ || is_taken) lose_track();
    } else if (is_taken) {
      walk.next = *target;
      has_skipped_ = true;
    } else {
      walk.certain_from = std::max(walk.certain_from, *target);
    }
  }

  void follow_file(const Walk& from, const std::string& path, const std::optional<std::string>& label, bool certain) {
    constexpr int kMostFiles = 1000;
    const bool is_open = std::ranges::find(open_files_, path) != open_files_.end();
    std::error_code missing;
    const bool is_pipe = std::filesystem::is_other(path, missing);  // so it can be read only once
    if (!is_known(path) || is_pipe || writes_scripts_ || is_open || ++files_read_ > kMostFiles) return lose_track();
    try {
      const Source source = read_source(io::LineReader(path));
      const std::optional<std::size_t> first = label ? source.find_label(*label) : 0;
      if (!first) return lose_track();
      has_skipped_ = has_skipped_ || *first > 0;
      walk(source, *first, certain);
    } catch (const Error& error) {
      // Another program may yet write it.
      report(from, error.what(), false);
      lose_track();
    }
  }

  /// Commands that cannot be seen may quit, jump or define anything.
  void lose_track() {
    has_lost_track_ = true;
    values_.forget_all();
  }

  PossibleValues values_;
  bool allows_programs_;
  std::vector<Problem> problems_;
  std::vector<std::string> open_files_;
  int files_read_ = 0;
  bool has_quit_ = false;
  bool has_lost_track_ = false;
  bool has_next_ = false;  ///< so a jump may be skipped
  bool has_skipped_ = false;
  bool writes_scripts_ = false;  ///< so a file on disk may not be the one that is included
};

}  // namespace

std::vector<Problem> check_syntax(const Source& source, const Variables& variables, bool allows_programs) {
  return Checker(variables, allows_programs).check(source);
}

}  // namespace lockstep::script
