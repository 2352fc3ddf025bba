#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/io/compression.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/coefficients.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/molecule.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/check/rehearsal.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/commands/lengths.hpp"
#include "lockstep/script/commands/output_arguments.hpp"

namespace lockstep::script {
namespace {

struct ReadRequest {
  std::string path;
  io::DataReading how;
  bool appends = false;
  bool lacks_molecule_offset = false;
  std::optional<std::string> group;
};

void parse_addition(Arguments& arguments, ReadRequest& request) {
  request.how.adds = true;
  request.appends = arguments.accept("append");
  if (request.appends || arguments.accept("merge")) return;
  request.how.id_offset = arguments.count("`append`, `merge` or the offset of the ids", 0);
  const std::string_view next = arguments.peek();
  request.lacks_molecule_offset = !io::parse_real(next) && next.find(kSomeNumber) == std::string_view::npos;
  if (!request.lacks_molecule_offset) request.how.molecule_offset = arguments.count("the offset of the molecules", 0);
}

io::TypeCounts parse_type_offsets(Arguments& arguments) {
  std::array<int, 5> offsets{};
  for (int& offset : offsets) offset = static_cast<int>(arguments.integer("an offset of types", 0, kMostBondTypes));
  return {offsets[0], offsets[1], offsets[2], offsets[3], offsets[4]};
}

io::DataReading reading_for(const Workspace& workspace, const ReadRequest& request) {
  const System& system = workspace.definition();
  io::DataReading how = request.how;
  how.atom_style = workspace.atom_style;
  if (workspace.skips_pair_coefficients) how.pair_coefficients = false;
  const std::array skips{workspace.skips_bond_coefficients, workspace.skips_angle_coefficients,
                         workspace.skips_dihedral_coefficients, workspace.skips_improper_coefficients};
  for (std::size_t kind = 0; kind < skips.size(); ++kind) {
    if (skips[kind]) how.link_coefficients[kind] = false;
  }
  if (request.lacks_molecule_offset && io::has_molecules(how.atom_style)) {
    throw Error("these atoms have molecules, so `add` takes two offsets: of the ids and of the molecules");
  }
  if (system.box.dimension == 2 && how.shift[2] != 0) throw Error("in two dimensions the shift along z must be 0");
  if (request.appends && !system.atoms.empty()) {
    LastIds last;
    last.cover(system.atoms);
    how.id_offset = last.atom;
    how.molecule_offset = last.molecule;
  }
  return how;
}

void read_data(Session& session, const ReadRequest& request) {
  Workspace& workspace = session.workspace;
  if (request.how.adds) workspace.require_box();
  if (!request.how.adds && workspace.has_box) {
    throw Mistake("there is a box already; `add append` adds the file's atoms to it, and `clear` discards it",
                  Doubts::kBox);
  }
  require_style_for(workspace, request.how.extra_types);
  io::DataReading how = reading_for(workspace, request);
  how.stops_at_atoms = session.rehearsal != nullptr && session.rehearsal->skims_data_file(request.path);
  session.log.write("Reading data file ...\n");
  workspace.simulation.stow();
  // Copies, so that a bad file leaves no half-read system behind.
  System system = workspace.simulation.system();
  Groups groups = workspace.groups;
  if (request.group) how.groups |= groups.find_or_add(*request.group);
  const std::string file = session.files.for_reading(request.path);
  for (const std::string& warning : io::read_data(file, how, system)) session.log.warn(warning);
  workspace.edit() = std::move(system);
  workspace.groups = groups;
  workspace.has_box = true;
  log_contents(session);
}

Action parse_read_data(Arguments& arguments) {
  ReadRequest request;
  request.path = arguments.word("the file");
  io::DataReading& how = request.how;
  bool needs_add = false;
  while (!arguments.empty()) {
    if (accept_capacity_hint(arguments)) continue;
    const std::string_view keyword = arguments.one_of(
        "keyword (a file name with spaces goes in quotes)",
        {"add", "offset", "shift", "group", "nocoeff", "extra/atom/types", "extra/bond/types", "extra/angle/types",
         "extra/dihedral/types", "extra/improper/types", "extra/bond/per/atom", "extra/special/per/atom"});
    if (keyword == "add") parse_addition(arguments, request);
    if (keyword == "offset") how.type_offsets = parse_type_offsets(arguments);
    if (keyword == "shift") how.shift = parse_vector(arguments, "a component of the shift");
    if (keyword == "group") request.group = arguments.word("the group");
    if (keyword == "nocoeff") {
      how.pair_coefficients = false;
      how.link_coefficients = {};
    }
    if (keyword.ends_with("/types")) parse_type_count(arguments, keyword, how.extra_types);
    needs_add = needs_add || keyword == "offset" || keyword == "shift";
  }
  if (needs_add && !how.adds) throw SyntaxError("`offset` and `shift` need `add`, and a box to add to");
  if (how.adds && how.extra_types != io::TypeCounts{}) {
    throw Error("the numbers of types are fixed with the box; give `extra/.../types` to the first read_data");
  }
  return [=](Session& session) { read_data(session, request); };
}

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
    const PairField& pair = system.force_field.pair;
    if (how.coefficients && !how.every_pair && has_coefficient_rows(pair) && !like_pairs_suffice(pair)) {
      session.log.warn(
          "the data file leaves out the coefficients of unlike pairs and all cutoffs; `pair ij` keeps them");
    }
    io::write_data(io::Compression::for_name(path).applied_to(session.files.open(io::path_for_step(path, how.step))),
                   how, system);
  };
}

constexpr Command kDataFileCommands[] = {
    {"read_data",
     "FILE [add append|merge|ID_OFFSET [MOLECULE_OFFSET]] [offset ATOM BOND ANGLE DIHEDRAL IMPROPER] [shift X Y Z] "
     "[group ID] [nocoeff] [extra/KIND/types N] [extra/KIND/per/atom N]",
     parse_read_data},
    {"write_data", "FILE [nocoeff] [pair ii|ij] [nofix] [nolabelmap] [noinit]", parse_write_data},
};

}  // namespace

std::vector<Command> data_file_commands() { return joined(kDataFileCommands); }

}  // namespace lockstep::script
