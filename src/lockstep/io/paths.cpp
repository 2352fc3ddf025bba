#include "lockstep/io/paths.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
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

/// Empty for a device or a pipe.
std::string draft_for(const std::string& path) {
  static std::atomic<int> files_begun = 0;
  std::error_code error;
  if (const fs::file_status status = fs::status(path, error); fs::exists(status) && !fs::is_regular_file(status))
    return "";
  return fmt::format("{}.{}-{}.partial", behind_link(path), getpid(), files_begun++);
}

}  // namespace

std::string path_for_step(const std::string& path, std::int64_t step, int digits) {
  const std::size_t star = path.find('*');
  if (star == std::string::npos) return path;
  return fmt::format("{}{:0{}}{}", path.substr(0, star), step, std::max(digits, 1), path.substr(star + 1));
}

std::string latest_path(const FilePlaces& places, const std::string& path) {
  places.announce(path, FilePlaces::Use::read);
  const std::string folder = folder_of(path);
  const std::string own = places.for_reading(folder.empty() ? "." : folder);
  for (const std::string& place : {own == "." ? "" : own, folder}) {
    if (const auto latest = latest_in(place, std::string_view(path).substr(folder.size()))) return *latest;
  }
  throw Error(fmt::format("no file matches `{}`, with a step in place of the `*`", path));
}

void require_writable_folder(const FilePlaces& places, const std::string& path) {
  if (places.discards) return places.announce(path, FilePlaces::Use::write);
  const std::string folder = places.for_writing(folder_of(path));
  if (folder.empty() || access(folder.c_str(), W_OK) == 0 || access(path.c_str(), W_OK) == 0) return;
  throw Error(fmt::format("cannot write `{}`: the folder `{}` is missing or read-only", path, folder));
}

Replacement::Replacement(const std::string& path)
    : path_(path), draft_(draft_for(path)), file_(draft_.empty() ? path : draft_) {}

Replacement::~Replacement() {
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void Replacement::commit() {
  if (draft_.empty()) return file_.close();
  file_.sync();
  file_.close();
  const fs::path target = behind_link(path_);
  std::error_code error;
  fs::rename(draft_, target, error);
  if (error) throw Error(fmt::format("cannot write `{}`: {}", path_, error.message()));
  draft_.clear();
  sync_path(target.parent_path());
}

void replace_file(const std::string& path, std::string_view bytes) {
  Replacement file(path);
  file.write(bytes);
  file.commit();
}

void remove_drafts_of(const std::string& path) {
  const std::string start = fs::path(path).filename().string() + '.';
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(path).parent_path(), ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(start) || !name.ends_with(".partial")) continue;
    if (name.find_first_not_of("0123456789-", start.size()) == name.rfind('.')) fs::remove(entry.path(), ignored);
  }
}

std::string behind_link(const std::string& path) {
  constexpr int kMostLinks = 40;
  fs::path target = path;
  std::error_code error;
  for (int link = 0; link < kMostLinks && fs::is_symlink(target, error); ++link) {
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  return target;
}

void sync_path(const std::string& path) {
  const int descriptor = open(path.empty() ? "." : path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return;
  const int fault = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  // Some file systems cannot sync a folder, and its files are whole either way.
  if (fault != EIO && fault != ENOSPC && fault != EDQUOT) return;
  throw Error(fmt::format("cannot write `{}`: {}", path, std::generic_category().message(fault)));
}

std::string read_bytes(const std::string& path, std::uint64_t offset, std::uint64_t length) {
  std::string bytes(length, '\0');
  if (length == 0) return bytes;
  const std::unique_ptr<std::FILE, FileCloser> file(std::fopen(path.c_str(), "rbe"));
  if (!file) throw Error(fmt::format("cannot read `{}`: {}", path, std::generic_category().message(errno)));
  if (fseeko(file.get(), static_cast<off_t>(offset), SEEK_SET) != 0 ||
      std::fread(bytes.data(), 1, length, file.get()) != length) {
    throw Error(fmt::format("cannot read `{}`: it ends before byte {}", path, offset + length));
  }
  return bytes;
}

void require_length(const std::string& path, std::uint64_t length) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error && size >= length) return;
  throw Error(fmt::format("`{}` had {} bytes at the checkpoint, and now {}; put it back, since the run goes on in it",
                          path, length, error ? "is missing" : fmt::format("has only {}", size)));
}

}  // namespace lockstep::io
