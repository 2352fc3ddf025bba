#include "lockstep/script/checkpoint/definitions.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "lockstep/script/checkpoint/plain_fields.hpp"
#include "lockstep/script/checkpoint/session_state.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

using CommandWords = std::span<const std::string>;

bool is_listed(std::string_view word, std::initializer_list<std::string_view> list) {
  return std::ranges::find(list, word) != list.end();
}

/// Each of these two is empty if the command does no such thing.
std::string subject_made_by(CommandWords words) {
  const std::string& command = words[0];
  if (is_listed(command, {"lattice", "neighbor", "log"})) return command;
  if (command == "thermo_style") return "thermo";
  if (words.size() < 3) return {};
  if (is_listed(command, {"compute", "fix", "dump"})) return command + ' ' + words[1];
  if (command == "group" && words[2] == "dynamic") return "fix GROUP_" + words[1];
  return command == "restart" ? fmt::format("restart {}", words.size() - 2) : "";
}

std::string subject_modified_by(CommandWords words) {
  if (words[0] == "thermo_modify") return "thermo";
  if (words.size() < 2 || !is_listed(words[0], {"compute_modify", "fix_modify", "dump_modify"})) return {};
  return words[0].substr(0, words[0].find('_')) + ' ' + words[1];
}

std::set<std::string> subjects_in(const Workspace& workspace) {
  std::set<std::string> subjects{"lattice", "neighbor", "log", "thermo"};
  for (const auto& compute : workspace.computes) subjects.insert("compute " + compute->id());
  for (const auto& fix : workspace.fixes) subjects.insert("fix " + fix->id());
  for (const auto& [id, dump] : workspace.outputs.dumps) subjects.insert("dump " + id);
  for (const auto& [names, series] : workspace.outputs.restarts) subjects.insert(fmt::format("restart {}", names));
  return subjects;
}

/// The words without their values. A later command with the same ones overrules an earlier one.
std::vector<std::string> settings_in(CommandWords words) {
  std::vector<std::string> settings(words.begin(), words.end());
  for (std::size_t at = words[0] == "thermo_modify" ? 1 : 2; at + 1 < words.size(); ++at) {
    if (is_listed(words[at], {"format", "colname", "thresh"})) {
      if (is_listed(words[at + 1], {"none", "default"})) continue;
      at += words[at] == "thresh" ? 3 : 2;
      if (at < words.size()) settings[at].clear();
    } else if (is_listed(words[at], {"every", "every/time", "delay", "pad", "maxfiles", "region", "skip", "extra/dof",
                                     "extra", "temp", "press", "warn"})) {
      settings[++at].clear();
    }
  }
  return settings;
}

bool sets_only_thresholds(CommandWords words) {
  std::size_t at = 2;
  while (at + 1 < words.size() && words[at] == "thresh") at += words[at + 1] == "none" ? 2 : 4;
  return at > 2 && at == words.size();
}

template <class Made>
std::vector<std::string> ids_of(const std::vector<std::shared_ptr<Made>>& all) {
  std::vector<std::string> ids(all.size());
  std::ranges::transform(all, ids.begin(), &Made::id);
  return ids;
}

/// Without the farewell that `unfix` gives, which would take away what belongs to a later one of the same name.
void forget_subject(Workspace& workspace, const std::string& subject) {
  std::erase_if(workspace.computes, [&](const auto& compute) { return "compute " + compute->id() == subject; });
  std::erase_if(workspace.fixes, [&](const auto& fix) { return "fix " + fix->id() == subject; });
}

}  // namespace

Definitions::Serial Definitions::maker_of(const std::string& subject) const {
  const auto found = makers_.find(subject);
  return found == makers_.end() ? 0 : found->second;
}

