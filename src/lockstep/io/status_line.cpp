#include "lockstep/io/status_line.hpp"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

namespace lockstep::io {
namespace {

constexpr const char* kEraseLine = "\r\033[K";

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

void StatusLine::turn_on_for_terminal() {
  struct stat output {};
  const bool is_piped = fstat(STDOUT_FILENO, &output) == 0 && (S_ISFIFO(output.st_mode) || S_ISSOCK(output.st_mode));
  const char* const kind = std::getenv("TERM");
  is_on_ = isatty(STDERR_FILENO) != 0 && !is_piped && (kind == nullptr || std::string_view(kind) != "dumb");
}

void StatusLine::show(std::string_view text) {
  if (!is_on_ || is_in_background()) return;
  // A line that wraps could not be erased.
  std::fputs((kEraseLine + std::string(text.substr(0, terminal_columns() - 1))).c_str(), stderr);
  is_shown_ = true;
}

void StatusLine::erase() {
  if (std::exchange(is_shown_, false)) std::fputs(kEraseLine, stderr);
}

}  // namespace lockstep::io
