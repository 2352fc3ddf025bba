#include "lockstep/io/dump_writer.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <future>
#include <optional>
#include <tuple>
#include <utility>

#include "lockstep/io/bytes.hpp"
#include "lockstep/io/dump_text.hpp"
#include "lockstep/io/formats/dcd.hpp"
#include "lockstep/io/formats/gsd_file.hpp"
#include "lockstep/numerics/background.hpp"

namespace lockstep::io {
namespace {

constexpr std::size_t kFewestValuesForThread = 2000;

}  // namespace

struct DumpWriter::State {
  std::optional<OutputFile> file;
  bool file_has_frames = false;
  bool is_in_frame = false;
  std::deque<std::string> frame_files;  ///< those that count towards DumpLayout::most_files, oldest first
  std::vector<double> values;           ///< kept from frame to frame, since fresh pages cost more than filling them
  std::size_t rows_left = 0;            ///< of a frame that comes in parts
  std::string text;  ///< of that frame, held back so that a compressor gets the same pieces either way
  DcdWriter dcd;
  GsdWriter gsd;
  FilePlaces::Memo memo;
  std::future<void> pending;  ///< last, so that its destructor waits before the file closes

  OutputFile& file_for(const DumpLayout& layout, std::int64_t step) {
    if (file && !has_step_in_name(layout.path)) return *file;
    const std::string path = path_for_step(layout.path, step, layout.step_digits);
    if (layout.most_files > 0) {
      std::erase(frame_files, path);
      frame_files.push_back(path);
      for (; std::ssize(frame_files) > layout.most_files; frame_files.pop_front()) {
        std::ignore = layout.places.remove(frame_files.front());
      }
    }
    file_has_frames = false;
    dcd = {};
    gsd = {};
    return file.emplace(layout.places.open(path, layout.append ? OutputFile::Mode::append : OutputFile::Mode::replace));
  }

  /// `job` writes a frame or a part of one to the file, on another thread if the frame is large.
  void start(const DumpLayout& layout, OutputFile& target, bool is_large, std::function<void()> job) {
    if (layout.places.discards) return;
    // Only here, since `dump_modify` may come after a resumed file has been opened.
    if (!std::exchange(is_in_frame, rows_left > 0)) target = layout.compression.applied_to(std::move(target));
    auto whole = [job = std::move(job), &target, is_own_file = has_step_in_name(layout.path), goes_on = rows_left > 0] {
      job();
      if (goes_on) return;
      target.flush();
      if (is_own_file) target.close();
    };
    if (is_large) {
      pending = in_background(std::move(whole));
    } else {
      whole();
    }
  }

  template <class Bytes>
  void store(Bytes& bytes, std::vector<std::string>& names) {
    bytes(file_has_frames);
    bytes.list(names);
    dcd.store(bytes);
    gsd.store(bytes);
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
    reader(was_open);
    if (was_open) state.file_for(layout, 0);
    std::vector<std::string> frame_files;
    state.store(reader, frame_files);
    state.frame_files.assign(frame_files.begin(), frame_files.end());
  }
  state.memo = layout.places.remember(key, [&state, is_one_file = !has_step_in_name(layout.path)] {
    ByteWriter writer;
    writer(is_one_file && state.file);
    std::vector<std::string> frame_files(state.frame_files.begin(), state.frame_files.end());
    state.store(writer, frame_files);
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

void DumpWriter::write(const DumpLayout& layout, const FrameHeading& heading, std::optional<std::size_t> rows) {
  State& state = *state_;
  const std::span<const double> values = state.values;
  const std::size_t rows_here = values.size() / layout.columns.size();
  const bool begins = state.rows_left == 0;
  OutputFile& file = begins ? state.file_for(layout, heading.step) : state.file.value();
  const bool is_first = !std::exchange(state.file_has_frames, true);
  const bool is_large = values.size() >= kFewestValuesForThread;
  if (layout.format == DumpFormat::dcd) {
    return state.start(layout, file, is_large, [&dcd = state.dcd, &file, heading, interval = layout.interval, values] {
      dcd.write_frame(file, heading, interval, values);
    });
  }
  const std::size_t all_rows = rows.value_or(rows_here);
  state.rows_left = (begins ? all_rows : state.rows_left) - rows_here;
  state.start(layout, file, is_large,
              [header = begins ? frame_header(layout, heading, all_rows, is_first) : "", writer = RowWriter(layout),
               values, &text = state.text, &file, ends = state.rows_left == 0] {
                file.write(header);
                writer.write(values, text, file);
                if (ends) file.write(std::exchange(text, {}));
              });
}

void DumpWriter::write_chunks(const DumpLayout& layout, std::int64_t step, std::vector<GsdChunk> chunks) {
  wait();
  OutputFile& file = state_->file_for(layout, step);
  const bool is_large =
      std::ranges::any_of(chunks, [](const GsdChunk& chunk) { return chunk.rows >= kFewestValuesForThread; });
  state_->start(layout, file, is_large,
                [&gsd = state_->gsd, &file, chunks = std::move(chunks)] { gsd.write_frame(file, chunks); });
}

void DumpWriter::write_made(const DumpLayout& layout, std::int64_t step, std::function<std::string()> make) {
  wait();
  OutputFile& file = state_->file_for(layout, step);
  state_->start(layout, file, true, [make = std::move(make), &file] { file.write(make()); });
}

void DumpWriter::wait() {
  if (state_->pending.valid()) state_->pending.get();
}

void DumpWriter::close() {
  wait();
  if (auto file = std::exchange(state_->file, std::nullopt)) file->close();
}

}  // namespace lockstep::io