Definitions::Entry Definitions::entry_for(const Session& session, CommandWords words) const {
  const Workspace& workspace = session.workspace;
  Entry entry;
  entry.words.assign(words.begin(), words.end());
  Circumstances& then = entry.circumstances;
  then.box = workspace.definition().box;
  then.units = workspace.definition().units.name;
  then.directory = session.files.working_directory();
  then.groups = workspace.groups.names();
  const auto need = [&](const std::string& subject) {
    if (const Serial maker = maker_of(subject); maker != 0) entry.needs.push_back(maker);
  };
  if (words[0] != "lattice") need("lattice");
  for (const std::string& word : words.subspan(words[0].starts_with("thermo") ? 1 : 2)) {
    const bool has_prefix = word.size() > 2 && word[1] == '_';
    const std::string name = has_prefix ? word.substr(2, word.find('[') - 2) : word;
    need("compute " + word);
    if (has_prefix && word[0] != 'v') need((word[0] == 'f' ? "fix " : "compute ") + name);
    if (const auto region = workspace.regions.find(word); region != workspace.regions.end())
      then.regions.insert(*region);
    const Variables::Table& variables = session.variables.table();
    if (const auto variable = variables.find(word[0] == 'v' ? name : word); variable != variables.end())
      then.variables.insert(*variable);
  }
  return entry;
}

void Definitions::drop_overruled(const Entry& modification) {
  const std::vector<std::string> settings = settings_in(modification.words);
  const bool clears_thresholds =
      !std::ranges::search(modification.words, std::array<std::string, 2>{"thresh", "none"}).empty();
  std::erase_if(entries_, [&](const auto& numbered) {
    const Entry& earlier = numbered.second;
    if (earlier.modifies != modification.modifies) return false;
    // Thresholds add up.
    if (!clears_thresholds && std::ranges::count(earlier.words, "thresh") > 0) return false;
    return settings_in(earlier.words) == settings || (clears_thresholds && sets_only_thresholds(earlier.words));
  });
}

void Definitions::carry_out(Session& session, CommandWords words, const Action& action) {
  constexpr std::size_t kFewestToPrune = 64;
  lengths_found_.clear();
  if (words[0] == "clear") {
    std::erase_if(makers_, [](const auto& maker) { return maker.first != "log"; });
    std::erase_if(entries_, [&](const auto& numbered) { return numbered.first != maker_of("log"); });
  }
  const std::string made = subject_made_by(words);
  const std::string modified = subject_modified_by(words);
  if (made.empty() && modified.empty()) return action(session);

  Entry entry = entry_for(session, words);
  const std::set<std::shared_ptr<Compute>> earlier(session.workspace.computes.begin(),
                                                   session.workspace.computes.end());
  action(session);
  entry.vector_lengths = lengths_found_;
  const Serial serial = entries_.empty() ? 1 : entries_.rbegin()->first + 1;
  if (made.empty()) {
    entry.modifies = modified;
    entry.modified = maker_of(modified);
    drop_overruled(entry);
  } else {
    entry.makes.push_back(made);
    for (const auto& compute : session.workspace.computes) {
      if (words[0] == "fix" && !earlier.contains(compute)) entry.makes.push_back("compute " + compute->id());
    }
    for (const std::string& subject : entry.makes) makers_[subject] = serial;
  }
  entries_[serial] = std::move(entry);
  if (entries_.size() > 2 * size_when_pruned_ + kFewestToPrune) prune(session);
}

void Definitions::prune(const Session& session) {
  // Longer chains of discarded definitions, each naming the one before, come only from chance likenesses of names.
  constexpr int kLongestChain = 8;
  const std::set<std::string> subjects = subjects_in(session.workspace);
  std::erase_if(makers_, [&](const auto& maker) { return !subjects.contains(maker.first); });
  std::set<Serial> needed;
  for (const auto& [subject, serial] : makers_) needed.insert(serial);
  for (const auto& [serial, entry] : entries_) {
    if (subjects.contains(entry.modifies) && maker_of(entry.modifies) == entry.modified) needed.insert(serial);
  }
  for (int link = 0; link < kLongestChain; ++link) {
    // What an entry needs comes before it, so each pass goes one link further.
    for (const auto& [serial, entry] : entries_) {
      if (needed.contains(serial)) needed.insert(entry.needs.begin(), entry.needs.end());
    }
  }
  std::erase_if(entries_, [&](const auto& numbered) { return !needed.contains(numbered.first); });
  computes_ = ids_of(session.workspace.computes);
  fixes_ = ids_of(session.workspace.fixes);
  engine_fixes_.clear();
  for (const Fix& fix : session.workspace.simulation.fixes()) engine_fixes_.push_back(fix.id);
  size_when_pruned_ = entries_.size();
}

