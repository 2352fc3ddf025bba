#include "lockstep/io/ledger/undo_log.hpp"

#include <fmt/core.h>

#include <array>
#include <map>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "lockstep/io/bytes.hpp"
#include "lockstep/io/checksum.hpp"
#include "lockstep/io/paths.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 5> kChangeNames{"created", "appended", "replaced", "renamed", "drafted"};

std::multimap<std::uint64_t, fs::path> files_by_epoch(const fs::path& folder) {
  std::multimap<std::uint64_t, fs::path> files;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
    const std::string name = entry.path().filename();
    if (const auto epoch = parse_integer(name.substr(0, name.find('.')))) files.emplace(*epoch, entry.path());
  }
  return files;
}

/// `second` appears whole or not at all.
void link_or_copy(const fs::path& first, const fs::path& second) {
  std::error_code unlinkable;
  fs::create_hard_link(first, second, unlinkable);
  if (!unlinkable) return;
  const fs::path draft = second.string() + ".partial";
  fs::copy_file(first, draft, fs::copy_options::overwrite_existing);
  sync_path(draft);
  fs::rename(draft, second);
}

bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

}  // namespace

UndoLog::UndoLog(fs::path folder, fs::path base) : folder_(std::move(folder)), base_(std::move(base)) {}

void UndoLog::start(std::uint64_t epoch) {
  *this = UndoLog(folder_, base_);
  epoch_ = epoch;
}

void UndoLog::begin_next_epoch() {
  if (epoch_ == 0) {
    // They are those of an earlier run, whose checkpoint is about to be replaced.
    for (const auto& [epoch, path] : files_by_epoch(folder_)) fs::remove(path);
  }
  start(epoch_ + 1);
}

void UndoLog::note(const Entry& entry) {
  if (!log_) {
    fs::create_directories(folder_);
    log_.emplace(folder_ / fmt::format("{}.log", epoch_));
  }
  ByteWriter content;
  content.choice(entry.change, kChangeNames);
  content(entry.name, entry.other, entry.length);
  ByteWriter record;
  record(content.bytes, crc32(content.bytes));
  log_->write(record.bytes);
  log_->flush();
}

void UndoLog::before_appending(const std::string& name) {
  if (epoch_ == 0 || settled_.contains(name) || measured_.contains(name)) return;
  const fs::path path = base_ / name;
  if (fs::is_regular_file(path)) {
    note({Change::appended, name, "", fs::file_size(path)});
    measured_.insert(name);
  } else {
    before_replacing(name);
  }
  if (log_) log_->sync();
}

bool UndoLog::before_replacing(const std::string& name) {
  if (epoch_ == 0 || settled_.contains(name)) return false;
  const fs::path path = base_ / name;
  std::error_code shows_when_opened;
  const fs::file_status status = fs::status(path, shows_when_opened);
  const bool has_content = fs::is_regular_file(status);
  if (has_content) {
    const std::string kept = fmt::format("{}.{}", epoch_, files_kept_++);
    note({Change::replaced, name, kept, 0});
    link_or_copy(fs::canonical(path), folder_ / kept);
    log_->sync();
    sync_path(folder_);
  } else if (status.type() == fs::file_type::not_found) {
    note({Change::created, name, "", 0});
  } else {
    return false;
  }
  settled_.insert(name);
  return has_content;
}

void UndoLog::before_replacing_at_once(const std::string& name) {
  before_replacing(name);
  if (epoch_ > 0 && drafted_.insert(name).second) note({Change::drafted, name, "", 0});
}

void UndoLog::before_renaming(const std::string& from, const std::string& to) {
  if (epoch_ == 0 || !is_there(base_ / from)) return;
  if (fs::is_directory(base_ / from)) {
    settled_.clear();
    measured_.clear();
  } else {
    before_replacing(to);
    if (settled_.contains(from)) return;
    for (const std::string& name : {from, to}) {
      settled_.erase(name);
      measured_.erase(name);
    }
  }
  note({Change::renamed, from, to, 0});
  log_->sync();
}

void UndoLog::undo(const Entry& entry) const {
  const fs::path named = base_ / entry.name;
  const fs::path path = entry.change == Change::renamed ? named : fs::path(behind_link(named));
  const auto make_way = [&] { fs::create_directories(fs::absolute(path).parent_path()); };
  switch (entry.change) {
    case Change::created:
      if (fs::is_regular_file(path)) fs::remove(path);
      break;
    case Change::appended:
      require_length(path, entry.length);
      fs::resize_file(path, entry.length);
      break;
    case Change::replaced:
      if (!is_there(folder_ / entry.other)) break;
      make_way();
      fs::remove(path);
      link_or_copy(folder_ / entry.other, path);
      fs::remove(folder_ / entry.other);
      break;
    case Change::renamed:
      if (is_there(path) || !is_there(base_ / entry.other)) break;
      make_way();
      fs::rename(base_ / entry.other, path);
      break;
    case Change::drafted:
      remove_drafts_of(path);
      break;
  }
}

void UndoLog::undo_epoch(std::uint64_t epoch) const {
  const fs::path path = folder_ / fmt::format("{}.log", epoch);
  const std::string bytes = read_bytes(path, 0, fs::file_size(path));
  std::vector<std::pair<std::uint64_t, Entry>> entries;
  try {
    for (std::uint64_t start = 0; start < bytes.size();) {
      std::string content;
      std::uint32_t checksum = 0;
      ByteReader(std::string_view(bytes).substr(start))(content, checksum);
      if (checksum != crc32(content)) break;
      Entry entry;
      ByteReader reader(content);
      reader.choice(entry.change, kChangeNames);
      reader(entry.name, entry.other, entry.length);
      entries.emplace_back(start, std::move(entry));
      start += sizeof(std::uint64_t) + content.size() + sizeof checksum;
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the change that a torn entry announced was never made
  }
  for (; !entries.empty(); entries.pop_back()) {
    undo(entries.back().second);
    fs::resize_file(path, entries.back().first);
  }
}

void UndoLog::roll_back_to(std::uint64_t epoch) {
  const auto files = files_by_epoch(folder_);
  const auto first = files.lower_bound(epoch);
  for (auto file = first; file != files.end(); ++file) {
    if (file->second.extension() != ".forgotten") continue;
    throw Error("the run has changed its files since this checkpoint, and they cannot be put back; use a later one");
  }
  for (auto file = files.end(); file != first;) {
    if ((--file)->second.extension() == ".log") undo_epoch(file->first);
  }
  for (auto file = first; file != files.end(); ++file) fs::remove(file->second);
  start(epoch);
}

void UndoLog::forget_before(const fs::path& folder, std::uint64_t epoch) {
  auto files = files_by_epoch(folder);
  files.erase(files.lower_bound(epoch), files.end());
  if (files.empty()) return;
  const fs::path mark = folder / fmt::format("{}.forgotten", files.rbegin()->first);
  OutputFile(mark).close();
  std::error_code stays_for_next_time;
  for (const auto& [number, path] : files) {
    if (path != mark) fs::remove(path, stays_for_next_time);
  }
}

}  // namespace lockstep::io
