#pragma once

// File names in which a `*` stands for the step, and files that are replaced at once.

#include <cstdint>
#include <string>
#include <string_view>

#include "lockstep/io/file_places.hpp"
#include "lockstep/io/output_file.hpp"

namespace lockstep::io {

inline bool has_step_in_name(std::string_view path) { return path.find('*') != std::string_view::npos; }

/// The path with its first `*` replaced by the step.
std::string path_for_step(const std::string& path, std::int64_t step, int digits = 0);

/// The file with the largest step in place of the `*`. Throws Error if there is none.
std::string latest_path(const FilePlaces& places, const std::string& path);

/// Throws Error unless files can be made in the path's folder.
void require_writable_folder(const FilePlaces& places, const std::string& path);

/// After a failure or a crash, the file is either as it was or whole and new. A device or a pipe is simply written.
class Replacement {
 public:
  explicit Replacement(const std::string& path);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  void write(std::string_view bytes) { file_.write(bytes); }

  /// Returns once it is on the disk.
  void commit();

 private:
  std::string path_;
  std::string draft_;  // empty if there is none
  OutputFile file_;
};

void replace_file(const std::string& path, std::string_view bytes);

/// Removes what a killed Replacement has left beside the file.
void remove_drafts_of(const std::string& path);

/// Where a symbolic link leads, or the path as it is.
std::string behind_link(const std::string& path);

/// Returns once the file, or the names in the folder, are on the disk. It passes over one that is gone.
void sync_path(const std::string& path);

/// Throws Error unless the file has them all.
std::string read_bytes(const std::string& path, std::uint64_t offset, std::uint64_t length);

/// Throws Error unless a file that is to be resumed is there, with at least this many bytes.
void require_length(const std::string& path, std::uint64_t length);

}  // namespace lockstep::io
