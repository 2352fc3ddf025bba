#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/commands/output_arguments.hpp"
#include "lockstep/script/files/commands.hpp"
#include "lockstep/script/files/dump_changes.hpp"
#include "lockstep/script/local/local_compute.hpp"
#include "lockstep/script/pictures/image_dump.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

io::DumpFormat format_of(DumpStyle style) {
  using enum io::DumpFormat;
  return std::array{native, native, xyz, extxyz, local, dcd, gsd}[static_cast<std::size_t>(style)];
}

std::vector<AtomAttribute> resolved_locally(Session& session, const AtomAttribute& attribute) {
  if (attribute.name == "index") return {attribute};
  std::vector<AtomAttribute> each;
  for (const Reference& one : spread_local(session, attribute.reference)) each.push_back({one.text(), nullptr, one});
  return each;
}

AtomAttribute parse_local_column(Arguments& arguments) {
  if (Reference::begins(arguments.peek())) return AtomAttribute::parse(arguments);
  return {std::string(arguments.one_of("column of a local dump, other than c_ID,", {"index"}))};
}

struct DumpRequest {
  std::string group;
  DumpStyle style = DumpStyle::custom;
  io::Compression compression;
  std::string path;
  std::vector<AtomAttribute> attributes;
  std::string_view picture_style;  ///< image or movie, which choose their atoms as custom does
  DumpChange add_pictures;

  Dump make(Session& session) const {
    session.workspace.require_box();
    Dump dump;
    dump.style = style;
    dump.group = session.workspace.groups.find(group);
    dump.layout.path = path;
    dump.layout.places = session.files;
    dump.layout.format = format_of(style);
    dump.layout.compression = compression;
    for (const AtomAttribute& attribute : attributes) {
      for (AtomAttribute& one :
           style == DumpStyle::local ? resolved_locally(session, attribute) : attribute.resolved(session)) {
        dump.custom_attributes.push_back(std::move(one));
      }
    }
    if (add_pictures) add_pictures(session, dump);
    return dump;
  }
};

DumpRequest parse_group_and_style(Arguments& arguments) {
  DumpRequest request;
  request.group = arguments.word("the group");
  const Names plain(kDumpStyleNames.begin(), kDumpStyleNames.end());
  Names names = plain;
  names.insert(names.end(), {"image", "movie", "atom/gz", "atom/zstd", "custom/gz", "custom/zstd", "xyz/gz", "xyz/zstd",
                             "local/gz", "local/zstd"});
  const std::string_view name = arguments.one_of("dump style", names);
  if (name == "image" || name == "movie") {
    request.picture_style = name;
    return request;
  }
  request.style = static_cast<DumpStyle>(std::ranges::find(plain, name.substr(0, name.find('/'))) - plain.begin());
  if (name.ends_with("/gz")) request.compression.kind = io::Compression::Kind::gzip;
  if (name.ends_with("/zstd")) request.compression.kind = io::Compression::Kind::zstd;
  return request;
}

void parse_file_and_columns(Arguments& arguments, DumpRequest& request) {
  request.path = parse_output_path(arguments);
  if (!request.picture_style.empty()) {
    request.add_pictures = ImageDump::parse(arguments, request.path, request.picture_style == "movie");
    return;
  }
  if (request.compression.kind == io::Compression::Kind::none)
    request.compression = io::Compression::for_name(request.path);
  if (request.compression.kind != io::Compression::Kind::none &&
      (request.style == DumpStyle::dcd || request.style == DumpStyle::gsd)) {
    throw SyntaxError("DCD and GSD files cannot be compressed");
  }
  const bool is_local = request.style == DumpStyle::local;
  if (request.style != DumpStyle::custom && !is_local) return;
  do {
    request.attributes.push_back(is_local ? parse_local_column(arguments) : AtomAttribute::parse(arguments));
  } while (!arguments.empty() && arguments.peek() != "modify");
  if (std::ranges::count(request.attributes, "index", &AtomAttribute::name) == std::ssize(request.attributes)) {
    throw SyntaxError("a local dump needs a column of a compute, such as c_bonds[*]");
  }
}

