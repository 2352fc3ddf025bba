#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "lockstep/io/output_file.hpp"
#include "lockstep/io/status_line.hpp"
#include "lockstep/io/text.hpp"

namespace lockstep::io {

class TableFile;

/// The screen and the log file. Either may be absent. Failed writes are thrown as Error.
class Log {
 public:
  void set_screen(std::optional<OutputFile> screen);
  void set_file(std::optional<OutputFile> file);

  void write(std::string_view text);
  void write_to_screen(std::string_view text);
  void write_to_file(std::string_view text);
  void warn(std::string_view message);

  std::function<void(std::string_view)> on_warning;  ///< gets them too, if set

  /// warn() drops the warnings past this many, counted from the start or from the last reset.
  void limit_warnings(std::int64_t most) { most_warnings_ = most; }
  void reset_warning_count(std::int64_t count = 0) { warnings_ = count; }
  std::int64_t warning_count() const { return warnings_; }
  std::int64_t most_warnings() const { return most_warnings_; }

  /// Whatever is written to the screen erases it.
  StatusLine& status() { return status_; }

  void flush();

  /// Flushes at most a few times a second, so that `tail -f` keeps up and a fast run makes few system calls.
  void flush_if_due();

  void close();

  std::shared_ptr<TableFile> table;  ///< that gets the thermo rows too, or null

 private:
  std::optional<OutputFile> screen_;
  std::optional<OutputFile> file_;
  StatusLine status_;
  std::chrono::steady_clock::time_point last_flush_;
  std::int64_t warnings_ = 0;
  std::int64_t most_warnings_ = std::numeric_limits<std::int64_t>::max();
};

}  // namespace lockstep::io
