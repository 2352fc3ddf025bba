#pragma once

#include "support.hpp"

namespace lockstep::test {

/// A run of 40 steps must end with the same bits when it is split, and when it goes on from a restart file that was
/// written between two runs or during one. `fixes` is given again after the restart, and `report` is printed at the
/// end.
inline void expect_same_when_interrupted(const std::string& start, const std::string& fixes,
                                         const std::string& report) {
  SCOPED_TRACE(fixes);
  const auto ending = [&](const std::string& script) {
    const std::string screen = screen_of(script + "\nprint '" + report + "'", on_cpu(Precision::mixed));
    return screen.substr(screen.rfind("State hash"));
  };
  const std::string whole = ending(start + fixes + "\nrun 40");
  EXPECT_EQ(ending(start + fixes + "\nrun 13\nwrite_restart between\nrun 7\nrun 20"), whole);
  EXPECT_EQ(ending("read_restart between\n" + fixes + "\nrun 40 upto"), whole);
  EXPECT_EQ(ending(start + fixes + "\nrestart 23 during\nrun 40"), whole);
  EXPECT_EQ(ending("read_restart during.23\n" + fixes + "\nrun 40 upto"), whole);
}

}  // namespace lockstep::test
