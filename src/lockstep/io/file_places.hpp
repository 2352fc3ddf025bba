#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "lockstep/io/output_file.hpp"

namespace lockstep::io {

class Ledger;

/// A path that swallows what is written to it.
inline constexpr const char* kNowhere = "/dev/null";

/// Where the files that a script names lie. Threads share one working directory, so runs in one process each need a
/// folder of their own for what they write. By default every path stands as it is.
class FilePlaces {
 public:
  /// Sees each path outside the folder before it is written, and may refuse it with an Error.
  using Guard = std::function<void(const std::string& path)>;

  FilePlaces() = default;

  /// Without a guard nothing is written outside the folder: such paths move into its subfolder `outside`.
  FilePlaces(std::filesystem::path folder, Guard guard);

  /// Gives what a writer must know to go on after a checkpoint.
  using Memo = std::shared_ptr<std::function<std::string()>>;

  std::shared_ptr<Ledger> ledger;  ///< null unless checkpoints are written
  bool discards = false;           ///< no file or folder is made, changed, moved or removed

  enum class Use : std::uint8_t { read, write, make_folder };

  /// While changes are discarded, it sees each path, from the directory of the process, and may throw.
  std::function<void(const std::string& path, Use use)> watcher;

  /// Shows the watcher a path that would be written or read.
  void announce(const std::string& path, Use use) const;

  /// Whether changes to files are dropped: they are discarded, or were made before the checkpoint being resumed.
  bool drops_changes() const;

  OutputFile open(const std::string& path, OutputFile::Mode mode = OutputFile::Mode::replace) const;

  /// Where replace_file is to write it, which any thread may then do.
  std::string for_replacing(const std::string& path) const;

  std::error_code remove(const std::string& path) const;
  std::error_code rename(const std::string& from, const std::string& to) const;
  std::error_code remove_directory(const std::string& path) const;

  /// While the result lives, each checkpoint calls `save`, and recall() gives its bytes back as the session is resumed.
  [[nodiscard]] Memo remember(const std::string& key, std::function<std::string()> save) const;
  std::optional<std::string> recall(const std::string& key) const;

  /// Empty if every path stands as it is.
  const std::filesystem::path& folder() const { return folder_; }

  bool is_confined() const { return !folder_.empty() && !guard_; }

  /// The folders of the runs from which this one has branched, latest first. It reads what they have written.
  std::vector<std::string> inherited_folders;

  /// A path below the working directory moves below the folder, where its subfolders are made. Others stay.
  /// Writing there directly passes the ledger by: use open().
  std::string for_writing(const std::string& path) const;

  /// The run's own file of that name if it has written one, or else the path as it is.
  std::string for_reading(const std::string& path) const;

  /// As for_writing, for what is to be deleted or renamed. A folder outside the run's own is refused with an Error.
  std::string for_removing(const std::string& path) const;

  /// Where another program is to start.
  std::string for_programs() const;

  /// Relative paths start there from now on. The directory of the process stays as it is.
  std::error_code change_directory(const std::string& path);
  std::error_code make_directory(const std::string& path) const;

  /// Where change_directory has led, for a checkpoint. It is relative unless the script named an absolute path.
  std::string working_directory() const { return working_; }
  void set_working_directory(const std::string& path) { working_ = path; }

 private:
  std::filesystem::path from_start(const std::string& path) const;

  /// The place below a run's folder that stands for the path, if it has one.
  std::optional<std::filesystem::path> moved(const std::filesystem::path& whole) const;

  std::filesystem::path working_;  ///< empty for the directory of the process
  std::filesystem::path folder_;
  Guard guard_;
};

}  // namespace lockstep::io
