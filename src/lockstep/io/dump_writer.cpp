#include "lockstep/io/dump_writer.hpp"

#include <cstdio>
#include <deque>
#include <future>
#include <optional>
#include <tuple>
#include <utility>

#include "lockstep/io/dump_text.hpp"

namespace lockstep::io {

struct DumpWriter::State {
  std::optional<OutputFile> file;
  bool file_has_frames = false;
  std::deque<std::string> frame_files;  ///< those that count towards DumpLayout::most_files, oldest first
  std::vector<double> values;           ///< kept from frame to frame, since fresh pages cost more than filling them
  std::future<void> pending;            ///< last, so that its destructor waits before the file closes

  OutputFile& file_for(const DumpLayout& layout, std::int64_t step) {
    if (file && !has_step_in_name(layout.path)) return *file;
    const std::string path = layout.places.for_writing(path_for_step(layout.path, step, layout.step_digits));
    if (layout.most_files > 0) {
      std::erase(frame_files, path);
      frame_files.push_back(path);
      for (; std::ssize(frame_files) > layout.most_files; frame_files.pop_front()) {
        std::remove(frame_files.front().c_str());
      }
    }
    file_has_frames = false;
    return file.emplace(path, layout.append ? OutputFile::Mode::append : OutputFile::Mode::replace);
  }
};

DumpWriter::DumpWriter() : state_(std::make_unique<State>()) {}
DumpWriter::DumpWriter(DumpWriter&&) noexcept = default;
DumpWriter& DumpWriter::operator=(DumpWriter&&) noexcept = default;
DumpWriter::~DumpWriter() = default;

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
    state_->pending = std::async(std::launch::async, std::move(job));
  }
}

void DumpWriter::wait() {
  if (state_->pending.valid()) state_->pending.get();
}

void DumpWriter::close() {
  wait();
  if (auto file = std::exchange(state_->file, std::nullopt)) file->close();
}

}  // namespace lockstep::io
