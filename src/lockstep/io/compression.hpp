#pragma once

#include <string_view>

namespace lockstep::io {

/// Makes the members of an archive. What a call returns goes to the file, and is valid until the next call.
class Compressor {
 public:
  virtual ~Compressor() = default;
  virtual std::string_view add(std::string_view text) = 0;

  /// Gives nothing if nothing has been added since the last member.
  virtual std::string_view end_member() = 0;
};

}  // namespace lockstep::io
