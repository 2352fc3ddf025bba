#pragma once

#include <cstdlib>

namespace lockstep::test {

/// Tests that take minutes on a CPU run only when asked for.
inline bool wants_long_tests() { return std::getenv("LOCKSTEP_LONG_TESTS") != nullptr; }

}  // namespace lockstep::test
