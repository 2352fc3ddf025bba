#include "lockstep/script/checkpoint/store.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "lockstep/io/paths.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/numerics/background.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/parallel/leader.hpp"

namespace lockstep::script {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBeforeKeptStep = "-step-";

std::string previous_of(const std::string& path) { return path + ".previous"; }

std::string kept_suffix(const CheckpointHeading& heading) {
  return fmt::format(".{:06}{}{}", heading.serial, kBeforeKeptStep, heading.point.step);
}

bool is_on_disk(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_readable_checkpoint(const std::string& path) {
  try {
    return io::read_sections(path, parallel::depot()).contains("checkpoint");
  } catch (const Error&) {
    return false;
  }
}

/// `second` is replaced at once. Some file systems have no hard links.
void link_checkpoint(const std::string& first, const std::string& second) {
  const std::string draft = first + ".partial";
  fs::remove(draft);
  std::error_code unlinkable;
  fs::create_hard_link(first, draft, unlinkable);
  if (unlinkable) {
    fs::copy_file(first, draft);
    io::sync_path(draft);
  }
  fs::rename(draft, second);
  // A rename between two names of one file leaves both.
  fs::remove(draft);
}

}  // namespace

bool has_checkpoint(const std::string& path) { return is_on_disk(path) || is_on_disk(previous_of(path)); }

void refuse_taken_path(const std::string& path) {
  // The advice to remove it must not be given for a script or a data file.
  if (!is_on_disk(previous_of(path)) && !is_readable_checkpoint(path))
    throw Error(fmt::format("`{}` exists and cannot be read as a checkpoint; name another file", path));
  throw Error(
      fmt::format("there is a checkpoint at `{0}` already; go on from it with `lockstep resume {0}`, or "
                  "remove it and `{0}.*` to start again",
                  path));
}

Checkpoint read_latest_checkpoint(const std::string& path, std::vector<std::string>& warnings) {
  io::Sections sections;
  try {
    sections = io::read_sections(path, parallel::depot());
  } catch (const Error& error) {
    const bool is_forbidden = is_on_disk(path) && access(path.c_str(), R_OK) != 0;
    if (is_forbidden || !is_on_disk(previous_of(path))) throw;
    try {
      Checkpoint previous = read_checkpoint(previous_of(path));
      warnings.push_back(
          fmt::format("{}. Using `{}`, of step {}", error.what(), previous.path, previous.heading.point.step));
      return previous;
    } catch (const Error& second) {
      throw Error(fmt::format("{}\nand {}", error.what(), second.what()));
    }
  }
  return make_checkpoint(path, std::move(sections));
}

std::string latest_path_of(const Checkpoint& checkpoint) {
  for (const std::string& suffix : {previous_of(""), kept_suffix(checkpoint.heading)}) {
    if (checkpoint.path.ends_with(suffix)) return checkpoint.path.substr(0, checkpoint.path.size() - suffix.size());
  }
  return checkpoint.path;
}

std::vector<KeptCheckpoint> kept_checkpoints(const std::string& latest_path) {
  const std::string start = fs::path(latest_path).filename().string() + '.';
  std::vector<KeptCheckpoint> all;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(latest_path).parent_path(), unreadable)) {
    const std::string name = entry.path().filename();
    const std::size_t middle = name.find(kBeforeKeptStep, start.size());
    if (!name.starts_with(start) || middle == std::string::npos) continue;
    const auto serial = io::parse_integer(name.substr(start.size(), middle - start.size()));
    const auto step = io::parse_integer(name.substr(middle + kBeforeKeptStep.size()));
    if (serial && step) all.push_back({*serial, *step, fs::path(latest_path).replace_filename(name)});
  }
  std::ranges::sort(all, {}, &KeptCheckpoint::serial);
  return all;
}

/// The system frees it when the process ends, however that happens.
class CheckpointStore::Lock {
 public:
  explicit Lock(const std::string& checkpoint) : path_(fs::absolute(checkpoint + ".lock")) {
    // The last holder removes the file, perhaps just after this one has opened it.
    for (struct stat status = {}; status.st_nlink == 0; fstat(descriptor_, &status)) {
      if (descriptor_ >= 0) close(descriptor_);
      descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
      if (descriptor_ < 0) {
        throw Error(
            fmt::format("cannot write the checkpoint `{}`: {}", checkpoint, std::generic_category().message(errno)));
      }
      // Other faults mean that the file system has no locks.
      if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) continue;
      close(descriptor_);
      throw Error(fmt::format("another run is using the checkpoint `{}`; stop it, or name another file", checkpoint));
    }
  }

  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

  ~Lock() {
    unlink(path_.c_str());
    close(descriptor_);
  }

 private:
  std::string path_;
  int descriptor_ = -1;
};

CheckpointStore::CheckpointStore(std::string path) : path_(std::move(path)) {
  std::error_code missing;
  if (!fs::path(path_).has_filename() || (is_on_disk(path_) && !fs::is_regular_file(path_, missing))) {
    throw Error(fmt::format("`{}` is no plain file; a checkpoint needs the name of one", path_));
  }
  lock_ = std::make_shared<Lock>(path_);
  io::remove_drafts_of(fresh_path());
}

void CheckpointStore::return_to(const Checkpoint& checkpoint) const {
  try {
    for (const KeptCheckpoint& kept : kept_checkpoints(path_)) {
      if (kept.serial > checkpoint.heading.serial) fs::remove(kept.path);
    }
    if (checkpoint.path != path_) {
      if (is_on_disk(path_)) fs::rename(path_, path_ + ".damaged");
      link_checkpoint(checkpoint.path, path_);
    }
    if (!is_on_disk(path_ + kept_suffix(checkpoint.heading))) keep(checkpoint.heading);
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot write the checkpoint `{}`: {}", path_, error.code().message()));
  }
}

void CheckpointStore::keep(const CheckpointHeading& heading) const {
  if (heading.is_kept) link_checkpoint(path_, path_ + kept_suffix(heading));
}

void CheckpointStore::commit(const CheckpointHeading& heading) const {
  if (is_on_disk(path_)) link_checkpoint(path_, previous_of(path_));
  fs::rename(fresh_path(), path_);
  keep(heading);
  io::sync_path(fs::path(path_).parent_path());
}

void CheckpointStore::write(const CheckpointHeading& heading, io::Sections sections, io::Ledger::Snapshot files) {
  wait();
  pending_ = in_background(
      [this, heading, write_fresh = io::job_of_writing(fresh_path(), std::move(sections)), files = std::move(files)] {
        const auto fail = [&](std::string_view cause) {
          throw Error(fmt::format("the checkpoint of step {} was not saved: {}{}", heading.point.step, cause,
                                  is_on_disk(path_) ? fmt::format("; `{}` is still good", path_) : ""));
        };
        try {
          files.sync();
          write_fresh();
          commit(heading);
          files.forget_older();
        } catch (const fs::filesystem_error& error) {
          fail(fmt::format("cannot write `{}`: {}", path_, error.code().message()));
        } catch (const Error& error) {
          fail(error.what());
        }
      });
}

bool CheckpointStore::is_writing() {
  if (pending_.valid() && pending_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) wait();
  return pending_.valid();
}

void CheckpointStore::wait() {
  if (pending_.valid()) pending_.get();
}

}  // namespace lockstep::script
