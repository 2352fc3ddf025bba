#pragma once

#include <string_view>

namespace lockstep::io {

/// One line on a terminal that is drawn over and over, and leaves no trace. It goes to standard error.
class StatusLine {
 public:
  /// Does nothing unless standard error is a terminal that can erase a line. It also stays off when standard output is
  /// a pipe, whose reader may print to the same terminal at any time.
  void turn_on_for_terminal();
  bool is_on() const { return is_on_; }

  /// Cut to the terminal's width. A job in the background shows nothing.
  void show(std::string_view text);
  void erase();

 private:
  bool is_on_ = false;
  bool is_shown_ = false;
};

}  // namespace lockstep::io
