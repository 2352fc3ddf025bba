#pragma once

// Files of the embedded-atom method, in the formats of DYNAMO: funcfl, setfl, and setfl for Finnis and Sinclair.

#include <string>
#include <string_view>
#include <vector>

#include "lockstep/model/force_field.hpp"

namespace lockstep::io {

struct MetalFile {
  std::vector<std::string> names;  ///< none in a file of one element for `eam`
  std::vector<double> masses;
  std::vector<MetalElement> elements;
};

/// `style` is eam, eam/alloy or eam/fs. Throws an Error that names the file and line.
MetalFile read_metal_file(const std::string& path, std::string_view style, std::string_view units);

/// What the energies of a potential file are multiplied by. Only metal and real convert; others throw Error.
double energy_conversion(std::string_view stated_units, std::string_view units);

}  // namespace lockstep::io
