#include "lockstep/io/paths.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <optional>
#include <system_error>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

namespace fs = std::filesystem;

/// With its final slash, and before any `*`.
std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/', path.find('*')) + 1); }

/// `pattern` lies below the folder.
std::optional<std::string> latest_in(const std::string& folder, std::string_view pattern) {
  const std::string_view before = pattern.substr(0, pattern.find('*'));
  const std::string_view rest = pattern.substr(before.size() + 1);
  const std::string_view after = rest.substr(0, rest.find('/'));
  std::optional<std::pair<std::int64_t, std::string>> latest;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
    const std::string name = entry.path().filename().string();
    if (name.size() <= before.size() + after.size() || !name.starts_with(before) || !name.ends_with(after)) continue;
    const std::string digits = name.substr(before.size(), name.size() - before.size() - after.size());
    const std::optional<std::int64_t> step = parse_integer(digits);
    if (!step || digits.find_first_of("+-") != std::string::npos) continue;
    const std::pair found{*step, (fs::path(folder) / fmt::format("{}{}{}", before, digits, rest)).string()};
    if (fs::exists(found.second, unreadable) && (!latest || found > *latest)) latest = found;
  }
  return latest ? std::optional(latest->second) : std::nullopt;
}

/// Makes a rename last. Some file systems cannot, and the file is whole either way.
void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

std::string path_for_step(const std::string& path, std::int64_t step, int digits) {
  const std::size_t star = path.find('*');
  if (star == std::string::npos) return path;
  return fmt::format("{}{:0{}}{}", path.substr(0, star), step, std::max(digits, 1), path.substr(star + 1));
}

std::string latest_path(const FilePlaces& places, const std::string& path) {
  const std::string folder = folder_of(path);
  const std::string own = places.for_reading(folder.empty() ? "." : folder);
  for (const std::string& place : {own == "." ? "" : own, folder}) {
    if (const auto latest = latest_in(place, std::string_view(path).substr(folder.size()))) return *latest;
  }
  throw Error(fmt::format("no file matches `{}`, with a step in place of the `*`", path));
}

void require_writable_folder(const FilePlaces& places, const std::string& path) {
  const std::string folder = places.for_writing(folder_of(path));
  if (folder.empty() || access(folder.c_str(), W_OK) == 0 || access(path.c_str(), W_OK) == 0) return;
  throw Error(fmt::format("cannot write `{}`: the folder `{}` is missing or read-only", path, folder));
}

void replace_file(const std::string& path, std::string_view bytes) {
  std::error_code error;
  if (const fs::file_status status = fs::status(path, error); fs::exists(status) && !fs::is_regular_file(status)) {
    OutputFile device(path);
    device.write(bytes);
    device.close();
    return;
  }
  const fs::path target = fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : fs::path(path);
  static std::atomic<int> files_begun = 0;
  const std::string partial = fmt::format("{}.{}-{}.partial", target.string(), getpid(), files_begun++);
  try {
    OutputFile file(partial);
    file.write(bytes);
    file.sync();
    file.close();
    fs::rename(partial, target, error);
    if (error) throw Error(fmt::format("cannot write `{}`: {}", path, error.message()));
  } catch (const Error&) {
    fs::remove(partial, error);
    throw;
  }
  sync_folder(target.parent_path());
}

}  // namespace lockstep::io
