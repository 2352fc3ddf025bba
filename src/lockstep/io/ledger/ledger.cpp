#include "lockstep/io/ledger/ledger.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "lockstep/io/bytes.hpp"
#include "lockstep/io/checksum.hpp"
#include "lockstep/io/ledger/open_file.hpp"
#include "lockstep/io/paths.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

namespace fs = std::filesystem;

template <class Action>
auto with_plain_errors(const Action& action) {
  try {
    return action();
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot keep `{}` in step with the checkpoint: {}", error.path1().string(),
                            error.code().message()));
  }
}

}  // namespace

template <class Bytes>
void Ledger::Contents::store(Bytes& bytes) {
  bytes(epoch);
  bytes.list(files, [](auto& item, auto& file) {
    auto& record = file.second;
    item(file.first, record.name, record.length, record.checksum_of_end);
    item.list(record.patches);
    item(record.has_tail, record.tail);
  });
  bytes.list(memos);
}

Ledger::Ledger(fs::path undo_folder, fs::path base)
    : undo_folder_(std::move(undo_folder)), base_(std::move(base)), undo_(undo_folder_, base_) {}

std::string Ledger::name_of(const std::string& path) const {
  if (base_.empty() || path.empty()) return path;
  const fs::path relative =
      fs::absolute(path).lexically_normal().lexically_relative(fs::absolute(base_).lexically_normal());
  return fs::path(path).is_absolute() && *relative.begin() == ".." ? path : relative.string();
}

OutputFile Ledger::open(const std::string& path, OutputFile::Mode mode) {
  const std::string name = name_of(path);
  if (restored_) return reopen(name, mode);
  const bool appends = mode == OutputFile::Mode::append;
  const std::shared_ptr<OpenFile> file = with_plain_errors([&] {
    if (appends) undo_.before_appending(name);
    if (appends || !undo_.before_replacing(name) || access(path.c_str(), W_OK) != 0) {
      return OpenFile::at(path, appends ? "abe" : "wbe");
    }
    const fs::perms permissions = fs::status(path).permissions();
    fs::remove(behind_link(path));
    auto fresh = OpenFile::at(path, "wbe");
    fs::permissions(path, permissions);
    return fresh;
  });
  std::erase_if(lines_, [](const Line& line) { return line.file.expired(); });
  const bool is_regular = file->is_regular();
  if (is_regular) unsynced_.insert(name);
  if (is_regular) lines_.push_back({name, name, file});
  return OutputFile(file);
}

OutputFile Ledger::reopen(const std::string& name, OutputFile::Mode mode) {
  const auto found = restored_->files.find(name);
  std::shared_ptr<OpenFile> file;
  if (found == restored_->files.end()) {
    std::error_code missing;
    const bool is_device = fs::is_other(base_ / name, missing);
    file = OpenFile::at(is_device ? (base_ / name).string() : kNowhere, "abe");
  } else {
    const Record& record = found->second;
    file = OpenFile::at(base_ / record.name, mode == OutputFile::Mode::append ? "abe" : "r+be");
    if (fseeko(file->stream.get(), 0, SEEK_END) != 0) file->fail();
    for (const auto& [offset, bytes] : record.patches) file->rewritten[offset] = bytes.size();
    if (record.has_tail) file->tail = record.length;
    file->is_resumed = true;
    unsynced_.insert(record.name);
  }
  // A lost log needs its headings again.
  file->is_muted = !file->is_resumed || !found->second.is_lost;
  lines_.push_back({name, file->is_resumed ? found->second.name : "", file});
  return OutputFile(file);
}

void Ledger::before_replacing_at_once(const std::string& path) {
  with_plain_errors([&] { undo_.before_replacing_at_once(name_of(path)); });
}

std::error_code Ledger::remove(const std::string& path) {
  const std::string name = name_of(path);
  std::error_code missing;
  if (fs::is_regular_file(fs::symlink_status(path, missing))) with_plain_errors([&] { undo_.before_replacing(name); });
  if (unlink(path.c_str()) != 0) return {errno, std::generic_category()};
  unsynced_.erase(name);
  std::erase_if(lines_, [&](const Line& line) { return line.name == name; });
  return {};
}

std::error_code Ledger::rename(const std::string& from, const std::string& to) {
  const std::string old_name = name_of(from);
  const std::string new_name = name_of(to);
  std::error_code error;
  if (fs::equivalent(from, to, error)) return {};
  with_plain_errors([&] { undo_.before_renaming(old_name, new_name); });
  fs::rename(from, to, error);
  if (error) return error;
  unsynced_.insert(new_name);
  std::erase_if(lines_, [&](const Line& line) { return line.name == new_name; });
  for (Line& line : lines_) {
    if ((line.name + '/').starts_with(old_name + '/')) line.name.replace(0, old_name.size(), new_name);
  }
  return {};
}

