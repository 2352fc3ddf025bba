#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "lockstep/io/output_file.hpp"

namespace lockstep::io {

/// Notes what a file was before it is first changed in an *epoch*, the time from one checkpoint to the next, so that
/// a resumed run can take back what the killed one did. Its folder holds `EPOCH.log`, and `EPOCH.N` for each file that
/// was replaced or removed. Names are relative to `base`, or absolute.
class UndoLog {
 public:
  UndoLog(std::filesystem::path folder, std::filesystem::path base);

  /// Nothing is noted in epoch 0, before the first checkpoint.
  std::uint64_t epoch() const { return epoch_; }
  void begin_next_epoch();

  void before_appending(const std::string& name);

  /// Returns whether the old content is now kept under a second name, so that it must not be changed in place.
  bool before_replacing(const std::string& name);

  /// As before_replacing, for replace_file, whose draft a kill would leave behind.
  void before_replacing_at_once(const std::string& name);
  void before_renaming(const std::string& from, const std::string& to);

  /// Takes back all since the epoch began, and goes on in it. It may be killed, and called again.
  void roll_back_to(std::uint64_t epoch);

  /// Any thread may call this, for epochs that are over.
  static void forget_before(const std::filesystem::path& folder, std::uint64_t epoch);

 private:
  enum class Change : std::uint8_t { created, appended, replaced, renamed, drafted };

  struct Entry {
    Change change = Change::created;
    std::string name;
    std::string other;  ///< the kept file in the folder, or the new name
    std::uint64_t length = 0;
  };

  void note(const Entry& entry);
  void undo(const Entry& entry) const;
  void undo_epoch(std::uint64_t epoch) const;
  void start(std::uint64_t epoch);

  std::filesystem::path folder_;
  std::filesystem::path base_;
  std::uint64_t epoch_ = 0;
  std::uint64_t files_kept_ = 0;
  std::optional<OutputFile> log_;
  std::set<std::string> measured_;  ///< whose length is noted
  std::set<std::string> settled_;   ///< which can be put back whatever happens to them
  std::set<std::string> drafted_;
};

}  // namespace lockstep::io
