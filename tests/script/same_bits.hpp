#pragma once

#include "support.hpp"

namespace lockstep::test {

struct NamedOptions {
  std::string name;
  Options options;
};

inline std::ostream& operator<<(std::ostream& out, const NamedOptions& target) { return out << target.name; }

/// Each TEST_P of this suite runs on the CPU and in both layouts of a GPU, in both precisions.
class SameBits : public InScratchFolder, public testing::WithParamInterface<NamedOptions> {
 protected:
  void SetUp() override;

  /// Every digit of the thermo rows, the printed numbers and the state hash must be those of the reference back end.
  /// That tries all pairs, so keep to a few hundred atoms and steps.
  static void expect_bits_of_reference(const std::string& script);
};

}  // namespace lockstep::test
