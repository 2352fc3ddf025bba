#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "lockstep/script/source.hpp"

namespace lockstep::script {

struct Session;

/// Lets a resumed run include its files, and jump to them, as they were at the checkpoint.
class ScriptTexts {
 public:
  using ByPath = std::map<std::string, Source>;

  /// The files that the running scripts name, as far as that shows without running them.
  ByPath gather(Session& session) const;

  /// Each that is not on the disk any more stands in for its file, until that is next written.
  /// Returns the paths of those whose files now say something else.
  std::vector<std::string> stand_in(ByPath texts);

  /// Null if the file itself is to be read.
  const Source* stand_in_for(const std::string& path) const;

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  static Stamp stamp_of(const std::string& path);

  std::map<std::string, std::pair<Stamp, Source>> stand_ins_;
};

/// The file of an `include` or a `jump`.
Source read_named_script(Session& session, const std::string& path);

}  // namespace lockstep::script
