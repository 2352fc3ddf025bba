#include "lockstep/script/check/rehearsal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

#include "lockstep/io/paths.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/check/stand_ins.hpp"
#include "lockstep/script/checkpoint/checkpointer.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

// A quick check reads the atoms of a file only up to these sizes. Before the first run, the script itself soon will.
constexpr std::uintmax_t kLargestEarlyFile = 64 << 10;
constexpr std::uintmax_t kLargestLateFile = 4 << 20;
constexpr std::uintmax_t kBytesPerEffort = 1000;

Options options_for(const Session& from, Thoroughness thoroughness) {
  Options options;
  options.precision = from.workspace.simulation.options().precision;
  options.device = thoroughness == Thoroughness::full ? Device::cpu : Device::reference;
  options.spans_ranks = false;
  return options;
}

Session& copied(const Session& from, Session& to) {
  copy_definitions(from, to);
  return to;
}

/// Whether a 1 can stand for each number that is not known, without making a name of it.
bool takes_made_up_values(const std::string& word) {
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (word[at] == kSomeText) return false;
    if (word[at] != kSomeNumber) continue;
    if ((at > 0 && is_name_character(word[at - 1])) || is_name_character(word[at + 1])) return false;
  }
  return true;
}

/// Of the part of the force field whose style a command sets.
std::string style_set_by(const std::string& command, const ForceField& field) {
  for (const LinkKind kind : kLinkKinds) {
    if (command == fmt::format("{}_style", name_of(kind))) return field.of(kind).style;
  }
  return command == "pair_style" ? field.pair.style : "";
}

bool defines_an_id(const std::string& command) {
  return std::ranges::count(Names{"fix", "compute", "dump", "group", "region", "variable"}, command) > 0;
}

}  // namespace

Rehearsal::Rehearsal(const Session& from, Thoroughness thoroughness)
    : session_(options_for(from, thoroughness)),
      files_(copied(from, session_).files),
      is_full_(thoroughness == Thoroughness::full),
      is_exact_(!from.workspace.has_box),
      may_halt_(from.timer.has_limit()) {
  session_.rehearsal = this;
  if (from.checkpointer != nullptr && from.files.ledger && from.files.folder().empty())
    files_.reserve_for_checkpoint(from.checkpointer->settings().checkpoints.path);
  for (const auto& fix : from.workspace.fixes) {
    doubts_.add(topic_of("fix", fix->id()));
    may_halt_ = may_halt_ || fix->identity().style == "halt";
    std::vector<std::string_view> words;
    const std::string line = "fix " + fix->identity().arguments;
    io::split_words(line, words);
    files_.doubt(Words(words.begin(), words.end()));
  }
  for (const auto& compute : from.workspace.computes) {
    if (std::ranges::count(session_.workspace.computes, compute->id(), &Compute::id) == 0)
      doubts_.add(topic_of("compute", compute->id()));
  }
  for (const auto& [id, dump] : from.workspace.outputs.dumps) {
    doubts_.add(topic_of("dump", id));
    files_.doubt(Words{"dump", dump.layout.path});
  }
  if (!from.workspace.outputs.restarts.empty()) files_.doubt(Words{"shell"});
  for (const auto& [name, variable] : from.variables.table()) {
    if (variable.style == Variable::Style::internal) results_.insert(name);
    if (variable.has_formula() && variable.values[0].find("next") != std::string::npos) draws_from_files_ = true;
  }
}

void Rehearsal::leave_exactness() {
  is_exact_ = false;
  if (session_.workspace.has_box) use_stand_in_atoms(session_.workspace);
}

bool Rehearsal::skims_data_file(const std::string& path) {
  const std::uintmax_t size = files_.size_of(path);
  if (is_full_ || size <= (has_run_ ? kLargestLateFile : kLargestEarlyFile)) {
    effort += static_cast<std::int64_t>(size / kBytesPerEffort);
    return false;
  }
  // Masses and coefficients may come after the atoms.
  for (const std::string& topic : coefficient_topics()) doubts_.add(topic);
  return true;
}

bool Rehearsal::attempt(const std::function<void()>& action, bool ignores_atoms, const std::string& owner) {
  files_.take_unreadable();
  try {
    action();
    return true;
  } catch (const Error& error) {
    judge(error, ignores_atoms, owner);
  } catch (const NotKnownYet&) {     // NOLINT(bugprone-empty-catch): only running the script can tell
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): likewise
  }
  is_exact_ = false;
  return false;
}

