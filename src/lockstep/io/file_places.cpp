#include "lockstep/io/file_places.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "lockstep/io/ledger/ledger.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

namespace fs = std::filesystem;

bool stays_below(const fs::path& normal) { return !normal.empty() && normal.is_relative() && *normal.begin() != ".."; }

std::error_code error_of_call(int result) { return {result == 0 ? 0 : errno, std::generic_category()}; }

}  // namespace

FilePlaces::FilePlaces(fs::path folder, Guard guard) : folder_(std::move(folder)), guard_(std::move(guard)) {}

fs::path FilePlaces::from_start(const std::string& path) const {
  if (path.empty() || working_.empty()) return path;
  // In a sweep the way may lead through folders that exist only below the run's own.
  return folder_.empty() ? working_ / path : (working_ / path).lexically_normal();
}

std::optional<fs::path> FilePlaces::moved(const fs::path& whole) const {
  if (folder_.empty() || whole.empty()) return std::nullopt;
  fs::path normal = whole.lexically_normal();
  if (stays_below(normal)) return normal;
  if (guard_) return std::nullopt;
  std::error_code error;
  const fs::path absolute = fs::absolute(normal, error).lexically_normal();
  const fs::path relative = absolute.lexically_relative(fs::current_path(error));
  return stays_below(relative) ? relative : "outside" / absolute.relative_path();
}

std::string FilePlaces::for_writing(const std::string& path) const {
  const fs::path whole = from_start(path);
  const std::optional<fs::path> place = moved(whole);
  if (!place) {
    if (guard_ && !discards && !path.empty()) guard_(whole);
    return whole;
  }
  const fs::path own = folder_ / *place;
  std::error_code shows_when_opened;
  if (!discards) fs::create_directories(own.parent_path(), shows_when_opened);
  return own;
}

void FilePlaces::announce(const std::string& path, Use use) const {
  if (!watcher) return;
  const fs::path whole = from_start(path);
  if (use == Use::write && moved(whole)) watcher(whole.parent_path() / ".", Use::make_folder);
  watcher(whole, use);
}

std::string FilePlaces::for_reading(const std::string& path) const {
  announce(path, Use::read);
  const fs::path whole = from_start(path);
  const std::optional<fs::path> place = moved(whole);
  std::error_code missing;
  // The way may lead through a folder that was not made.
  if (!place)
    return watcher && !fs::exists(whole, missing) && whole.string().find("../") != std::string::npos
               ? whole.lexically_normal()
               : whole;
  if (fs::exists(folder_ / *place, missing)) return folder_ / *place;
  for (const std::string& folder : inherited_folders) {
    if (fs::exists(folder / *place, missing)) return folder / *place;
  }
  return whole;
}

std::string FilePlaces::for_removing(const std::string& path) const {
  const fs::path normal = from_start(path).lexically_normal();
  std::error_code missing;
  if (guard_ && (normal == "." || !stays_below(normal)) && fs::is_directory(normal, missing)) {
    throw Error("`" + path + "` is a folder that the runs of a sweep share, so none may move or remove it");
  }
  return for_writing(path);
}

std::string FilePlaces::for_programs() const { return for_writing("./"); }

std::error_code FilePlaces::change_directory(const std::string& path) {
  std::error_code error;
  const fs::path target = fs::canonical(for_reading(path), error);
  if (error) return error;
  if (!fs::is_directory(target, error)) return std::make_error_code(std::errc::not_a_directory);
  const fs::path way = from_start(path);
  if (!folder_.empty()) {
    working_ = way.lexically_normal();
  } else {
    working_ = way.is_absolute() ? target : fs::proximate(target, error);
  }
  return error;
}

std::error_code FilePlaces::make_directory(const std::string& path) const {
  announce(path, Use::make_folder);
  if (drops_changes()) return {};
  const std::optional<fs::path> place = moved(from_start(path));
  std::error_code error;
  fs::create_directories(place ? folder_ / *place : from_start(path), error);
  return error;
}

bool FilePlaces::drops_changes() const { return discards || (ledger && ledger->is_restoring()); }

OutputFile FilePlaces::open(const std::string& path, OutputFile::Mode mode) const {
  announce(path, Use::write);
  if (discards) return OutputFile(kNowhere);
  return ledger ? ledger->open(for_writing(path), mode) : OutputFile(for_writing(path), mode);
}

std::string FilePlaces::for_replacing(const std::string& path) const {
  announce(path, Use::write);
  if (drops_changes()) return kNowhere;
  std::string place = for_writing(path);
  if (ledger) ledger->before_replacing_at_once(place);
  return place;
}

std::error_code FilePlaces::remove(const std::string& path) const {
  if (drops_changes()) return {};
  const std::string place = for_removing(path);
  return ledger ? ledger->remove(place) : error_of_call(unlink(place.c_str()));
}

std::error_code FilePlaces::rename(const std::string& from, const std::string& to) const {
  if (drops_changes()) return {};
  const std::string source = for_removing(from);
  const std::string target = for_writing(to);
  return ledger ? ledger->rename(source, target) : error_of_call(std::rename(source.c_str(), target.c_str()));
}

std::error_code FilePlaces::remove_directory(const std::string& path) const {
  return drops_changes() ? std::error_code() : error_of_call(rmdir(for_removing(path).c_str()));
}

FilePlaces::Memo FilePlaces::remember(const std::string& key, std::function<std::string()> save) const {
  Memo memo = std::make_shared<Memo::element_type>(std::move(save));
  if (ledger) ledger->remember(key, memo);
  return memo;
}

std::optional<std::string> FilePlaces::recall(const std::string& key) const {
  return ledger && !discards ? ledger->recall(key) : std::nullopt;
}

}  // namespace lockstep::io
