#include "lockstep/picture/movie.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <system_error>
#include <vector>

#include "lockstep/io/paths.hpp"

namespace lockstep::picture {
namespace {

namespace fs = std::filesystem;

/// Only in absolute folders of PATH, so that a file beside a script is never taken for it.
std::optional<fs::path> find_ffmpeg() {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    fs::path program = fs::path(folder) / "ffmpeg";
    if (program.is_absolute() && access(program.c_str(), X_OK) == 0) return program;
  }
  return std::nullopt;
}

fs::path frame_file(const std::string& movie, std::int64_t frame) {
  return fs::path(Movie::frame_folder(movie)) / io::path_for_step("*.png", frame, Movie::kFrameDigits);
}

/// Returns the status as a shell gives it.
int run_in(const std::string& folder, std::vector<std::string> words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  const int error = posix_spawn(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return 126;
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return 126;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

bool has_ffmpeg() { return find_ffmpeg().has_value(); }

std::optional<std::string> Movie::encode(const std::string& path) const {
  const std::optional<fs::path> ffmpeg = find_ffmpeg();
  if (!ffmpeg) return "ffmpeg is not installed";
  // It runs among the frames, so that no part of the user's name is read as an option, a protocol or a pattern.
  const std::string draft = "movie" + fs::path(path).extension().string();
  // A branch or a replay lacks the frames from before its checkpoint.
  std::error_code error;
  std::int64_t first = 0;
  while (first < frames && !fs::exists(frame_file(path, first), error)) ++first;
  if (first == frames) return std::nullopt;
  // One thread and `bitexact` keep the machine and the date out of the file.
  std::istringstream options(fmt::format(
      "-v error -y -framerate {} -start_number {} -i %0{}d.png -frames:v {} -b:v {}k -threads 1 -fflags +bitexact "
      "-flags:v +bitexact -sws_flags +bitexact+accurate_rnd {}",
      frames_per_second, first, kFrameDigits, frames - first, kilobits_per_second,
      draft == "movie.gif" ? "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse"
                           : "-pix_fmt yuv420p -vf pad=ceil(iw/2)*2:ceil(ih/2)*2"));
  std::vector<std::string> words{ffmpeg->string()};
  for (std::string word; options >> word;) words.push_back(word);
  words.push_back("file:" + draft);
  const fs::path made = fs::path(frame_folder(path)) / draft;
  if (const int status = run_in(frame_folder(path), words); status != 0) {
    fs::remove(made, error);
    return fmt::format("ffmpeg ended with status {}", status);
  }
  fs::rename(made, path, error);
  return error ? std::optional(error.message()) : std::nullopt;
}

void Movie::remove_frames(const std::string& path) const {
  std::error_code ignored;
  for (std::int64_t frame = 0; frame < frames; ++frame) fs::remove(frame_file(path, frame), ignored);
  fs::remove(frame_folder(path), ignored);
}

}  // namespace lockstep::picture
