// Its flags are the keywords of `dump image` and `dump_modify`, so the parsers of scripts read them.
#include "lockstep/cli/render.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <optional>

#include "lockstep/io/atom_columns.hpp"
#include "lockstep/io/dump_reader.hpp"
#include "lockstep/io/formats/configuration.hpp"
#include "lockstep/io/paths.hpp"
#include "lockstep/picture/image.hpp"
#include "lockstep/script/files/restarts.hpp"
#include "lockstep/script/pictures/image_style.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::cli {
namespace {

using picture::rgb;
using script::AtomScale;
using script::ImageStyle;

constexpr const char* kRenderHelp = R"(Draw a data, dump, restart, GSD or XYZ file
Usage: lockstep render FILE [OPTIONS]

Options:
  -o, --out FILE              A .png, .jpg or .ppm (default: FILE.png)
  --frame N                   From 0, or from the end if negative (default: the last)
  --by ATTRIBUTE              Colour by type (default), element, mol, speed, a property such as vx, or a dump's column
  --atom-style STYLE          Of a data file (default: as the file shows)
  --dimension 2|3             Default: as the file says, or else 3
  --size WIDTH HEIGHT         In pixels (default: 800 800)
  --view THETA PHI            From where, in degrees from +z and around it (default: 65 25)
  --zoom FACTOR               At 1, the box fills the picture
  --adiam DIAMETER            Of every atom (default: its own, or by the distance between neighbours)
  --acolor TYPES COLOR        Such as `--acolor 2 gold`
  --backcolor COLOR           Default: white

The other keywords of `dump image` and its `dump_modify` are flags too, such as `--box no 0` and `--bond type 0.3`.
)";

struct RenderRequest {
  std::string input;
  std::string output;
  std::string color = "type";
  io::ConfigurationReading reading;
  std::vector<script::LookChange> changes;
};

ImageStyle paper_style() {
  ImageStyle style;
  style.finish.width = style.finish.height = 800;
  style.finish.background = rgb(0xffffff);
  style.fits_box = true;
  style.box_color = rgb(0x606468);
  style.box_thickness = 0.005;
  style.atom_colors.defaults = {rgb(0x5b9be0), rgb(0xf59a3c), rgb(0x58c08a), rgb(0xe5606a),
                                rgb(0xa283e0), rgb(0xf0d050), rgb(0xee90c8), rgb(0xa8b4bc)};
  style.bond_colors = style.atom_colors;
  style.color_map =
      picture::ColorMap::through(std::array{rgb(0x3a58c8), rgb(0x7fb4f0), rgb(0xeeeae0), rgb(0xf8a860), rgb(0xd03030)});
  return style;
}

void parse_render_flag(script::Arguments& arguments, std::string_view flag, RenderRequest& request) {
  constexpr int kMostFrames = 1'000'000'000;
  if (flag == "out") request.output = arguments.word("the picture's file");
  if (flag == "by") request.color = arguments.word("the attribute");
  if (flag == "frame") request.reading.frame = arguments.integer("the frame", -kMostFrames, kMostFrames);
  if (flag == "dimension") request.reading.dimension = arguments.integer("the dimension", 2, 3);
  if (flag == "atom-style") {
    request.reading.atom_style = static_cast<io::AtomStyle>(
        arguments.index_among("atom style", {io::kAtomStyleNames.begin(), io::kAtomStyleNames.end()}));
  }
}

/// The changes of the look wait for the system, on which their defaults depend.
RenderRequest parse_render(std::span<const std::string> words) {
  const script::Names own{"out", "by", "frame", "dimension", "atom-style"};
  const script::Names flags = script::joined(own, script::image_keywords(), script::look_keywords());
  const auto is_flag = [](const std::string& word) { return word.starts_with("--") || word == "-o"; };
  RenderRequest request;
  if (is_flag(words[0])) throw Error("name the file first, as in `lockstep render melt.data --zoom 2`");
  request.input = words[0];
  request.output = std::filesystem::path(request.input).filename().string() + ".png";
  for (auto word = words.begin() + 1; word != words.end();) {
    if (!is_flag(*word))
      throw Error(fmt::format("`{0}` is one file too many; a picture is named with `-o {0}`", *word));
    const std::string name = *word == "-o" ? "out" : word->substr(2);
    if (std::ranges::count(flags, name) == 0) throw Error(script::unsupported("flag of render", name, flags));
    const auto end = std::find_if(word + 1, words.end(), is_flag);
    const std::span<const std::string> values(word + 1, end);
    const std::string usage = fmt::format("--{} VALUE...", name);
    script::Arguments arguments(values, usage);
    // `adiam` is a keyword of both commands, and has types only in `dump_modify`.
    if (std::ranges::count(own, name) > 0) {
      parse_render_flag(arguments, name, request);
    } else if (std::ranges::count(script::image_keywords(), name) == 0 || (name == "adiam" && values.size() == 2)) {
      request.changes.push_back(script::parse_look_keyword(arguments, name));
    } else {
      ImageStyle trial;
      script::parse_image_keyword(arguments, name, trial);
      request.changes.emplace_back([=](ImageStyle& style, const System& /*system*/) {
        script::Arguments again(values, usage);
        script::parse_image_keyword(again, name, style);
      });
    }
    arguments.finish();
    word = end;
  }
  return request;
}

