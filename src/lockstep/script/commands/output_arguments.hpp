#pragma once

// Arguments that several output commands take.

#include <fmt/core.h>

#include <functional>
#include <string>
#include <vector>

#include "lockstep/io/number_format.hpp"
#include "lockstep/script/arguments.hpp"

namespace lockstep::script {

/// The changes that a `_modify` command lists, in order.
template <class Target>
using Changes = std::vector<std::function<void(Target&)>>;

inline std::function<void(io::ColumnFormats&)> parse_format(Arguments& arguments) {
  if (arguments.accept("none")) return [](io::ColumnFormats& formats) { formats = {}; };
  const std::string which = arguments.word("line, int, float or a column");
  const std::string text = arguments.word("the format");
  io::ColumnFormats().set(which, text);
  return [=](io::ColumnFormats& formats) { formats.set(which, text); };
}

inline std::string parse_output_path(Arguments& arguments) {
  std::string path = arguments.word("the file");
  for (const std::string_view ending : {".bin", ".lammpsbin", ".mpiio"}) {
    if (path.ends_with(ending))
      throw SyntaxError(fmt::format("`{}` files are not supported; name a text file", ending));
  }
  if (path.find('%') != std::string::npos) throw SyntaxError("a file for each rank, with `%`, is not supported");
  return path;
}

}  // namespace lockstep::script