void Definitions::archive(Archive& archive) {
  std::vector<std::pair<Serial, Entry>> entries(entries_.begin(), entries_.end());
  archive.list("commands", entries, [](Archive& one, std::pair<Serial, Entry>& numbered) {
    Entry& entry = numbered.second;
    Circumstances& then = entry.circumstances;
    one.within("serial", numbered.first, 1, kLastStoredStep)("words", entry.words)("makes", entry.makes);
    one("modifies", entry.modifies)("modified", entry.modified)("needs", entry.needs);
    one("vector_lengths", entry.vector_lengths);
    one("box", then.box)("units", then.units)("directory", then.directory)("groups", then.groups);
    one("regions", then.regions)("variables", then.variables);
    one.require(!entry.words.empty() && !(subject_made_by(entry.words) + subject_modified_by(entry.words)).empty(),
                "words");
  });
  archive("makers", makers_)("computes", computes_)("fixes", fixes_)("engine_fixes", engine_fixes_);
  if (archive.is_loading()) entries_ = {entries.begin(), entries.end()};
}

void Definitions::repeat(Session& session, const Entry& entry) {
  session.files.set_working_directory(entry.circumstances.directory);
  try {
    parse_command(entry.words)(session);
  } catch (const Error& error) {
    const std::string text = fmt::format("{}", fmt::join(entry.words, " "));
    throw Error(fmt::format("`{}` cannot be carried out again: {}", io::excerpt(text), error.what()));
  } catch (const NotKnownYet&) {
    throw Error("one of its commands holds a control character");
  }
}

void Definitions::define_again(Session& session, const Memory& memory) {
  Workspace& workspace = session.workspace;
  for (const auto& [serial, entry] : entries_) {
    if (entry.words[0] == "log") continue;
    const Circumstances& then = entry.circumstances;
    workspace.edit().box = then.box;
    const auto units = std::ranges::find(unit_systems(), then.units, &Units::name);
    if (units != unit_systems().end()) workspace.edit().units = *units;
    workspace.groups.restore(then.groups);
    for (const auto& [name, region] : then.regions) workspace.regions[name] = region;
    for (const auto& [name, variable] : then.variables) {
      session.variables.remove(name);
      session.variables.define(name, variable);
    }
    for (const std::string& subject : entry.makes) forget_subject(workspace, subject);
    Memory own{.noise_step = memory.noise_step, .fixes = {}};
    for (const auto& state : memory.fixes) {
      if (maker_of("fix " + state.first) == serial) own.fixes.insert(state);
    }
    workspace.simulation.recall(own);
    lengths_to_repeat_ = entry.vector_lengths;
    repeat(session, entry);
  }
  lengths_to_repeat_ = {};
  keep_living(session);
}

std::size_t Definitions::vector_length(const std::function<std::size_t()>& measure) {
  if (lengths_to_repeat_.empty()) return lengths_found_.emplace_back(static_cast<std::uint32_t>(measure()));
  const std::uint32_t length = std::exchange(lengths_to_repeat_, lengths_to_repeat_.subspan(1)).front();
  if (length > kMostBins) throw Error("one of its vectors is too long");
  return length;
}

void Definitions::keep_living(Session& session) const {
  Workspace& workspace = session.workspace;
  const auto in_order = [](auto& all, const std::vector<std::string>& ids) {
    auto made = std::exchange(all, {});
    for (const std::string& id : ids) {
      const auto found = std::ranges::find_if(made, [&](const auto& one) { return one->id() == id; });
      if (found == made.end()) throw Error(fmt::format("it lacks the definition of `{}`", io::excerpt(id)));
      all.push_back(*found);
      made.erase(found);
    }
  };
  in_order(workspace.computes, computes_);
  in_order(workspace.fixes, fixes_);
  const std::vector<Fix> made = workspace.simulation.fixes();
  for (const Fix& fix : made) workspace.simulation.remove_fix(fix.id);
  for (const std::string& id : engine_fixes_) {
    if (const auto fix = std::ranges::find(made, id, &Fix::id); fix != made.end()) workspace.simulation.add_fix(*fix);
  }
}

bool Definitions::open_log_again(Session& session) const {
  const auto found = entries_.find(maker_of("log"));
  if (found == entries_.end()) return false;
  const std::string directory = session.files.working_directory();
  repeat(session, found->second);
  session.files.set_working_directory(directory);
  return true;
}

}  // namespace lockstep::script
