#pragma once

#include <string>

namespace lockstep::cli {

/// The words of `lockstep convert`. Those that were not given are empty.
struct ConvertRequest {
  std::string input;
  std::string output;
  std::string from;
  std::string to;
  std::string frame;
  std::string atom_style;
  std::string dimension;
  std::string units;
  std::string box;
  std::string ties_per_bead;
};

/// Returns the exit status.
int convert(const ConvertRequest& request);

}  // namespace lockstep::cli
