#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/script/commands/output_arguments.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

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
  const auto found = workspace.outputs.dumps.find(id);
  if (found == workspace.outputs.dumps.end()) throw Error(undefined("dump", id, keys_of(workspace.outputs.dumps)));
  return found->second;
}

Action parse_dump(Arguments& arguments) {
  const std::string id = arguments.word("the dump's id");
  DumpRequest request = parse_group_and_style(arguments);
  const std::int64_t every = arguments.steps("the interval", 1);
  parse_file_and_columns(arguments, request);
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    for (const auto& [other_id, other] : workspace.outputs.dumps) {
      if (other_id != id && other.layout.path != request.layout.path) continue;
      throw Error(fmt::format("dump `{0}` has this id or file already; put `undump {0}` first", other_id));
    }
    workspace.outputs.dumps.emplace(id, request.make(session)).first->second.every = every;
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
    session.workspace.outputs.dumps.erase(id);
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
    dump.write_frame(session);
    dump.writer.close();
  };
}

constexpr Command kCommands[] = {
    {"dump", "ID GROUP atom N FILE | ID GROUP custom N FILE PROPERTY...", parse_dump},
    {"dump_modify",
     "ID [sort id|off|COLUMN] [format line|int|float|COLUMN FORMAT] [format none] [every N] [delay STEP] [pad N] "
     "[append|first|header|time|units|scale|image|flush|buffer|pbc yes|no]",
     parse_dump_modify},
    {"undump", "ID", parse_undump},
    {"write_dump", "GROUP atom|custom FILE [PROPERTY...] [modify KEYWORD...]", parse_write_dump},
};

}  // namespace

std::vector<Command> file_commands() { return joined(kCommands, data_file_commands()); }

}  // namespace lockstep::script
