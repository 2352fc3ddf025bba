#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <system_error>

namespace lockstep::io {

/// Where the files that a script names lie. Threads share one working directory, so runs in one process each need a
/// folder of their own for what they write. By default every path stands as it is.
class FilePlaces {
 public:
  /// Sees each path outside the folder before it is written, and may refuse it with an Error.
  using Guard = std::function<void(const std::string& path)>;

  FilePlaces() = default;
  FilePlaces(std::filesystem::path folder, Guard guard);

  /// A path below the working directory moves below the folder, where its subfolders are made. Others stay.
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

 private:
  std::filesystem::path from_start(const std::string& path) const;

  std::filesystem::path working_;  ///< empty for the directory of the process
  std::filesystem::path folder_;
  Guard guard_;
};

}  // namespace lockstep::io
