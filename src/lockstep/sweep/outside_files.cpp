#include "lockstep/sweep/outside_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "lockstep/numerics/error.hpp"

namespace lockstep::sweep {
namespace {

namespace fs = std::filesystem;

bool lies_in(const fs::path& folder, const fs::path& file) {
  return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
}

}  // namespace

OutsideFiles::OutsideFiles(const fs::path& sweep_folder, Owners owners)
    : sweep_folder_(fs::canonical(sweep_folder)), owners_(std::move(owners)) {}

OutsideFiles::Owners OutsideFiles::owners() {
  const std::scoped_lock lock(mutex_);
  return owners_;
}

void OutsideFiles::claim(const std::string& path, const std::string& run) {
  std::error_code error;
  // A folder, or a device such as /dev/null, holds nothing to garble.
  if (fs::is_directory(path, error) || fs::is_character_file(path, error)) return;
  fs::path file = fs::weakly_canonical(fs::absolute(path), error);
  if (error) file = path;
  if (lies_in(sweep_folder_, file) && !lies_in(sweep_folder_ / run, file)) {
    throw Error(fmt::format("`{}` lies in the sweep's folder but not in this run's; use a relative path", path));
  }
  const std::scoped_lock lock(mutex_);
  const std::string& owner = owners_.try_emplace(file.string(), run).first->second;
  if (owner == run) return;
  throw Error(
      fmt::format("the run {} writes `{}` too; use a plain name, which goes to each run's own folder, or put the "
                  "varied variables in the name",
                  owner, path));
}

}  // namespace lockstep::sweep
