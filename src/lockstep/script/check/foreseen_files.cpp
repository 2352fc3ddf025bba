#include "lockstep/script/check/foreseen_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "lockstep/script/arguments.hpp"
#include "lockstep/script/check/doubts.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/commands/language.hpp"

namespace lockstep::script {
namespace {

namespace fs = std::filesystem;

bool is_pattern(const std::string& path) { return !is_known(path) || path.find('*') != std::string::npos; }

/// One spelling for all paths to a file, which need not exist.
std::string resolved(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  const fs::path canonical = fs::weakly_canonical(absolute, error);
  const fs::path whole = error ? absolute.lexically_normal() : canonical;
  return whole.has_filename() ? whole : whole.parent_path();
}

/// Empty if the file can be written.
std::string obstacle_to_writing(const fs::path& file, const fs::path& as_named) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) return "it is a folder";
  if (fs::exists(file, ignored)) {
    // Some files are replaced rather than opened.
    const bool is_writable = access(file.c_str(), W_OK) == 0 || access(file.parent_path().c_str(), W_OK) == 0;
    return is_writable ? "" : "it is read-only";
  }
  const std::string folder = as_named.has_parent_path() ? as_named.parent_path() : ".";
  if (!fs::is_directory(file.parent_path(), ignored))
    return fmt::format("the folder `{0}/` is missing; make it, or put `shell mkdir {0}` first", folder);
  return access(file.parent_path().c_str(), W_OK) == 0 ? "" : fmt::format("the folder `{}` is read-only", folder);
}

}  // namespace

ForeseenFiles::ForeseenFiles(io::FilePlaces& places) : places_(places) {
  places.ledger = nullptr;
  places.discards = true;
  places.watcher = [this](const std::string& path, io::FilePlaces::Use use) {
    if (use == io::FilePlaces::Use::read) read(path);
    if (use == io::FilePlaces::Use::write) write(path);
    if (use == io::FilePlaces::Use::make_folder) make_folder(path);
  };
}

void ForeseenFiles::reserve_for_checkpoint(const std::string& path) { checkpoint_ = resolved(path); }

std::string ForeseenFiles::whole_path(const std::string& path) const {
  return resolved(fs::path(places_.working_directory()) / path);
}

bool ForeseenFiles::is_changed(const std::string& whole) const {
  const auto matches = [&](const std::string& other) { return may_match(whole, other); };
  return is_anything_possible_ || std::ranges::any_of(patterns_, matches) ||
         (is_pattern(whole) ? std::ranges::any_of(written_, matches) : written_.contains(whole));
}

void ForeseenFiles::read(const std::string& path) {
  const std::string whole = resolved(path);
  std::error_code ignored;
  // What is read from a pipe would be gone when the script wants it.
  if (is_changed(whole) || fs::is_other(whole, ignored)) throw NotKnownYet();
  unreadable_ = access(whole.c_str(), R_OK) == 0 ? std::nullopt : std::optional(path);
}

void ForeseenFiles::write(const std::string& path) {
  const std::string whole = resolved(path);
  if (!checkpoint_.empty() && whole == checkpoint_)
    throw Mistake(fmt::format("cannot write `{}`: it is the file of --checkpoint; name another", path));
  const fs::path file = whole.substr(0, whole.find('*')) + (is_pattern(whole) ? "0" : "");
  const auto may_be_replaced = [&](const fs::path& folder) {
    return std::ranges::any_of(patterns_, [&](const std::string& pattern) {
      return !is_known(pattern) && may_match(pattern, folder.string());
    });
  };
  std::error_code ignored;
  const bool is_unsure = is_anything_possible_ || folders_.contains(file.parent_path().string()) ||
                         may_be_replaced(file.parent_path()) ||
                         (fs::is_directory(file, ignored) && may_be_replaced(file));
  (is_pattern(whole) ? patterns_ : written_).insert(whole);
  if (is_unsure || path.empty()) return;
  const std::string obstacle = obstacle_to_writing(file, path);
  if (obstacle.empty()) return;
  throw Mistake(fmt::format("cannot write `{}`: {}", path, obstacle), topic_of("folder", file.parent_path().string()));
}

void ForeseenFiles::make_folder(const std::string& path) {
  std::error_code ignored;
  for (fs::path folder = resolved(path); !fs::exists(folder, ignored) && folder.has_relative_path();
       folder = folder.parent_path())
    folders_.insert(folder);
}

void ForeseenFiles::change_folder(const std::string& path) {
  const std::string whole = whole_path(path);
  std::error_code ignored;
  if (folders_.contains(whole) || fs::is_directory(whole, ignored)) {
    const fs::path way = fs::path(places_.working_directory()) / path;
    places_.set_working_directory(way.is_absolute() ? whole : fs::proximate(whole, ignored).string());
  } else if (is_changed(whole)) {
    is_anything_possible_ = true;
  }
}

void ForeseenFiles::follow_shell(std::span<const std::string> words) {
  if (words[1] == "cd") return change_folder(words[2]);
  if (starts_program(words[1])) is_anything_possible_ = true;
  for (const std::string& path : words.subspan(2)) {
    if (words[1] == "mkdir") {
      make_folder(whole_path(path));
    } else {
      // It is gone or replaced, and may be a folder.
      patterns_.insert(whole_path(path) + kSomeText);
    }
  }
}

void ForeseenFiles::doubt(std::span<const std::string> words) {
  constexpr std::size_t kDumpFile = 5;
  const std::string& command = words[0];
  if (command == "shell") is_anything_possible_ = true;
  const bool writes =
      command.find("write") != std::string::npos || command == "dump" || command == "restart" || command == "log";
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (command == "dump" && words.size() > kDumpFile && at != kDumpFile) continue;
    if (!writes && words[at - 1] != "file" && words[at - 1] != "append") continue;
    if (words[at].starts_with(kSomeText)) is_anything_possible_ = true;
    const std::string whole = whole_path(words[at] + (command == "restart" ? "*" : ""));
    (is_pattern(whole) ? patterns_ : written_).insert(whole);
  }
}

std::optional<std::string> ForeseenFiles::take_unreadable() { return std::exchange(unreadable_, std::nullopt); }

std::uintmax_t ForeseenFiles::size_of(const std::string& path) const {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(whole_path(path), error);
  return error ? 0 : size;
}

}  // namespace lockstep::script
