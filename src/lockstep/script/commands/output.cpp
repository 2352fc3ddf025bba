// Thermo output, dumps and data files. None of these commands edits the simulation.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// The changes that a `_modify` command lists, in order.
template <class Target>
using Changes = std::vector<std::function<void(Target&)>>;

std::function<void(io::ColumnFormats&)> parse_format(Arguments& arguments) {
  if (arguments.accept("none")) return [](io::ColumnFormats& formats) { formats = {}; };
  const std::string which = arguments.word("line, int, float or a column");
  const std::string text = arguments.word("the format");
  io::ColumnFormats().set(which, text);
  return [=](io::ColumnFormats& formats) { formats.set(which, text); };
}

Action parse_thermo(Arguments& arguments) {
  return [every = arguments.steps("the interval")](Session& session) { session.workspace.thermo_every = every; };
}

Action parse_thermo_style(Arguments& arguments) {
  const std::string_view name = arguments.one_of("thermo style", {"one", "multi", "custom"});
  ThermoStyle style;
  if (name == "custom") {
    do {
      style.columns.emplace_back(arguments.word("a keyword"));
    } while (!arguments.empty());
  } else {
    style = name == "one" ? ThermoStyle::one() : ThermoStyle::multi();
  }
  return [=](Session& session) {
    if (std::exchange(session.workspace.thermo, style).is_modified) {
      session.log.warn("`thermo_style` discards the settings of an earlier `thermo_modify`; repeat them after it");
    }
  };
}

Action parse_thermo_modify(Arguments& arguments) {
  Changes<ThermoStyle> changes;
  do {
    const std::string_view keyword = arguments.keyword({"norm", "flush", "line", "format", "lost", "lost/bond"});
    if (keyword == "format") {
      changes.emplace_back([change = parse_format(arguments)](ThermoStyle& style) { change(style.formats); });
    } else if (keyword.starts_with("lost")) {
      // A periodic box loses neither atoms nor bonds.
      arguments.one_of("response", {"error", "warn", "ignore"});
    } else if (keyword == "line") {
      const bool multi_line = arguments.one_of("line style", {"one", "multi"}) == "multi";
      changes.emplace_back([=](ThermoStyle& style) { style.multi_line = multi_line; });
    } else {
      const auto flag = keyword == "norm" ? &ThermoStyle::normalise : &ThermoStyle::flush;
      changes.emplace_back([flag, value = arguments.yes_or_no(keyword)](ThermoStyle& style) { style.*flag = value; });
    }
  } while (!arguments.empty());
  return [=](Session& session) {
    for (const auto& change : changes) change(session.workspace.thermo);
    session.workspace.thermo.is_modified |= !changes.empty();
  };
}

std::string parse_output_path(Arguments& arguments) {
  std::string path = arguments.word("the file");
  for (const std::string_view ending : {".gz", ".zst", ".bin", ".lammpsbin", ".mpiio"}) {
    if (path.ends_with(ending))
      throw SyntaxError(fmt::format("`{}` files are not supported; name a text file", ending));
  }
  if (path.find('%') != std::string::npos) throw SyntaxError("a file for each rank, with `%`, is not supported");
  return path;
}

void choose_atom_style_columns(Dump& dump) {
  Names names = dump.scaled ? Names{"id", "type", "xs", "ys", "zs"} : Names{"id", "type", "x", "y", "z"};
  if (dump.with_image) names.insert(names.end(), {"ix", "iy", "iz"});
  dump.layout.columns.clear();
  for (const std::string_view name : names) dump.layout.columns.push_back(io::find_atom_column(name));
}

struct DumpRequest {
  std::string group;
  bool is_atom_style = false;
  io::DumpLayout layout;

  Dump make(const Session& session) const {
    const Workspace& workspace = session.workspace;
    workspace.require_box();
    Dump dump;
    dump.group = workspace.groups.find(group);
    dump.is_atom_style = is_atom_style;
    dump.layout = layout;
    dump.layout.places = session.files;
    if (is_atom_style) choose_atom_style_columns(dump);
    return dump;
  }
};

DumpRequest parse_group_and_style(Arguments& arguments) {
  DumpRequest request;
  request.group = arguments.word("the group");
  request.is_atom_style = arguments.one_of("dump style", {"atom", "custom"}) == "atom";
  return request;
}

void parse_file_and_columns(Arguments& arguments, DumpRequest& request) {
  request.layout.path = parse_output_path(arguments);
  if (request.is_atom_style) return;
  const Names names = names_in(io::atom_columns());
  do {
    request.layout.columns.push_back(&io::atom_columns()[arguments.index_among("dump column", names)]);
  } while (!arguments.empty() && arguments.peek() != "modify");
}

std::function<void(Dump&)> parse_dump_switch(std::string_view keyword, bool value) {
  return [=](Dump& dump) {
    if (keyword == "append") dump.layout.append = value;
    if (keyword == "header") dump.layout.with_header = value;
    if (keyword == "time") dump.layout.with_time = value;
    if (keyword == "units") dump.layout.with_units = value;
    if (keyword == "first") dump.first = value;
    // `flush`, `buffer` and `pbc` change nothing: frames are always flushed, and positions always wrapped.
    if (keyword != "scale" && keyword != "image") return;
    if (!dump.is_atom_style)
      throw Error(fmt::format("`{}` belongs to dump style atom; name the columns instead", keyword));
    (keyword == "scale" ? dump.scaled : dump.with_image) = value;
    choose_atom_style_columns(dump);
  };
}

