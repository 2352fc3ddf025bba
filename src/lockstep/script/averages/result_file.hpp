#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/io/number_format.hpp"
#include "lockstep/io/output_file.hpp"
#include "lockstep/script/computes/atom_values.hpp"

namespace lockstep::script {

/// The keywords that the averaging fixes share.
struct ResultOptions {
  std::size_t history = 1;  ///< as History takes it
  std::string path;
  bool appends = false;
  bool overwrites = false;
  std::array<std::optional<std::string>, 3> titles;
  io::NumberFormat format{" %g"};

  /// The names of these keywords, but for `format`, after a style's own.
  static Names keywords(Names own);

  /// Takes the values of the keyword, if it is one of these.
  void parse(std::string_view keyword, Arguments& arguments);

  /// Throws SyntaxError if the keywords do not go together.
  void check() const;
};

/// The names of the inputs, each after a blank.
std::string headings_of(const Inputs& inputs);

/// The file of an averaging fix, which may have none.
class ResultFile {
 public:
  /// Writes the title lines, with those that the options give in place of the defaults.
  void open(Session& session, const ResultOptions& options, const std::vector<std::string>& titles);

  bool is_open() const { return file_.has_value(); }

  /// One result. It is flushed, so that a script can read it and a fault shows at once.
  void write(std::string_view text);

  void close();

 private:
  std::optional<io::OutputFile> file_;
};

}  // namespace lockstep::script
