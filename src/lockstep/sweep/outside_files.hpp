#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

namespace lockstep::sweep {

/// Gives each file outside the runs' own folders to the first run that writes it. Any thread may call it.
class OutsideFiles {
 public:
  explicit OutsideFiles(const std::filesystem::path& sweep_folder);

  /// `run` is the name of the run's folder. Throws Error if the file is not this run's to write.
  void claim(const std::string& path, const std::string& run);

 private:
  std::filesystem::path sweep_folder_;
  std::mutex mutex_;
  std::map<std::filesystem::path, std::string> owners_;
};

}  // namespace lockstep::sweep
