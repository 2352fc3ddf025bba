#include "lockstep/io/dump_writer.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <numeric>
#include <optional>
#include <utility>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

/// All that the writing thread needs, so that the run can go on.
struct Frame {
  std::string header;
  std::vector<NumberFormat> formats;
  std::span<const double> values;  ///< row by row
  int sort_column = 0;
};

bool has_file_per_frame(const DumpLayout& layout) { return layout.path.find('*') != std::string::npos; }

OutputFile::Mode mode_of(const DumpLayout& layout) {
  return layout.append ? OutputFile::Mode::append : OutputFile::Mode::replace;
}

std::vector<NumberFormat> formats_of(const DumpLayout& layout) {
  std::vector<NumberFormat> formats;
  formats.reserve(layout.columns.size());
  for (const AtomColumn* column : layout.columns) {
    formats.push_back(
        layout.formats.of_column(formats.size(), column->holds_integers, column->holds_integers ? "%d" : "%g"));
  }
  return formats;
}

std::string header_of(const DumpLayout& layout, const Box& box, std::size_t atoms, std::int64_t step) {
  std::string header =
      fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS pp pp pp\n", step, atoms);
  for (int axis = 0; axis < 3; ++axis) header += fmt::format("{:.16e} {:.16e}\n", box.lo[axis], box.hi[axis]);
  header += "ITEM: ATOMS";
  for (const AtomColumn* column : layout.columns) header.append(" ").append(column->name);
  return header + '\n';
}

std::vector<std::size_t> row_order(const Frame& frame) {
  const std::size_t width = frame.formats.size();
  std::vector<std::size_t> rows(frame.values.size() / width);
  std::iota(rows.begin(), rows.end(), 0);
  if (frame.sort_column == 0) return rows;
  const std::size_t column = std::abs(frame.sort_column) - 1;
  const double sign = frame.sort_column > 0 ? 1 : -1;
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return sign * frame.values[row * width + column]; });
  return rows;
}

void write_frame(const Frame& frame, OutputFile& file) {
  constexpr std::size_t kChunk = std::size_t{1} << 18;
  const std::size_t width = frame.formats.size();
  std::string text = frame.header;
  for (const std::size_t row : row_order(frame)) {
    for (std::size_t column = 0; column < width; ++column) {
      frame.formats[column].append_to(text, frame.values[row * width + column]);
      text += column + 1 < width ? ' ' : '\n';
    }
    if (text.size() < kChunk) continue;
    file.write(text);
    text.clear();
  }
  file.write(text);
  file.flush();
}

}  // namespace

std::string path_for_step(const std::string& path, std::int64_t step, int digits) {
  const std::size_t star = path.find('*');
  if (star == std::string::npos) return path;
  return fmt::format("{}{:0{}}{}", path.substr(0, star), step, std::max(digits, 1), path.substr(star + 1));
}

struct DumpWriter::State {
  std::optional<OutputFile> file;
  bool units_written = false;
  std::vector<double> values;  ///< kept from frame to frame, since fresh pages cost more than filling them
  std::future<void> pending;   ///< last, so that its destructor waits before the file closes
};

DumpWriter::DumpWriter() : state_(std::make_unique<State>()) {}
DumpWriter::DumpWriter(DumpWriter&&) noexcept = default;
DumpWriter& DumpWriter::operator=(DumpWriter&&) noexcept = default;
DumpWriter::~DumpWriter() = default;

void DumpWriter::prepare(const DumpLayout& layout) {
  formats_of(layout);
  if (std::abs(layout.sort_column) > std::ssize(layout.columns)) {
    throw Error(fmt::format("the dump is sorted by column {}, but it has only {}", std::abs(layout.sort_column),
                            layout.columns.size()));
  }
  if (!has_file_per_frame(layout)) {
    if (!state_->file) state_->file.emplace(layout.places.for_writing(layout.path), mode_of(layout));
    return;
  }
  const std::string folder =
      layout.places.for_writing(layout.path.substr(0, layout.path.rfind('/', layout.path.find('*')) + 1));
  if (!folder.empty() && access(folder.c_str(), W_OK) != 0) {
    throw Error(fmt::format("cannot write `{}`: the folder `{}` is missing or read-only", layout.path, folder));
  }
}

void DumpWriter::reserve(const DumpLayout& layout, std::size_t atoms) {
  wait();
  state_->values.resize(atoms * layout.columns.size());
}

void DumpWriter::write(const DumpLayout& layout, const System& system, std::span<const std::size_t> members,
                       std::int64_t step, double time) {
  constexpr std::size_t kFewestValuesForThread = 2000;
  Frame frame{"", formats_of(layout), {}, layout.sort_column};
  if (layout.with_header) {
    if (layout.with_units && !std::exchange(state_->units_written, true)) frame.header += "ITEM: UNITS\nlj\n";
    if (layout.with_time) frame.header += fmt::format("ITEM: TIME\n{:.16g}\n", time);
    frame.header += header_of(layout, system.box, members.size(), step);
  }
  reserve(layout, members.size());
  frame.values = state_->values;
  double* next = state_->values.data();
  for (const std::size_t index : members) {
    const Atom& atom = system.atoms[index];
    for (const AtomColumn* column : layout.columns) {
      const double value = column->value(system, atom);
      if (!std::isfinite(value)) {
        throw Error(
            fmt::format("{} of atom {} is not finite at step {}: the run has blown up", column->name, atom.id, step));
      }
      *next++ = value;
    }
  }

  const bool own_file = has_file_per_frame(layout);
  std::optional<OutputFile>& slot = state_->file;
  const auto path = [&] { return layout.places.for_writing(path_for_step(layout.path, step, layout.step_digits)); };
  OutputFile& file = own_file || !slot ? slot.emplace(path(), mode_of(layout)) : *slot;
  const bool small = frame.values.size() < kFewestValuesForThread;
  auto job = [frame = std::move(frame), &file, own_file] {
    write_frame(frame, file);
    if (own_file) file.close();
  };
  if (small) {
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
