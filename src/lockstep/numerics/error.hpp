#pragma once

#include <stdexcept>

namespace lockstep {

/// A fault that the user can mend. The message gives the cause; a front end adds the file and line.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lockstep
