#include "lockstep/script/check/doubts.hpp"

#include <algorithm>
#include <cctype>

#include "lockstep/io/text.hpp"
#include "lockstep/script/arguments.hpp"
#include "lockstep/script/check/mistake.hpp"

namespace lockstep::script {
namespace {

bool is_among(std::string_view word, const Names& names) { return std::ranges::count(names, word) > 0; }

bool is_open_ended(char c) { return c == '*' || c == kSomeNumber || c == kSomeText; }

/// Of the id that follows the command.
std::string_view kind_named_by(std::string_view command) {
  if (command == "molecule") return "molecule template";
  if (command.starts_with("un")) command.remove_prefix(2);
  if (command.ends_with("_modify")) command.remove_suffix(std::string_view("_modify").size());
  return is_among(command, {"fix", "compute", "dump", "group", "region", "variable"}) ? command : "";
}

/// Such as "pair" for `pair_coeff`.
std::string_view field_named_by(std::string_view command) {
  const std::string_view field = command.substr(0, command.find('_'));
  const bool is_field = is_among(field, {"pair", "bond", "angle", "dihedral", "improper"});
  return is_field && command != "pair_write" ? field : "";
}

std::vector<std::string> topics_of_system(std::span<const std::string> words) {
  std::vector<std::string> topics{Doubts::kBox, Doubts::kTypes, Doubts::kStyles, Doubts::kMasses,
                                  topic_of("coefficients", {&kSomeText, 1})};
  if (words[0] == "read_restart")
    topics.insert(topics.end(), {topic_of("group", {&kSomeText, 1}), Doubts::kStep, Doubts::kTimestep});
  for (std::size_t at = 2; at < words.size(); ++at) {
    if (words[at - 1] == "group") topics.push_back(topic_of("group", words[at]));
    if (words[at].find(kSomeText) != std::string::npos) topics.push_back(topic_of("group", {&kSomeText, 1}));
  }
  return topics;
}

}  // namespace

bool is_known(std::string_view text) {
  return std::ranges::none_of(text, [](char c) { return c == kSomeNumber || c == kSomeText; });
}

bool may_match(std::string_view a, std::string_view b) {
  const auto [left, right] = std::ranges::mismatch(a, b, [](char x, char y) { return x == y && !is_open_ended(x); });
  const char x = left == a.end() ? '\0' : *left;
  const char y = right == b.end() ? '\0' : *right;
  const auto admits = [](char open, unsigned char other) {
    return open == kSomeNumber ? std::isdigit(other) != 0 || other == '-' || other == ' ' : is_open_ended(open);
  };
  return x == y || admits(x, y) || admits(y, x);
}

bool Doubts::covers(std::string_view topic) const {
  return exact_.contains(topic) ||
         std::ranges::any_of(patterns_, [&](const std::string& pattern) { return may_match(pattern, topic); });
}

void Doubts::keep_only_variables() {
  for (auto* const topics : {&exact_, &patterns_})
    std::erase_if(*topics, [](const std::string& topic) { return !topic.starts_with("variable "); });
}

std::vector<std::string> coefficient_topics() {
  std::vector<std::string> topics{Doubts::kMasses};
  for (const std::string_view field : {"pair", "bond", "angle", "dihedral", "improper"})
    topics.push_back(topic_of("coefficients", field));
  return topics;
}

std::vector<std::string> topics_of(std::span<const std::string> words) {
  const std::string& command = words[0];
  std::vector<std::string> topics;
  if (const std::string_view kind = kind_named_by(command); !kind.empty() && words.size() > 1) {
    topics.push_back(topic_of(kind, words[1]));
    if (kind != "fix") return topics;
    for (const char* const own : {"_temp", "_press"}) topics.push_back(topic_of("compute", words[1] + own));
  } else if (const std::string_view field = field_named_by(command); !field.empty()) {
    topics.push_back(topic_of("coefficients", field));
    // The file of a metal gives masses.
    if (command == "pair_coeff" && words.size() > 3 && !io::parse_real(words[3])) topics.emplace_back(Doubts::kMasses);
    if (command.ends_with("_style")) topics.insert(topics.end(), {Doubts::kStyles, topic_of("style", field)});
  } else if (command == "next") {
    for (const std::string& name : words.subspan(1)) topics.push_back(topic_of("variable", name));
  } else if (is_among(command, {"create_box", "read_data", "read_restart"})) {
    topics = topics_of_system(words);
  } else if (command == "mass") {
    topics = {Doubts::kMasses};
  } else if (is_among(command, {"run", "minimize", "rerun", "read_dump", "reset_timestep"})) {
    topics = {Doubts::kStep};
  } else if (command == "timestep") {
    topics = {Doubts::kTimestep};
  } else if (is_among(command, {"units", "atom_style"})) {
    topics = {Doubts::kStyles, Doubts::kTimestep, Doubts::kMasses};
  } else if (is_among(command, {"dimension", "boundary", "lattice", "thermo_style"})) {
    topics = {Doubts::kStyles};
  }
  return topics;
}

bool ignores_atoms(std::span<const std::string> words) {
  const std::string& command = words[0];
  if (command == "read_data") return std::ranges::count(words, "add") == 0;
  if (command == "variable") return words.size() > 2 && words[2] != "string";
  return !field_named_by(command).empty() ||
         is_among(command, {"units", "dimension", "boundary", "atom_style", "lattice", "mass", "molecule", "dump",
                            "dump_modify", "fix_modify", "compute_modify", "thermo_style", "thermo_modify", "include",
                            "jump", "next", "read_restart"});
}

}  // namespace lockstep::script
