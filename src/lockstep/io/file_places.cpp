#include "lockstep/io/file_places.hpp"

#include <system_error>
#include <utility>

namespace lockstep::io {
namespace {

namespace fs = std::filesystem;

bool stays_below(const fs::path& normal) { return !normal.empty() && normal.is_relative() && *normal.begin() != ".."; }

}  // namespace

FilePlaces::FilePlaces(fs::path folder, Guard guard) : folder_(std::move(folder)), guard_(std::move(guard)) {}

std::string FilePlaces::for_writing(const std::string& path) const {
  if (folder_.empty() || path.empty()) return path;
  const fs::path normal = fs::path(path).lexically_normal();
  if (!stays_below(normal)) {
    guard_(path);
    return path;
  }
  const fs::path own = folder_ / normal;
  std::error_code shows_when_opened;
  fs::create_directories(own.parent_path(), shows_when_opened);
  return own.string();
}

std::string FilePlaces::for_reading(const std::string& path) const {
  const fs::path normal = fs::path(path).lexically_normal();
  if (folder_.empty() || !stays_below(normal)) return path;
  const fs::path own = folder_ / normal;
  std::error_code missing;
  return fs::exists(own, missing) ? own.string() : path;
}

}  // namespace lockstep::io