void Rehearsal::judge(const Error& error, bool ignores_atoms, const std::string& owner) {
  const auto judge_cause = [&](const Error& cause, const std::string& culprit) {
    const auto* const mistake = dynamic_cast<const Mistake*>(&cause);
    const std::string topic = mistake != nullptr ? mistake->topic() : "";
    if (doubts_.covers(topic)) return;
    if (has_made_up_values_) {
      const bool names_an_id = topic.find(' ') != std::string::npos && !topic.starts_with("folder");
      if (names_an_id && !topic.ends_with(" 1")) report(error.what(), topic, culprit);
    } else if (const std::optional<std::string> file = files_.take_unreadable();
               file && mistake == nullptr && std::string_view(error.what()).find(*file) != std::string_view::npos) {
      if (!doubts_.covers(topic_of("file", *file))) report(error.what(), topic_of("file", *file), culprit);
    } else if (mistake != nullptr || dynamic_cast<const SyntaxError*>(&cause) != nullptr || is_exact_ ||
               (ignores_atoms && !doubts_.covers(Doubts::kStyles))) {
      report(error.what(), topic, culprit);
    }
  };
  const auto* const in_variable = dynamic_cast<const VariableError*>(&error);
  if (in_variable == nullptr) return judge_cause(error, owner);
  try {
    in_variable->rethrow_nested();
  } catch (const Error& cause) {
    judge_cause(cause, topic_of("variable", in_variable->variable));
  }
}

void Rehearsal::report(std::string_view cause, const std::string& topic, const std::string& owner) {
  const auto definition = definitions_.find(owner);
  const Place& blamed = definition != definitions_.end() ? definition->second : place;
  Problem problem(*blamed.source, blamed.statement(), cause, !may_have_quit && !is_turn_unsure_);
  if (!said_.insert(problem.message).second) return;
  if (&blamed.statement() != &place.statement())
    problem.message += "\n  " + place.source->describe(place.statement(), "this is where it is needed");
  // Another line with a wrong type is another fault.
  if (problem.is_certain && !topic.empty() && topic != Doubts::kTypes) doubts_.add(topic);
  problems.push_back(std::move(problem));
}

void Rehearsal::doubt_topic(const std::string& topic) {
  doubts_.add(topic);
  forget(session_, topic);
  if (topic == Doubts::kBox && !session_.workspace.has_box) use_stand_in_box(session_.workspace);
}

void Rehearsal::doubt(const Words& words) {
  is_exact_ = false;
  files_.doubt(words);
  const std::string& command = words[0];
  if (!is_command(command)) {
    Words meant = words;
    meant[0] = nearest_name(command, command_names());
    if (!meant[0].empty()) doubt(meant);
    return;
  }
  for (const std::string& topic : topics_of(words)) doubt_topic(topic);
  Workspace& workspace = session_.workspace;
  if (command == "thermo") workspace.thermo_schedule = {};
  if (command.starts_with("thermo_")) {
    workspace.thermo_schedule = {};
    workspace.thermo = {};
    for (const char* const topic : {Doubts::kStyles, "compute thermo_temp", "compute thermo_press"}) doubts_.add(topic);
  }
  if (command == "restart") workspace.outputs.restarts.clear();
  if (command == "shell" && words.size() > 1 && words[1] == "putenv") is_environment_unknown_ = true;
  may_halt_ = may_halt_ || command == "timer" || (command == "fix" && std::ranges::count(words, "halt") > 0) ||
              (command == "fix" && words.size() > 3 && !is_known(words[3]));
}

/// A group in doubt is made when it is first needed, so that what uses it can be checked.
void Rehearsal::act(const Words& words) {
  const Action action = parse_command(words);
  if (words[0] == "shell" && words[1] != "putenv") {
    is_exact_ = false;
    return files_.follow_shell(words);
  }
  const bool reads_frames = words[0] == "read_dump" || (words[0] == "read_restart" && !is_full_);
  if (reads_frames && (io::has_step_in_name(words[1]) || files_.size_of(words[1]) > kLargestEarlyFile))
    throw NotKnownYet();
  // A run that is left out may write these, and the step in a name may not be known.
  if (words[0] == "dump" || words[0] == "restart" || words[0].starts_with("write_")) files_.doubt(words);
  if (words[0] == "replicate" && session_.workspace.has_box && !has_real_atoms()) remove_atoms(session_.workspace);
  for (std::string_view kind = "group ";;) {
    try {
      return action(session_);
    } catch (const Mistake& mistake) {
      if (!mistake.topic().starts_with(kind) || !doubts_.covers(mistake.topic())) throw;
      session_.workspace.groups.find_or_add(mistake.topic().substr(kind.size()));
      leave_exactness();
    }
  }
}

