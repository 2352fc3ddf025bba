#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/script/commands/output_arguments.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// True if reading like pairs back, with the style's cutoff, gives the same pairs.
bool like_pairs_suffice(const PairField& field) {
  return std::ranges::all_of(field.coefficients, [&](const auto& entry) {
    const auto& [types, pair] = entry;
    if (pair.cutoff != field.cutoff) return false;
    if (types.first == types.second) return true;
    const auto is_same = [&](int type) {
      const auto like = field.coefficients.find({type, type});
      return like != field.coefficients.end() && like->second.values == pair.values;
    };
    return is_same(types.first) && is_same(types.second);
  });
}

Action parse_write_data(Arguments& arguments) {
  const std::string path = parse_output_path(arguments);
  io::DataWriting request;
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"nocoeff", "pair", "nofix", "nolabelmap", "noinit"});
    if (keyword == "nocoeff") request.coefficients = false;
    if (keyword == "pair") request.every_pair = arguments.one_of("pair layout", {"ii", "ij"}) == "ij";
  }
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    io::DataWriting how = request;
    how.atom_style = workspace.atom_style;
    how.step = workspace.simulation.step();
    const System& system = workspace.simulation.system();
    if (how.coefficients && !how.every_pair && !like_pairs_suffice(system.force_field.pair)) {
      session.log.warn(
          "the data file leaves out the coefficients of unlike pairs and all cutoffs; `pair ij` keeps them");
    }
    io::write_data(session.files.for_writing(io::path_for_step(path, how.step)), how, system);
  };
}

constexpr Command kCommands[] = {
    {"write_data", "FILE [nocoeff] [pair ii|ij] [nofix] [nolabelmap] [noinit]", parse_write_data},
};

}  // namespace

std::vector<Command> data_file_commands() { return joined(kCommands); }

}  // namespace lockstep::script
