#include "lockstep/io/file_places.hpp"

#include <system_error>
#include <utility>

#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

namespace fs = std::filesystem;

bool stays_below(const fs::path& normal) { return !normal.empty() && normal.is_relative() && *normal.begin() != ".."; }

}  // namespace

FilePlaces::FilePlaces(fs::path folder, Guard guard) : folder_(std::move(folder)), guard_(std::move(guard)) {}

fs::path FilePlaces::from_start(const std::string& path) const {
  if (path.empty() || working_.empty()) return path;
  // In a sweep the way may lead through folders that exist only below the run's own.
  return folder_.empty() ? working_ / path : (working_ / path).lexically_normal();
}

std::string FilePlaces::for_writing(const std::string& path) const {
  const fs::path whole = from_start(path);
  if (folder_.empty() || path.empty()) return whole;
  const fs::path normal = whole.lexically_normal();
  if (!stays_below(normal)) {
    guard_(whole);
    return whole;
  }
  const fs::path own = folder_ / normal;
  std::error_code shows_when_opened;
  fs::create_directories(own.parent_path(), shows_when_opened);
  return own;
}

std::string FilePlaces::for_reading(const std::string& path) const {
  const fs::path whole = from_start(path);
  const fs::path normal = whole.lexically_normal();
  std::error_code missing;
  return !folder_.empty() && stays_below(normal) && fs::exists(folder_ / normal, missing) ? folder_ / normal : whole;
}

std::string FilePlaces::for_removing(const std::string& path) const {
  const fs::path normal = from_start(path).lexically_normal();
  std::error_code missing;
  if (!folder_.empty() && (normal == "." || !stays_below(normal)) && fs::is_directory(normal, missing)) {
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
  working_ = folder_.empty() ? target : from_start(path).lexically_normal();
  return {};
}

std::error_code FilePlaces::make_directory(const std::string& path) const {
  const fs::path normal = from_start(path).lexically_normal();
  std::error_code error;
  fs::create_directories(!folder_.empty() && stays_below(normal) ? folder_ / normal : from_start(path), error);
  return error;
}

}  // namespace lockstep::io
