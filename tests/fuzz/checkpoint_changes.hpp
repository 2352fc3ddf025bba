#pragma once

#include <random>
#include <string>

namespace lockstep::fuzz {

/// A restart file or checkpoint with the stated size and the checksum made right, since no search finds those.
std::string mended(std::string bytes);

/// Changes one saved value or list of a checkpoint, and keeps the lengths around it right.
/// Throws Error if the bytes have no such structure.
void change_a_field(std::string& bytes, std::minstd_rand& random);

}  // namespace lockstep::fuzz