std::function<void(Dump&)> parse_dump_change(Arguments& arguments) {
  const std::string_view keyword =
      arguments.keyword({"sort", "format", "every", "delay", "pad", "append", "first", "header", "time", "units",
                         "scale", "image", "flush", "buffer", "pbc"});
  if (keyword == "format") return [change = parse_format(arguments)](Dump& dump) { change(dump.layout.formats); };
  if (keyword == "every") return [every = arguments.steps("the interval", 1)](Dump& dump) { dump.every = every; };
  if (keyword == "delay") return [delay = arguments.steps("the first step")](Dump& dump) { dump.delay = delay; };
  if (keyword == "pad") {
    const auto digits = static_cast<int>(arguments.integer("the number of digits", 0, 99));
    return [=](Dump& dump) { dump.layout.step_digits = digits; };
  }
  if (keyword == "sort") {
    const bool by_id = arguments.accept("id") || arguments.accept("off");
    const int column = by_id ? 0 : static_cast<int>(arguments.integer("the column, if not id or off,", -9999, 9999));
    return [=](Dump& dump) { dump.layout.sort_column = column; };
  }
  return parse_dump_switch(keyword, arguments.yes_or_no(keyword));
}

Changes<Dump> parse_dump_changes(Arguments& arguments) {
  Changes<Dump> changes{parse_dump_change(arguments)};
  while (!arguments.empty()) changes.push_back(parse_dump_change(arguments));
  return changes;
}

Dump& find_dump(Workspace& workspace, const std::string& id) {
  const auto found = workspace.dumps.find(id);
  if (found == workspace.dumps.end()) throw Error(undefined("dump", id, keys_of(workspace.dumps)));
  return found->second;
}

Action parse_dump(Arguments& arguments) {
  const std::string id = arguments.word("the dump's id");
  DumpRequest request = parse_group_and_style(arguments);
  const std::int64_t every = arguments.steps("the interval", 1);
  parse_file_and_columns(arguments, request);
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    for (const auto& [other_id, other] : workspace.dumps) {
      if (other_id != id && other.layout.path != request.layout.path) continue;
      throw Error(fmt::format("dump `{0}` has this id or file already; put `undump {0}` first", other_id));
    }
    workspace.dumps.emplace(id, request.make(session)).first->second.every = every;
  };
}

Action parse_dump_modify(Arguments& arguments) {
  const std::string id = arguments.word("the dump's id");
  return [id, changes = parse_dump_changes(arguments)](Session& session) {
    Dump& dump = find_dump(session.workspace, id);
    for (const auto& change : changes) change(dump);
  };
}

Action parse_undump(Arguments& arguments) {
  return [id = arguments.word("the dump's id")](Session& session) {
    find_dump(session.workspace, id).writer.close();
    session.workspace.dumps.erase(id);
  };
}

Action parse_write_dump(Arguments& arguments) {
  DumpRequest request = parse_group_and_style(arguments);
  parse_file_and_columns(arguments, request);
  const Changes<Dump> changes = arguments.accept("modify") ? parse_dump_changes(arguments) : Changes<Dump>();
  return [=](Session& session) {
    Dump dump = request.make(session);
    for (const auto& change : changes) change(dump);
    dump.writer.prepare(dump.layout);
    session.workspace.write_frame(dump);
    dump.writer.close();
  };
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
    if (how.coefficients && !how.every_pair && !like_pairs_suffice(system.force_field.pair)) {
      session.log.warn(
          "the data file leaves out the coefficients of unlike pairs and all cutoffs; `pair ij` keeps them");
    }
    io::write_data(session.files.for_writing(io::path_for_step(path, how.step)), how, system);
  };
}

constexpr Command kCommands[] = {
    {"thermo", "N", parse_thermo},
    {"thermo_style", "one | multi | custom KEYWORD...", parse_thermo_style},
    {"thermo_modify",
     "[norm|flush yes|no] [line one|multi] [format line|int|float|COLUMN FORMAT] [format none] "
     "[lost|lost/bond error|warn|ignore]",
     parse_thermo_modify},
    {"dump", "ID GROUP atom N FILE | ID GROUP custom N FILE PROPERTY...", parse_dump},
    {"dump_modify",
     "ID [sort id|off|COLUMN] [format line|int|float|COLUMN FORMAT] [format none] [every N] [delay STEP] [pad N] "
     "[append|first|header|time|units|scale|image|flush|buffer|pbc yes|no]",
     parse_dump_modify},
    {"undump", "ID", parse_undump},
    {"write_dump", "GROUP atom|custom FILE [PROPERTY...] [modify KEYWORD...]", parse_write_dump},
    {"write_data", "FILE [nocoeff] [pair ii|ij] [nofix] [nolabelmap] [noinit]", parse_write_data},
};

}  // namespace

std::span<const Command> output_commands() { return kCommands; }

}  // namespace lockstep::script
