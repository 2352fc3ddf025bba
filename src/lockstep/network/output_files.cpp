#include "lockstep/network/output_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <optional>
#include <string_view>
#include <system_error>

#include "lockstep/numerics/error.hpp"

namespace lockstep::network {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kStepDigits = 10;
constexpr std::string_view kTableSuffix = ".dat";

/// The step that the name would stand for if it were a table's.
std::optional<std::int64_t> step_in_name(std::string_view name) {
  if (name.size() < kStepDigits + kTableSuffix.size()) return std::nullopt;
  return io::parse_integer(name.substr(name.size() - kTableSuffix.size() - kStepDigits, kStepDigits));
}

bool is_output_step(const Settings& settings, std::int64_t step) {
  return step > settings.first_step && step == next_output_step(settings, step - 1);
}

void send_to_disk(const fs::path& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int fault = file < 0 || ::fsync(file) != 0 ? errno : 0;
  if (file >= 0) ::close(file);
  // EINVAL comes from a file system that has no means of syncing.
  if (fault != 0 && fault != EINVAL) throw std::system_error(fault, std::generic_category());
}

}  // namespace

std::string table_path(const Settings& settings, std::int64_t step) {
  return fmt::format("{}{:0{}}{}", settings.basename, step, kStepDigits, kTableSuffix);
}

std::string continue_script_path(const Settings& settings) { return settings.basename + "_continue.sh"; }

std::int64_t next_output_step(const Settings& settings, std::int64_t step) {
  return std::min((step / settings.output_every + 1) * settings.output_every, settings.last_step);
}

fs::path folder_of(const std::string& path) {
  const fs::path parent = fs::path(path).parent_path();
  std::error_code error;
  fs::path folder = fs::canonical(parent / ".", error);
  if (error) throw Error(fmt::format("cannot use the folder `{}`: {}", parent.string(), error.message()));
  return folder;
}

bool is_input(const Settings& settings, const std::string& path) {
  std::error_code either_is_missing;
  return fs::equivalent(settings.input, path, either_is_missing);
}

void check_output_paths(const Settings& settings) {
  const auto refuse_if_input = [&](const std::string& path) {
    if (!is_input(settings, path)) return;
    throw Error(fmt::format("the run would overwrite its input with `{}`; change basename or Noffset", path));
  };
  folder_of(continue_script_path(settings));
  refuse_if_input(continue_script_path(settings));
  std::error_code input_is_missing;
  for (const fs::path& name : {fs::path(settings.input), fs::canonical(settings.input, input_is_missing)}) {
    const auto step = step_in_name(name.native());
    if (step && is_output_step(settings, *step)) refuse_if_input(table_path(settings, *step));
  }
}

void write_atomically(const std::string& path, const std::function<void(io::OutputFile&)>& fill, bool executable) {
  const std::string part = fmt::format("{}.part{}", path, ::getpid());
  std::error_code ignored;
  try {
    io::OutputFile file(part);
    fill(file);
    file.close();
    // Some mounts keep no modes; `sh script` still works there.
    if (executable) fs::permissions(part, fs::perms::owner_exec, fs::perm_options::add, ignored);
    send_to_disk(part);
    fs::rename(part, path);
  } catch (const std::system_error& error) {
    fs::remove(part, ignored);
    throw Error(fmt::format("cannot write `{}`: {}", path, error.code().message()));
  } catch (...) {
    fs::remove(part, ignored);
    throw;
  }
}

}  // namespace lockstep::network
