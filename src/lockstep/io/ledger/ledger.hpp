#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "lockstep/io/ledger/undo_log.hpp"
#include "lockstep/io/output_file.hpp"

namespace lockstep::io {

/// Knows how to put the files of one session back as they were at a checkpoint. The checkpoint holds what restores
/// the files that were open, and an UndoLog covers all others. Only the session's thread may call it.
class Ledger {
 public:
  struct Snapshot {
    std::string bytes;

    /// Returns once all that the bytes count on is on the disk. Any thread may call it, before the checkpoint appears.
    std::function<void()> sync;

    /// Drops what only checkpoints before the previous one need. Any thread may call it, once this one is on the disk.
    std::function<void()> forget_older;
  };

  /// `undo_folder` belongs to the checkpoint, and is made when needed. Relative paths are kept relative to `base`.
  explicit Ledger(std::filesystem::path undo_folder, std::filesystem::path base = {});

  /// Flushes every open file. No other thread may be writing to one.
  Snapshot snapshot();

  /// Puts the files back, or throws an Error that names one that is missing, too short or altered. Until go_on(),
  /// open() finds the files that were open without harming them, and all that is written, moved or removed is dropped.
  /// If that has befallen the file at `log_path`, it goes on at once from its present end, and the result is false.
  bool restore(std::string_view bytes, const std::string& log_path = "");
  void go_on();
  bool is_restoring() const { return restored_.has_value(); }

  // FilePlaces calls the rest.
  OutputFile open(const std::string& path, OutputFile::Mode mode);
  void before_replacing_at_once(const std::string& path);
  std::error_code remove(const std::string& path);
  std::error_code rename(const std::string& from, const std::string& to);
  void remember(const std::string& key, const std::shared_ptr<std::function<std::string()>>& save);
  std::optional<std::string> recall(const std::string& key) const;

 private:
  struct Line {
    std::string opened_as;
    std::string name;  ///< empty once it is removed
    std::weak_ptr<OpenFile> file;
  };

  struct Record {
    std::string name;
    std::uint64_t length = 0;  ///< without the tail
    std::uint32_t checksum_of_end = 0;
    std::map<std::uint64_t, std::string> patches;  ///< by offset
    bool has_tail = false;
    std::string tail;
    bool is_lost = false;  ///< found so by restore(), and not stored
  };

  struct Contents {
    std::uint64_t epoch = 0;
    std::map<std::string, Record> files;  ///< by the name under which they were opened
    std::map<std::string, std::string> memos;

    template <class Bytes>
    void store(Bytes& bytes);
  };

  std::string name_of(const std::string& path) const;
  Record record_of(const std::string& name, OpenFile& file) const;
  std::uint32_t checksum_of_end(const Record& record) const;
  bool is_intact(const Record& record) const;
  void put_back(const Record& record) const;
  OutputFile reopen(const std::string& name, OutputFile::Mode mode);

  std::filesystem::path undo_folder_;
  std::filesystem::path base_;
  UndoLog undo_;
  std::vector<Line> lines_;
  std::multimap<std::string, std::weak_ptr<std::function<std::string()>>> memos_;
  std::set<std::string> unsynced_;
  std::optional<Contents> restored_;
};

}  // namespace lockstep::io
