#pragma once

#include <cstdint>
#include <string>

#include "lockstep/numerics/error.hpp"

namespace lockstep {

/// A run cannot go on from this step: a number is not finite, or an atom has gone where it cannot.
class BlowUp : public Error {
 public:
  BlowUp(const std::string& message, std::int64_t step) : Error(message), step_(step) {}

  std::int64_t step() const { return step_; }

 private:
  std::int64_t step_;
};

}  // namespace lockstep
