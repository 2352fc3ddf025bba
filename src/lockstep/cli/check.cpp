#include "lockstep/cli/check.hpp"

#include <fmt/core.h>

#include <string>

#include "lockstep/io/output_file.hpp"
#include "lockstep/script/check/checker.hpp"

namespace lockstep::cli {
namespace {

std::string counted(int count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

int list_problems(const Invocation& invocation) {
  const script::Source source = script::read_source(invocation.input.empty() ? io::LineReader::from_standard_input()
                                                                             : io::LineReader(invocation.input));
  io::OutputFile out = io::OutputFile::standard_output();
  int errors = 0;
  int warnings = 0;
  for (const script::Problem& problem : check_script(source, invocation.settings, script::Thoroughness::full)) {
    ++(problem.is_certain ? errors : warnings);
    out.write(problem.is_certain ? fmt::format("ERROR: {}\n", problem.message)
                                 : fmt::format("WARNING: {}\n", warning_of(problem)));
  }
  out.write(errors + warnings == 0
                ? fmt::format("{}: no problems found\n", source.name)
                : fmt::format("{}: {}, {}\n", source.name, counted(errors, "error"), counted(warnings, "warning")));
  out.close();
  return errors == 0 ? 0 : 1;
}

}  // namespace lockstep::cli
