#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/io/text.hpp"

namespace lockstep::script {

/// One command as written, with its continuation lines joined.
struct Statement {
  std::string text;
  std::size_t line = 0;  ///< on which it starts
};

/// A whole script in memory, so that it can be checked before it runs and a place in it is one index.
struct Source {
  std::string name;
  std::vector<Statement> statements;

  /// The index of the first `label` statement with this name.
  std::optional<std::size_t> find_label(std::string_view label) const;

  /// "file:line: cause", then the statement.
  std::string describe(const Statement& statement, std::string_view cause) const;
};

Source read_source(io::LineReader lines);

}  // namespace lockstep::script