bool is_restart_file(const std::string& path) {
  constexpr std::string_view kStarts[] = {"lockstep restart", "LammpS RestartT"};
  std::string start(kStarts[0].size(), '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return std::ranges::any_of(kStarts, [&](std::string_view magic) { return start.starts_with(magic); });
}

io::Configuration read_to_render(const RenderRequest& request) {
  if (!is_restart_file(request.input)) {
    if (io::format_of_file(request.input) != io::ConfigurationFormat::table)
      return io::read_configuration(request.input, request.reading);
    throw Error(
        fmt::format("`{}` is not a data, dump, restart, GSD or XYZ file. `lockstep convert` reads a table of beads",
                    request.input));
  }
  script::Session session(Options{});
  script::restore_from(session, io::read_sections(request.input), false);
  io::Configuration configuration;
  configuration.system = std::move(session.workspace.simulation.edit());
  configuration.step = session.workspace.simulation.step();
  return configuration;
}

/// The reader takes any column in place of the charge.
std::vector<double> dump_column(const RenderRequest& request, const io::Configuration& configuration) {
  io::DumpReading how;
  how.fields = {&*std::ranges::find(io::dump_fields(), "q", &io::DumpField::name)};
  how.labels["q"] = request.color;
  io::DumpReader reader({request.input}, how);
  const std::int64_t frame = request.reading.frame + (request.reading.frame < 0 ? configuration.frames_in_file : 0);
  for (std::int64_t passed = 0; passed <= frame; ++passed) reader.next_step();
  std::vector<double> values(configuration.system.atoms.size());
  for (const Atom& atom : reader.read().atoms)
    values[find_atom(configuration.system.atoms, atom.id).value()] = atom.charge;
  return values;
}

std::vector<double> column_values(const System& system, double (*value)(const System&, const Atom&)) {
  std::vector<double> values(system.atoms.size());
  std::ranges::transform(system.atoms, values.begin(), [&](const Atom& atom) { return value(system, atom); });
  return values;
}

AtomScale color_scale(const RenderRequest& request, const io::Configuration& configuration) {
  AtomScale scale{AtomScale::source_of(request.color)};
  if (scale.source == AtomScale::Source::element && configuration.type_names.empty())
    throw Error(fmt::format("`{}` names no elements", request.input));
  if (scale.source != AtomScale::Source::values) return scale;
  const io::AtomColumn* const column = io::find_atom_column(request.color);
  const bool is_dump =
      !is_restart_file(request.input) && io::format_of_file(request.input) == io::ConfigurationFormat::dump;
  if (request.color == "speed") {
    scale.values = column_values(configuration.system, [](const System& /*system*/, const Atom& atom) {
      return std::sqrt(picture::dot(atom.velocity, atom.velocity));
    });
  } else if (is_dump && (column == nullptr || request.color.starts_with('f'))) {
    scale.values = dump_column(request, configuration);
  } else if (column != nullptr) {
    scale.values = column_values(configuration.system, column->value);
  } else {
    throw Error(
        script::unsupported("attribute", request.color,
                            script::joined(script::names_in(io::atom_columns()), script::Names{"element", "speed"})));
  }
  return scale;
}

/// Balls that touch, or balls and sticks.
ImageStyle style_for(const RenderRequest& request, const System& system) {
  ImageStyle style = paper_style();
  const double spacing = picture::typical_spacing(system.atoms);
  style.atom_diameters.defaults = {system.bonds.empty() ? spacing : 0.7 * spacing};
  style.bond_diameter = 0.35 * spacing;
  style.bond_diameters.defaults = {style.bond_diameter};
  if (system.box.dimension == 3) style.view = {{{65}, {25}}};
  if (request.color == "mol") {
    style.color_map = picture::ColorMap::through(style.atom_colors.defaults);
    style.color_map.style = picture::ColorMap::Style::sequential;
    style.color_map.is_fractional = false;
  }
  for (const script::LookChange& change : request.changes) change(style, system);
  return style;
}

}  // namespace

std::string render(std::span<const std::string> words) {
  if (words.empty() || std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) return kRenderHelp;
  const RenderRequest request = parse_render(words);
  const picture::ImageFormat format = picture::image_format_of(request.output);
  if (format == picture::ImageFormat::ppm && !request.output.ends_with(".ppm"))
    throw Error(fmt::format("`{}` must end in .png, .jpg or .ppm", request.output));
  io::require_writable_folder({}, request.output);

  const io::Configuration configuration = read_to_render(request);
  const System& system = configuration.system;
  const ImageStyle style = style_for(request, system);
  for (const std::string& warning : style.warnings) fmt::print(stderr, "WARNING: {}\n", warning);
  std::vector<std::size_t> members(system.atoms.size());
  std::iota(members.begin(), members.end(), 0);
  AtomScale diameter;
  if (!system.spheres.empty() && style.atom_diameters.chosen.empty())
    diameter = {AtomScale::Source::values, column_values(system, io::find_atom_column("diameter")->value)};
  const auto no_variables = [](const std::string& name) -> double {
    throw Error(fmt::format("`v_{}` needs a script; give a number", name));
  };
  const picture::Scene scene =
      style.compose({system, std::move(members), color_scale(request, configuration), std::move(diameter),
                     configuration.type_names, picture::Bounds::of(system.box), no_variables});
  io::replace_file(request.output, encode(draw(scene), format));
  return fmt::format("Wrote {}: {} atoms and {} bonds at step {}\n", request.output, system.atoms.size(),
                     system.bonds.size(), configuration.step);
}

}  // namespace lockstep::cli
