#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "lockstep/model/box.hpp"
#include "lockstep/model/region.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/variables.hpp"

namespace lockstep {
struct Memory;
}

namespace lockstep::script {

class Archive;

/// The commands that made and modified the computes, fixes, dumps and the like that a session has now. Carried out
/// again, they make them anew. Those that have been undone are dropped, so no loop makes the list grow.
class Definitions {
 public:
  /// Carries out a command, and notes it if it is such a one.
  void carry_out(Session& session, std::span<const std::string> words, const Action& action);

  /// Drops all that the session's present definitions do not need.
  void prune(const Session& session);

  void archive(Archive& archive);

  /// In a session that has the checkpoint's system and variables. It changes both, so they must be put back.
  void define_again(Session& session, const Memory& memory);

  /// For a command that spreads a vector with `[*]`. Carried out again, it gets the length of the first time.
  std::size_t vector_length(const std::function<std::size_t()>& measure);

  /// Carries out the last `log` command again. Returns false if there was none.
  bool open_log_again(Session& session) const;

 private:
  using Serial = std::int64_t;

  /// What a command may have read when it ran.
  struct Circumstances {
    Box box;
    std::string units;
    std::string directory;
    std::vector<std::string> groups;
    std::map<std::string, Region> regions;  ///< these two have only what the command names
    std::map<std::string, Variable> variables;
  };

  // A subject is such as "fix bath" or "thermo".
  struct Entry {
    std::vector<std::string> words;
    std::vector<std::string> makes;  ///< subjects
    std::string modifies;
    Serial modified = 0;        ///< the entry that made that subject, or 0 if it is built in
    std::vector<Serial> needs;  ///< the entries that made what it names
    std::vector<std::uint32_t> vector_lengths;
    Circumstances circumstances;
  };

  Serial maker_of(const std::string& subject) const;
  Entry entry_for(const Session& session, std::span<const std::string> words) const;
  void drop_overruled(const Entry& modification);
  static void repeat(Session& session, const Entry& entry);
  void keep_living(Session& session) const;

  std::map<Serial, Entry> entries_;
  std::map<std::string, Serial> makers_;
  std::vector<std::string> computes_;  // these three list ids in their order, as of the last prune()
  std::vector<std::string> fixes_;
  std::vector<std::string> engine_fixes_;
  std::size_t size_when_pruned_ = 0;
  std::vector<std::uint32_t> lengths_found_;  // by the present command
  std::span<const std::uint32_t> lengths_to_repeat_;
};

}  // namespace lockstep::script