void Ledger::remember(const std::string& key, const std::shared_ptr<std::function<std::string()>>& save) {
  std::erase_if(memos_, [](const auto& memo) { return memo.second.expired(); });
  memos_.emplace(key, save);
}

std::optional<std::string> Ledger::recall(const std::string& key) const {
  if (!restored_ || !restored_->memos.contains(key)) return std::nullopt;
  return restored_->memos.at(key);
}

/// It tells the file from that of another run, without reading all of it.
std::uint32_t Ledger::checksum_of_end(const Record& record) const {
  constexpr std::uint64_t kChecked = 4096;
  std::uint64_t start = record.length - std::min(record.length, kChecked);
  for (const auto& [offset, bytes] : record.patches) start = std::max(start, offset + bytes.size());
  return crc32(read_bytes(base_ / record.name, start, record.length - std::min(start, record.length)));
}

Ledger::Record Ledger::record_of(const std::string& name, OpenFile& file) const {
  const fs::path path = base_ / name;
  const std::uint64_t size = fs::file_size(path);
  Record record;
  record.name = name;
  record.length = file.tail.value_or(size);
  for (const auto& [offset, length] : file.rewritten) record.patches[offset] = read_bytes(path, offset, length);
  record.checksum_of_end = checksum_of_end(record);
  record.has_tail = file.tail.has_value();
  record.tail = read_bytes(path, record.length, size - std::min(size, record.length));
  return record;
}

Ledger::Snapshot Ledger::snapshot() {
  std::vector<std::pair<const Line*, std::shared_ptr<OpenFile>>> open_files;
  for (const Line& line : lines_) {
    const std::shared_ptr<OpenFile> file = line.file.lock();
    if (!file || !file->stream) continue;
    if (std::fflush(file->stream.get()) != 0) file->fail();
    // A user may have removed it while the run went on.
    std::error_code missing;
    if (!line.name.empty() && fs::exists(base_ / line.name, missing)) open_files.emplace_back(&line, file);
  }
  Contents contents;
  with_plain_errors([&] {
    for (const auto& [line, file] : open_files) contents.files[line->opened_as] = record_of(line->name, *file);
    undo_.begin_next_epoch();
  });
  contents.epoch = undo_.epoch();
  for (const auto& [key, memo] : memos_) {
    if (const auto save = memo.lock()) contents.memos[key] = (*save)();
  }
  ByteWriter writer;
  contents.store(writer);
  const auto sync = [base = base_, names = std::exchange(unsynced_, {})] {
    std::set<fs::path> folders;
    for (const std::string& name : names) {
      sync_path(base / name);
      folders.insert((base / name).parent_path());
    }
    for (const fs::path& folder : folders) sync_path(folder);
  };
  for (const auto& [line, file] : open_files) unsynced_.insert(line->name);
  return {std::move(writer.bytes), sync,
          [folder = undo_folder_, epoch = contents.epoch] { UndoLog::forget_before(folder, epoch - 1); }};
}

void Ledger::put_back(const Record& record) const {
  const fs::path path = base_ / record.name;
  fs::resize_file(path, record.length);
  OutputFile file(OpenFile::at(path, "r+be"));
  for (const auto& [offset, bytes] : record.patches) file.rewrite(offset, bytes);
  file.rewrite(record.length, record.tail);
  file.close();
}

bool Ledger::is_intact(const Record& record) const {
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(base_ / record.name, missing);
  return !missing && size >= record.length && checksum_of_end(record) == record.checksum_of_end;
}

bool Ledger::restore(std::string_view bytes, const std::string& log_path) {
  Contents contents;
  ByteReader reader(bytes);
  contents.store(reader);
  reader.finish();
  bool has_own_log = true;
  with_plain_errors([&] {
    undo_.roll_back_to(contents.epoch);
    for (auto& [opened_as, record] : contents.files) {
      if (is_intact(record)) continue;
      if (opened_as == name_of(log_path)) {
        OutputFile(base_ / record.name, OutputFile::Mode::append).close();
        record.length = fs::file_size(base_ / record.name);
        record.is_lost = true;
        has_own_log = false;
        continue;
      }
      require_length(base_ / record.name, record.length);
      throw Error(fmt::format("`{}` is not the file that this run wrote: its first {} bytes have changed", record.name,
                              record.length));
    }
    for (const auto& [opened_as, record] : contents.files) put_back(record);
  });
  restored_ = std::move(contents);
  return has_own_log;
}

void Ledger::go_on() {
  restored_.reset();
  for (const Line& line : lines_) {
    if (const std::shared_ptr<OpenFile> file = line.file.lock()) file->is_muted = false;
  }
}

}  // namespace lockstep::io
