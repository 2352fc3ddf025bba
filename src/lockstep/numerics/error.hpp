#pragma once

#include <new>
#include <stdexcept>

namespace lockstep {

/// A fault that the user can mend. The message gives the cause; a front end adds the file and line.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Its message, in words that a user can read.
inline const char* cause_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

}  // namespace lockstep
