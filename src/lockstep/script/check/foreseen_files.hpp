#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "lockstep/io/file_places.hpp"

namespace lockstep::script {

/// The files as they will be at a line of a script: those on the disk, with what the script has written by then.
class ForeseenFiles {
 public:
  /// From now on the places change nothing on the disk. Reading a file whose content cannot be foreseen throws
  /// NotKnownYet, and writing where that will fail throws Mistake.
  explicit ForeseenFiles(io::FilePlaces& places);
  ForeseenFiles(const ForeseenFiles&) = delete;
  ForeseenFiles& operator=(const ForeseenFiles&) = delete;

  /// The script may not write this file, which is named from the directory of the process.
  void reserve_for_checkpoint(const std::string& path);

  /// Takes the place of a `shell` command.
  void follow_shell(std::span<const std::string> words);

  /// For a command that may write the files that it names.
  void doubt(std::span<const std::string> words);

  /// The last path that was to be read, if there is nothing to read there. It is then forgotten.
  std::optional<std::string> take_unreadable();

  /// 0 if it cannot be read.
  std::uintmax_t size_of(const std::string& path) const;

 private:
  void read(const std::string& path);
  void write(const std::string& path);
  void make_folder(const std::string& path);
  void change_folder(const std::string& path);
  bool is_changed(const std::string& whole) const;
  std::string whole_path(const std::string& path) const;

  io::FilePlaces& places_;
  std::set<std::string, std::less<>> written_;
  std::set<std::string, std::less<>> patterns_;  ///< see may_match
  std::set<std::string, std::less<>> folders_;
  std::optional<std::string> unreadable_;
  std::string checkpoint_;
  bool is_anything_possible_ = false;  ///< after another program has run
};

}  // namespace lockstep::script
