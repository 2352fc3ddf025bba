#include "lockstep/cli/convert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <limits>
#include <span>

#include "lockstep/io/compression.hpp"
#include "lockstep/io/formats/configuration.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/network/table_conversion.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/suggestion.hpp"

namespace lockstep::cli {
namespace {

using Format = io::ConfigurationFormat;

std::size_t index_of_value(std::string_view flag, std::string_view word, const script::Names& names) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) throw Error(script::unsupported(fmt::format("value of {}", flag), word, names));
  return found - names.begin();
}

Format format_named(std::string_view flag, std::string_view word, Format last) {
  const auto known = std::span(io::kConfigurationFormatNames).first(static_cast<std::size_t>(last) + 1);
  return static_cast<Format>(index_of_value(flag, word, {known.begin(), known.end()}));
}

Format format_to_write(const ConvertRequest& request) {
  if (!request.to.empty()) return format_named("--to", request.to, Format::table);
  std::filesystem::path name = std::filesystem::path(request.output).filename();
  if (io::Compression::for_name(request.output).kind != io::Compression::Kind::none) name = name.stem();
  const std::string ending = name.extension();
  if (ending == ".gsd") return Format::gsd;
  if (ending == ".xyz" || ending == ".extxyz") return Format::extxyz;
  if (ending == ".data" || ending == ".lmp" || name.string().starts_with("data.")) return Format::data;
  throw Error(fmt::format("the name `{}` shows no format; add --to data, gsd, extxyz or table", request.output));
}

io::ConfigurationReading reading_asked_for(const ConvertRequest& request) {
  constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
  io::ConfigurationReading how;
  how.format =
      request.from.empty() ? io::format_of_file(request.input) : format_named("--from", request.from, Format::dump);
  if (!request.frame.empty()) how.frame = io::to_integer(request.frame, "--frame", -kMost, kMost);
  if (!request.dimension.empty()) how.dimension = io::to_integer(request.dimension, "--dimension", 2, 3);
  if (!request.atom_style.empty()) {
    how.atom_style = static_cast<io::AtomStyle>(
        index_of_value("--atom-style", request.atom_style, {io::kAtomStyleNames.begin(), io::kAtomStyleNames.end()}));
  }
  if (!request.units.empty()) {
    how.units = unit_systems()[index_of_value("--units", request.units, script::names_in(unit_systems()))];
  }
  return how;
}

io::Configuration read_source_table(const ConvertRequest& request, const io::ConfigurationReading& how) {
  if (request.box.empty()) {
    throw Error(
        fmt::format("`{}` is not a data, GSD, XYZ or dump file; for a table of beads, add --box SIDE", request.input));
  }
  if (!request.frame.empty() || !request.atom_style.empty()) throw Error("a table takes no --frame or --atom-style");
  network::TableShape shape{io::to_real(request.box, "--box"), how.dimension.value_or(3)};
  if (!(shape.box_side > 0)) throw Error("--box must be above 0");
  if (!request.ties_per_bead.empty())
    shape.ties_per_bead = io::to_integer(request.ties_per_bead, "--num-nn", 0, 100'000);
  io::Configuration configuration = network::read_table_configuration(request.input, shape);
  configuration.system.units = how.units.value_or(Units{});
  return configuration;
}

io::Configuration read_input(const ConvertRequest& request) {
  const io::ConfigurationReading how = reading_asked_for(request);
  if (how.format == Format::table) return read_source_table(request, how);
  if (!request.box.empty() || !request.ties_per_bead.empty()) {
    throw Error(fmt::format("--box and --num-nn describe a table to read, and `{}` is none", request.input));
  }
  io::Configuration configuration = io::read_configuration(request.input, how);
  if (request.frame.empty() && configuration.frames_in_file > 1) {
    configuration.warnings.push_back(
        fmt::format("this is the last of {} frames; --frame chooses another", configuration.frames_in_file));
  }
  return configuration;
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "WARNING: {}\n", warning);
}

}  // namespace

int convert(const ConvertRequest& request) {
  const Format format = format_to_write(request);
  const io::Compression compression = io::Compression::for_name(request.output);
  if (compression.kind != io::Compression::Kind::none && (format == Format::gsd || format == Format::table)) {
    throw Error("only data and XYZ files can be compressed");
  }
  std::error_code missing;
  if (std::filesystem::equivalent(request.input, request.output, missing)) {
    throw Error(fmt::format("`{}` is both the input and the output; name another file", request.output));
  }
  const io::Configuration configuration = read_input(request);
  print_warnings(configuration.warnings);
  const System& system = configuration.system;
  std::string summary = fmt::format("{} atoms", system.atoms.size());
  if (format == Format::table) {
    const network::WrittenTable written = network::write_table_configuration(request.output, configuration);
    print_warnings(written.losses);
    summary = written.arguments;
  } else {
    print_warnings(
        io::write_configuration(compression.applied_to(io::OutputFile(request.output)), format, configuration));
    if (format == Format::data) summary += fmt::format(", atom_style {}", name_of(configuration.atom_style));
  }
  fmt::print("Wrote {}: {}\n", request.output, summary);
  return 0;
}

}  // namespace lockstep::cli