/// Does ahead of `print` and `variable ... string` what they would, since only expand() knows what can be foreseen.
bool Rehearsal::expand_text_in(Words& words) {
  if (words[0] == "variable" && words.size() == 4 && words[2] == "string")
    return attempt([&] { words[3] = expand(words[3]); });
  if (words[0] != "print" || words.size() < 2) return true;
  const std::string text = std::exchange(words[1], "");
  return attempt([&] { expand(text); });
}

void Rehearsal::execute(Words words) {
  ++effort;
  const std::string& command = words[0];
  if (!expand_text_in(words)) return doubt(words);
  const bool is_variable = command == "variable" && words.size() > 2;
  // A list leaves an earlier variable of its name alone.
  const bool may_be_ignored = is_variable && doubts_.covers(topic_of("variable", words[1])) &&
                              std::ranges::count(Names{"equal", "string", "atom", "vector", "delete"}, words[2]) == 0;
  if (may_be_ignored || !std::ranges::all_of(words, takes_made_up_values)) return doubt(words);
  if (!has_real_atoms() && session_.workspace.has_box) leave_exactness();
  if (!std::ranges::all_of(words, is_known)) return act_as_if_known(words);

  const std::string earlier_style = style_set_by(command, session_.workspace.definition().force_field);
  const bool is_blamed = ignores_atoms(words) || (command == "run" && !doubts_.covers(Doubts::kStep));
  if (!attempt([&] { parse_command(words); }, true) || !attempt([&] { act(words); }, is_blamed)) return doubt(words);
  note_success(words, earlier_style);
}

void Rehearsal::act_as_if_known(const Words& words) {
  leave_exactness();
  Words made_up = words;
  for (std::string& word : made_up) std::ranges::replace(word, kSomeNumber, '1');
  if (words[0] == "shell") return doubt(words);
  files_.doubt(words);
  if (words[0] == "run") doubts_.add(Doubts::kStep);
  has_made_up_values_ = true;
  const bool has_worked = attempt([&] { act(made_up); });
  has_made_up_values_ = false;
  const bool has_numbered_columns = words[0] == "compute" || (words[0] == "fix" && words[3].starts_with("ave/"));
  if (!has_worked || !defines_an_id(words[0]) || !is_known(words[1]) || has_numbered_columns) return doubt(words);
  note_success(words, "");
  if (words[0] == "variable") results_.insert(words[1]);
}

void Rehearsal::note_success(const Words& words, const std::string& earlier_style) {
  const std::string& command = words[0];
  if (defines_an_id(command)) definitions_[topic_of(command, words[1])] = place;
  if (command == "thermo_style" || command == "restart") definitions_[command] = place;
  if (command == "variable") {
    doubts_.remove(topic_of(command, words[1]));
    const auto defined = session_.variables.table().find(words[1]);
    if (defined == session_.variables.table().end() || !defined->second.has_sequence()) results_.erase(words[1]);
    if (words[2] == "timer" || words[2] == "internal") results_.insert(words[1]);
  }
  if (command == "reset_timestep") doubts_.remove(Doubts::kStep);
  if (command == "clear") {
    doubts_.keep_only_variables();
    std::erase_if(definitions_, [](const auto& entry) { return !entry.first.starts_with("variable "); });
  }
  may_halt_ = may_halt_ || session_.timer.has_limit() || (command == "fix" && words[3] == "halt");
  session_.timer = {};

  // Another style starts without coefficients.
  const std::string field = command.substr(0, command.find('_'));
  const std::string style = style_set_by(command, session_.workspace.definition().force_field);
  if (style != earlier_style && !doubts_.covers(topic_of("style", field)))
    doubts_.remove(topic_of("coefficients", field));
}

}  // namespace lockstep::script
