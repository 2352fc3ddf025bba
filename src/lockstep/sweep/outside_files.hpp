#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

namespace lockstep::sweep {

/// Gives each file outside the runs' own folders to the first run that writes it. Any thread may call it.
class OutsideFiles {
 public:
  /// The run of each file, by its canonical path.
  using Owners = std::map<std::string, std::string>;

  OutsideFiles(const std::filesystem::path& sweep_folder, Owners owners);

  Owners owners();

  /// `run` is the name of the run's folder. Throws Error if the file is not this run's to write.
  void claim(const std::string& path, const std::string& run);

 private:
  std::filesystem::path sweep_folder_;
  std::mutex mutex_;
  Owners owners_;
};

}  // namespace lockstep::sweep
