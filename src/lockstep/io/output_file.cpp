#include "lockstep/io/output_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "lockstep/io/compression.hpp"
#include "lockstep/io/ledger/open_file.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {

std::shared_ptr<OpenFile> OpenFile::at(const std::string& path, const char* mode) {
  auto file = std::make_shared<OpenFile>();
  file->name = path;
  file->stream.reset(std::fopen(path.c_str(), mode));
  if (!file->stream) file->fail();
  return file;
}

void OpenFile::fail() const {
  throw Error(fmt::format("cannot write `{}`: {}", name, std::generic_category().message(errno)));
}

bool OpenFile::is_regular() const {
  struct stat status {};
  return stream && fstat(fileno(stream.get()), &status) == 0 && S_ISREG(status.st_mode);
}

OutputFile::OutputFile(const std::string& path, Mode mode)
    : file_(OpenFile::at(path, mode == Mode::append ? "abe" : "wbe")) {}

OutputFile::OutputFile(std::shared_ptr<OpenFile> file) : file_(std::move(file)) {}

OutputFile OutputFile::standard_output() {
  auto file = std::make_shared<OpenFile>();
  file->name = "standard output";
  file->stream.reset(stdout);
  return OutputFile(std::move(file));
}

void OutputFile::compress(std::shared_ptr<Compressor> compressor) { compressor_ = std::move(compressor); }

void OutputFile::put(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_->stream.get()) != bytes.size()) file_->fail();
}

void OutputFile::write(std::string_view text) {
  if (!file_->is_muted) put(compressor_ ? compressor_->add(text) : text);
}

void OutputFile::flush() {
  if (!file_->stream) return;
  if (compressor_) put(compressor_->end_member());
  if (std::fflush(file_->stream.get()) != 0) file_->fail();
}

void OutputFile::will_rewrite(std::uint64_t offset, std::uint64_t length) {
  if (!file_->is_muted) file_->rewritten[offset] = length;
}

void OutputFile::rewrite(std::uint64_t offset, std::string_view bytes) {
  if (file_->is_muted) return;
  flush();
  const int descriptor = fileno(file_->stream.get());
  if (pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset)) != std::ssize(bytes)) file_->fail();
}

void OutputFile::begin_tail() {
  if (file_->is_muted || !file_->is_regular()) return;
  flush();
  file_->tail = lseek(fileno(file_->stream.get()), 0, SEEK_END);
}

void OutputFile::drop_tail() {
  if (file_->is_muted || !file_->tail) return;
  flush();
  std::FILE* const stream = file_->stream.get();
  const auto end = static_cast<off_t>(*file_->tail);
  if (ftruncate(fileno(stream), end) != 0 || fseeko(stream, end, SEEK_SET) != 0) file_->fail();
}

void OutputFile::sync() {
  flush();
  if (file_->stream && fsync(fileno(file_->stream.get())) != 0) file_->fail();
}

void OutputFile::close() {
  flush();
  std::FILE* const stream = file_->stream.release();
  if (stream != nullptr && stream != stdout && std::fclose(stream) != 0) file_->fail();
}

const std::string& OutputFile::name() const { return file_->name; }

bool OutputFile::is_resumed() const { return file_->is_resumed; }

}  // namespace lockstep::io