Dump& find_dump(Workspace& workspace, const std::string& id) {
  const auto found = workspace.outputs.dumps.find(id);
  if (found == workspace.outputs.dumps.end()) throw missing("dump", id, keys_of(workspace.outputs.dumps));
  return found->second;
}

Action parse_dump(Arguments& arguments) {
  const std::string id = arguments.word("the dump's id");
  DumpRequest request = parse_group_and_style(arguments);
  const std::int64_t interval = arguments.steps("the interval", 1);
  parse_file_and_columns(arguments, request);
  if (request.picture_style == "image" && !io::has_step_in_name(request.path)) {
    throw Error("`dump image` writes a file for each frame, so its name needs a `*` for the step");
  }
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    for (const auto& [other_id, other] : workspace.outputs.dumps) {
      if (other_id != id && other.layout.path != request.path) continue;
      throw Mistake(fmt::format("dump `{0}` has this id or file already; put `undump {0}` first", other_id));
    }
    Dump& dump = workspace.outputs.dumps.emplace(id, request.make(session)).first->second;
    dump.schedule = Schedule::every(interval);
    dump.layout.interval = interval;
    dump.writer.attach(dump.layout);
  };
}

Action parse_dump_modify(Arguments& arguments) {
  const std::string id = arguments.word("the dump's id");
  return [id, change = parse_dump_changes(arguments)](Session& session) {
    change(session, find_dump(session.workspace, id));
  };
}

Action parse_undump(Arguments& arguments) {
  return [id = arguments.word("the dump's id")](Session& session) {
    find_dump(session.workspace, id).close();
    session.workspace.outputs.dumps.erase(id);
  };
}

Action parse_write_dump(Arguments& arguments) {
  DumpRequest request = parse_group_and_style(arguments);
  parse_file_and_columns(arguments, request);
  const DumpChange change = arguments.accept("modify") ? parse_dump_changes(arguments) : DumpChange();
  return [=](Session& session) {
    Dump dump = request.make(session);
    if (change) change(session, dump);
    dump.prepare(session);
    dump.write_frame(session);
    dump.close();
  };
}

constexpr Command kDumpCommands[] = {
    {"dump",
     "ID GROUP atom|xyz|extxyz|dcd|gsd N FILE | ID GROUP custom N FILE PROPERTY|element|c_ID|f_ID|v_NAME... | "
     "ID GROUP local N FILE index|c_ID... (atom, xyz, custom and local also with /gz or /zstd) | "
     "ID GROUP image|movie N FILE COLOR DIAMETER [atom|fsaa yes|no] [adiam D] [bond atom|type|none D|atom|type|none] "
     "[size W H] [view THETA PHI] [center s|d X Y Z] [up X Y Z] [zoom Z] [box yes|no D] [axes yes|no L D] [shiny S] "
     "[ssao yes|no SEED S]",
     parse_dump},
    {"dump_modify",
     "ID [sort id|off|COLUMN] [format line|int|float|COLUMN FORMAT] [format none] [colname COLUMN NAME] "
     "[colname default] [element NAME...] [every N|v_NAME] [every/time TIME|v_NAME] [delay STEP] [skip v_NAME] "
     "[region ID|none] [thresh ATTRIBUTE OPERATOR VALUE|LAST] [thresh none] [pad N] [maxfiles N] [types numeric] "
     "[label WORD] [compression_level N] [unwrap|vel|forces|mass|checksum yes|no] "
     "[append|first|header|time|units|scale|image|flush|buffer|pbc|balance yes|no] [triclinic/general no] "
     "[acolor|bcolor TYPES COLOR] [adiam|bdiam TYPES D] [amap LO HI STYLE DELTA N ENTRY...] "
     "[backcolor|boxcolor COLOR] [color NAME R G B] [framerate|bitrate RATE]",
     parse_dump_modify},
    {"undump", "ID", parse_undump},
    {"write_dump", "GROUP STYLE FILE [ATTRIBUTE...] [modify KEYWORD...]", parse_write_dump},
};

}  // namespace

std::vector<Command> file_commands() {
  return joined(kDumpCommands, dump_reading_commands(), restart_commands(), data_file_commands());
}

}  // namespace lockstep::script
