#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "lockstep/script/source.hpp"

namespace lockstep::script {

struct Problem {
  Problem(const Source& source, const Statement& statement, std::string_view cause, bool is_certain)
      : file(source.name), line(statement.line), message(source.describe(statement, cause)), is_certain(is_certain) {}

  std::string file;
  std::size_t line;
  std::string message;  ///< with its file and line

  /// False if a condition may keep the script from ever reaching the line, so that it may still be valid.
  bool is_certain;
};

}  // namespace lockstep::script
