#pragma once

#include <cstdint>
#include <string>

#include "lockstep/numerics/error.hpp"

namespace lockstep {

/// A run cannot go on from this step: a number is not finite, or an atom has gone where it cannot.
class BlowUp : public Error {
 public:
  /// `needs_no_violence`: it can befall a calm system too, as when an atom drifts out of the box.
  BlowUp(const std::string& message, std::int64_t step, bool needs_no_violence = false)
      : Error(message), step_(step), needs_no_violence_(needs_no_violence) {}

  std::int64_t step() const { return step_; }
  bool needs_no_violence() const { return needs_no_violence_; }

 private:
  std::int64_t step_;
  bool needs_no_violence_;
};

}  // namespace lockstep
