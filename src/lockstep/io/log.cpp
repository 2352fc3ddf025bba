#include "lockstep/io/log.hpp"

#include <utility>

#include "lockstep/io/table_file.hpp"

namespace lockstep::io {
namespace {

void replace(std::optional<OutputFile>& slot, std::optional<OutputFile> file) {
  if (auto earlier = std::exchange(slot, std::move(file))) earlier->close();
}

}  // namespace

void Log::set_screen(std::optional<OutputFile> screen) { replace(screen_, std::move(screen)); }

void Log::set_file(std::optional<OutputFile> file) { replace(file_, std::move(file)); }

void Log::write(std::string_view text) {
  write_to_screen(text);
  write_to_file(text);
}

void Log::write_to_screen(std::string_view text) {
  status_.erase();
  if (screen_) screen_->write(text);
}

void Log::write_to_file(std::string_view text) {
  if (file_) file_->write(text);
}

void Log::warn(std::string_view message) {
  if (++warnings_ > most_warnings_) return;
  if (on_warning) on_warning(message);
  write("WARNING: " + std::string(message) + '\n');
}

void Log::flush() {
  if (screen_) screen_->flush();
  if (file_) file_->flush();
  if (table) table->file().flush();
  last_flush_ = std::chrono::steady_clock::now();
}

void Log::flush_if_due() {
  if (std::chrono::steady_clock::now() - last_flush_ > std::chrono::milliseconds(250)) flush();
}

void Log::close() {
  set_screen(std::nullopt);
  set_file(std::nullopt);
  if (const auto last = std::exchange(table, nullptr)) last->file().close();
}

}  // namespace lockstep::io
