// Commands that tune LAMMPS's machinery. They are checked and accepted, since nothing they say can change a result.
#include "lockstep/script/commands/language.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

void do_nothing(Session& /*session*/) {}

Action parse_neighbor(Arguments& arguments) {
  const double skin = arguments.non_negative("the skin");
  arguments.one_of("neighbor style", {"bin", "nsq", "multi", "multi/old"});
  return [=](Session& session) { session.workspace.simulation.set_skin(skin); };
}

Action parse_comm_modify(Arguments& arguments) {
  do {
    const std::string_view keyword =
        arguments.keyword({"mode", "cutoff", "cutoff/multi", "cutoff/multi/old", "reduce/multi", "group", "vel"});
    if (keyword == "mode") arguments.one_of("mode", {"single", "multi", "multi/old"});
    if (keyword.starts_with("cutoff/multi")) arguments.type_range("the collection");
    if (keyword.starts_with("cutoff")) arguments.non_negative("the cutoff");
    if (keyword == "group") arguments.word("the group");
    if (keyword == "vel") arguments.yes_or_no(keyword);
  } while (!arguments.empty());
  return do_nothing;
}

Action parse_box(Arguments& arguments) {
  do {
    arguments.keyword({"tilt"});
    arguments.one_of("limit of the tilts", {"small", "large"});
  } while (!arguments.empty());
  return do_nothing;
}

Action parse_comm_style(Arguments& arguments) {
  arguments.one_of("comm style", {"brick", "tiled"});
  return do_nothing;
}

Action parse_atom_modify(Arguments& arguments) {
  do {
    const std::string_view keyword = arguments.keyword({"id", "map", "first", "sort"});
    if (keyword == "id") arguments.yes_or_no(keyword);
    if (keyword == "map") arguments.one_of("map style", {"yes", "array", "hash"});
    if (keyword == "first") arguments.word("the group");
    if (keyword == "sort") {
      arguments.steps("the interval");
      arguments.non_negative("the bin size");
    }
  } while (!arguments.empty());
  return do_nothing;
}

Action parse_newton(Arguments& arguments) {
  arguments.yes_or_no("newton");
  if (!arguments.empty()) arguments.yes_or_no("newton");
  return do_nothing;
}

void skip_grid(Arguments& arguments) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!arguments.accept("*")) arguments.count("the number of processors");
  }
}

Action parse_processors(Arguments& arguments) {
  skip_grid(arguments);
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"grid", "map", "numa_nodes"});
    if (keyword == "map") arguments.word("the mapping");
    if (keyword == "numa_nodes") arguments.count("the number of NUMA nodes");
    if (keyword != "grid") continue;
    const std::string_view grid = arguments.one_of("grid style", {"onelevel", "twolevel", "numa", "custom"});
    if (grid == "custom") arguments.word("the file");
    if (grid != "twolevel") continue;
    arguments.count("the number of cores in a node");
    skip_grid(arguments);
  }
  return do_nothing;
}

Action parse_balance(Arguments& arguments) {
  arguments.non_negative("the threshold");
  skip_balance_settings(arguments);
  return do_nothing;
}

Action parse_accelerator(Arguments& arguments) {
  arguments.word("the accelerator");
  arguments.rest();
  return do_nothing;
}

constexpr Command kHintCommands[] = {
    {"neighbor", "SKIN bin|nsq|multi", parse_neighbor},
    {"comm_modify", "[mode single|multi] [cutoff R] [cutoff/multi N R] [reduce/multi] [group ID] [vel yes|no]",
     parse_comm_modify},
    {"box", "tilt small|large", parse_box},
    {"comm_style", "brick|tiled", parse_comm_style},
    {"atom_modify", "[id yes|no] [map yes|array|hash] [first GROUP] [sort N SIZE]", parse_atom_modify},
    {"newton", "on|off [on|off]", parse_newton},
    {"processors", "PX PY PZ [grid onelevel|twolevel N CX CY CZ|numa|custom FILE] [map STYLE] [numa_nodes N]",
     parse_processors},
    {"balance", "THRESHOLD ARGUMENT...", parse_balance},
    {"package", "NAME ARGUMENT...", parse_accelerator},
    {"suffix", "NAME ARGUMENT...", parse_accelerator},
};

}  // namespace

void skip_balance_settings(Arguments& arguments) {
  for (const std::string& word : arguments.rest()) {
    if (word == "out") throw SyntaxError("`out` is not supported: there are no subdomains to write");
  }
}

std::vector<Command> hint_commands() { return joined(kHintCommands); }

}  // namespace lockstep::script
