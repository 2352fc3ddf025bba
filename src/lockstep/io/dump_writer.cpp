#include "lockstep/io/dump_writer.hpp"

#include <deque>
#include <future>
#include <optional>
#include <tuple>
#include <utility>

#include "lockstep/io/bytes.hpp"
#include "lockstep/io/dump_text.hpp"
#include "lockstep/numerics/background.hpp"

namespace lockstep::io {

struct DumpWriter::State {
  std::optional<OutputFile> file;
  bool file_has_frames = false;
  std::deque<std::string> frame_files;  ///< those that count towards DumpLayout::most_files, oldest first
  std::vector<double> values;           ///< kept from frame to frame, since fresh pages cost more than filling them
  FilePlaces::Memo memo;
  std::future<void> pending;  ///< last, so that its destructor waits before the file closes

  OutputFile& file_for(const DumpLayout& layout, std::int64_t step) {
    if (file && !has_step_in_name(layout.path)) return *file;
    const std::string path = path_for_step(layout.path, step, layout.step_digits);
    if (layout.most_files > 0) {
      std::erase(frame_files, path);
      frame_files.push_back(path);
      for (; std::ssize(frame_files) > layout.most_files; frame_files.pop_front()) {
        layout.places.remove(frame_files.front());
      }
    }
    file_has_frames = false;
    return file.emplace(layout.places.open(path, layout.append ? OutputFile::Mode::append : OutputFile::Mode::replace));
  }
};

DumpWriter::DumpWriter() : state_(std::make_unique<State>()) {}
DumpWriter::DumpWriter(DumpWriter&&) noexcept = default;
DumpWriter& DumpWriter::operator=(DumpWriter&&) noexcept = default;
DumpWriter::~DumpWriter() = default;

void DumpWriter::attach(const DumpLayout& layout) {
  State& state = *state_;
  const std::string key = "dump " + layout.path;
  if (const std::optional<std::string> saved = layout.places.recall(key)) {
    ByteReader reader(*saved);
    bool was_open = false;
    bool had_frames = false;
    std::vector<std::string> frame_files;
    reader(was_open, had_frames);
    reader.list(frame_files);
    if (was_open) state.file_for(layout, 0);
    state.file_has_frames = had_frames;
    state.frame_files.assign(frame_files.begin(), frame_files.end());
  }
  state.memo = layout.places.remember(key, [&state, is_one_file = !has_step_in_name(layout.path)] {
    ByteWriter writer;
    writer(is_one_file && state.file, state.file_has_frames);
    writer.list(state.frame_files);
    return writer.bytes;
  });
}

void DumpWriter::prepare(const DumpLayout& layout) {
  std::ignore = RowWriter(layout);
  if (has_step_in_name(layout.path)) {
    require_writable_folder(layout.places, layout.path);
  } else {
    state_->file_for(layout, 0);
  }
}

std::span<double> DumpWriter::room_for(const DumpLayout& layout, std::size_t rows) {
  wait();
  state_->values.resize(rows * layout.columns.size());
  return state_->values;
}

void DumpWriter::write(const DumpLayout& layout, const FrameHeading& heading) {
  constexpr std::size_t kFewestValuesForThread = 2000;
  const std::span<const double> values = state_->values;
  OutputFile& file = state_->file_for(layout, heading.step);
  const bool is_first = !std::exchange(state_->file_has_frames, true);
  auto job = [header = frame_header(layout, heading, values.size() / layout.columns.size(), is_first),
              rows = RowWriter(layout), values, &file, is_own_file = has_step_in_name(layout.path)] {
    file.write(header);
    rows.write(values, file);
    file.flush();
    if (is_own_file) file.close();
  };
  if (values.size() < kFewestValuesForThread) {
    job();
  } else {
    state_->pending = in_background(std::move(job));
  }
}

void DumpWriter::write_made(const DumpLayout& layout, std::int64_t step, std::function<std::string()> make) {
  wait();
  state_->pending = std::async(std::launch::async, [make = std::move(make), &file = state_->file_for(layout, step)] {
    file.write(make());
    file.close();
  });
}

void DumpWriter::wait() {
  if (state_->pending.valid()) state_->pending.get();
}

void DumpWriter::close() {
  wait();
  if (auto file = std::exchange(state_->file, std::nullopt)) file->close();
}

}  // namespace lockstep::io
