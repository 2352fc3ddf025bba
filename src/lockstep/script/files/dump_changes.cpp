// The keywords of `dump_modify`.
#include "lockstep/script/files/dump_changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "lockstep/io/text.hpp"
#include "lockstep/script/commands/output_arguments.hpp"
#include "lockstep/script/pictures/image_dump.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

constexpr int kLargestInt = std::numeric_limits<int>::max();

bool is_keyword(std::string_view word);

void require_style(const Dump& dump, DumpStyle style, std::string_view keyword) {
  if (dump.style == style) return;
  throw Error(fmt::format("`{}` belongs to dump style {}{}", keyword, kDumpStyleNames[static_cast<std::size_t>(style)],
                          style == DumpStyle::atom ? "; name the columns instead" : ""));
}

void require_text(const Dump& dump, std::string_view setting) {
  if (dump.style != DumpStyle::dcd && dump.style != DumpStyle::gsd) return;
  throw Error(fmt::format("the dump styles dcd and gsd do not support {}", setting));
}

/// From 0. `which` is a name, or a number that counts from the left or, if negative, from the right.
std::size_t find_column(const Dump& dump, const std::string& which) {
  const std::vector<AtomAttribute> attributes = dump.attributes();
  const Names names =
      dump.style == DumpStyle::atom ? Names{"id", "type", "x", "y", "z", "ix", "iy", "iz"} : names_in(attributes);
  const std::int64_t count = std::ssize(names);
  if (const std::optional<std::int64_t> number = io::parse_integer(which)) {
    if (*number != 0 && *number >= -count && *number <= count) return *number > 0 ? *number - 1 : count + *number;
    throw Error(fmt::format("there is no column {}; the dump has {}", which, count));
  }
  const auto found = std::ranges::find(names, which);
  if (found == names.end()) throw Error(undefined("column", which, names));
  return found - names.begin();
}

template <auto Member, class Value>
DumpChange setting(const Value& value) {
  return [value](Session& /*session*/, Dump& dump) {
    if constexpr (requires { dump.*Member; }) {
      dump.*Member = value;
    } else {
      dump.layout.*Member = value;
    }
  };
}

template <auto Member>
DumpChange parse_switch(Arguments& arguments, std::string_view keyword) {
  return setting<Member>(arguments.yes_or_no(keyword));
}

template <auto Member, DumpStyle Style>
DumpChange parse_style_switch(Arguments& arguments, std::string_view keyword) {
  return [keyword, value = arguments.yes_or_no(keyword)](Session& /*session*/, Dump& dump) {
    require_style(dump, Style, keyword);
    dump.*Member = value;
  };
}

void change_nothing(Session& /*session*/, Dump& /*dump*/) {}

/// Frames are always flushed, positions always wrapped, and there is one rank.
DumpChange parse_hint(Arguments& arguments, std::string_view keyword) {
  arguments.yes_or_no(keyword);
  return change_nothing;
}

DumpChange parse_only_no(Arguments& arguments, std::string_view keyword) {
  arguments.require_no(keyword);
  return change_nothing;
}

DumpChange parse_types(Arguments& arguments, std::string_view /*keyword*/) {
  arguments.one_of("way to show types", {"numeric"});
  return change_nothing;
}

DumpChange parse_every(Arguments& arguments, std::string_view keyword) {
  return setting<&Dump::schedule>(keyword == "every" ? Schedule::parse_steps(arguments)
                                                     : Schedule::parse_time(arguments));
}

DumpChange parse_delay(Arguments& arguments, std::string_view /*keyword*/) {
  return setting<&Dump::delay>(arguments.steps("the first step", -kLargestInt));
}

DumpChange parse_pbc(Arguments& arguments, std::string_view keyword) {
  return setting<&Dump::wraps>(arguments.yes_or_no(keyword));
}

DumpChange parse_pad(Arguments& arguments, std::string_view /*keyword*/) {
  return setting<&io::DumpLayout::step_digits>(static_cast<int>(arguments.integer("the number of digits", 0, 99)));
}

DumpChange parse_sort(Arguments& arguments, std::string_view /*keyword*/) {
  const bool by_id = arguments.accept("id") || arguments.accept("off");
  const int column = by_id ? 0 : static_cast<int>(arguments.integer("the column, if not id or off,", -9999, 9999));
  return [column](Session& /*session*/, Dump& dump) {
    if (column != 0) require_text(dump, "`sort` by a column");
    dump.layout.sort_column = column;
  };
}

DumpChange parse_append(Arguments& arguments, std::string_view keyword) {
  return [appends = arguments.yes_or_no(keyword)](Session& /*session*/, Dump& dump) {
    if (appends) require_text(dump, "`append yes`; name a new file");
    dump.layout.append = appends;
  };
}

DumpChange parse_label(Arguments& arguments, std::string_view keyword) {
  return [keyword, label = arguments.word("the label")](Session& /*session*/, Dump& dump) {
    require_style(dump, DumpStyle::local, keyword);
    dump.layout.label = label;
  };
}

DumpChange parse_checksum(Arguments& arguments, std::string_view keyword) {
  return [wanted = arguments.yes_or_no(keyword)](Session& /*session*/, Dump& dump) {
    if (dump.layout.compression.kind != io::Compression::Kind::zstd) throw Error("`checksum` belongs to .zst files");
    dump.layout.compression.with_checksum = wanted;
  };
}

DumpChange parse_compression_level(Arguments& arguments, std::string_view /*keyword*/) {
  return [level = arguments.count("the level", -kLargestInt)](Session& /*session*/, Dump& dump) {
    io::Compression changed = dump.layout.compression;
    if (changed.kind == io::Compression::Kind::none) throw Error("`compression_level` belongs to .gz and .zst files");
    changed.level = level;
    changed.check();
    dump.layout.compression = changed;
  };
}

DumpChange parse_skip(Arguments& arguments, std::string_view /*keyword*/) {
  const std::string name = arguments.name("the variable");
  if (!name.starts_with("v_")) throw SyntaxError(fmt::format("`skip` takes a variable, as v_name, not `{}`", name));
  return setting<&Dump::skip_variable>(name.substr(2));
}

DumpChange parse_maxfiles(Arguments& arguments, std::string_view /*keyword*/) {
  return [most = arguments.count("the number of files", -kLargestInt)](Session& /*session*/, Dump& dump) {
    if (!io::has_step_in_name(dump.layout.path)) throw Error("`maxfiles` needs a file name with a `*` for the step");
    dump.layout.most_files = most;
  };
}

DumpChange parse_dump_format(Arguments& arguments, std::string_view /*keyword*/) {
  const std::string_view next = arguments.peek();
  if (next == "none" || next == "line" || next == "int" || next == "float") {
    return [change = parse_format(arguments)](Session& /*session*/, Dump& dump) { change(dump.layout.formats); };
  }
  const std::string which = arguments.word("line, int, float or a column");
  const std::string text = arguments.word("the format");
  if (text.find(kSomeNumber) == std::string::npos) io::ColumnFormats().set("1", text);
  return [=](Session& /*session*/, Dump& dump) {
    dump.layout.formats.set(std::to_string(find_column(dump, which) + 1), text);
  };
}

DumpChange parse_colname(Arguments& arguments, std::string_view /*keyword*/) {
  if (arguments.accept("default")) return [](Session& /*session*/, Dump& dump) { dump.headings.clear(); };
  const std::string which = arguments.word("the column");
  return [which, heading = arguments.word("the column's name")](Session& /*session*/, Dump& dump) {
    dump.headings[find_column(dump, which)] = heading;
  };
}

/// The words alone do not show how many types there are, so the names end at the next keyword.
DumpChange parse_element(Arguments& arguments, std::string_view /*keyword*/) {
  std::vector<std::string> names{arguments.word("an element")};
  while (!arguments.empty() && !is_keyword(arguments.peek())) names.push_back(arguments.word("an element"));
  return [=](Session& session, Dump& dump) {
    if (dump.style == DumpStyle::atom) throw Error("`element` belongs to the dump styles custom, xyz, extxyz and gsd");
    const int types = session.workspace.definition().atom_types();
    if (std::ssize(names) != types) {
      throw Error(fmt::format("`element` takes one name for each of the {} atom types, but has {}, up to `{}`", types,
                              names.size(), io::excerpt(names.back())));
    }
    dump.elements = names;
  };
}

DumpChange parse_region(Arguments& arguments, std::string_view keyword) {
  return [keyword, name = arguments.word("the region")](Session& session, Dump& dump) {
    require_style(dump, DumpStyle::custom, keyword);
    if (name != "none") session.workspace.region(name);
    dump.region = name == "none" ? "" : name;
  };
}

DumpChange parse_thresh(Arguments& arguments, std::string_view keyword) {
  if (arguments.accept("none")) return [](Session& /*session*/, Dump& dump) { dump.thresholds.clear(); };
  return [keyword, threshold = Threshold(arguments)](Session& /*session*/, Dump& dump) {
    require_style(dump, DumpStyle::custom, keyword);
    dump.thresholds.push_back(threshold);
  };
}

struct Keyword {
  std::string_view name;
  DumpChange (*parse)(Arguments&, std::string_view keyword);
};

constexpr Keyword kKeywords[] = {
    {"append", parse_append},
    {"balance", parse_hint},
    {"buffer", parse_hint},
    {"checksum", parse_checksum},
    {"colname", parse_colname},
    {"compression_level", parse_compression_level},
    {"delay", parse_delay},
    {"element", parse_element},
    {"every", parse_every},
    {"every/time", parse_every},
    {"first", parse_switch<&Dump::first>},
    {"flush", parse_hint},
    {"forces", parse_style_switch<&Dump::with_forces, DumpStyle::extxyz>},
    {"format", parse_dump_format},
    {"header", parse_switch<&io::DumpLayout::with_header>},
    {"image", parse_style_switch<&Dump::with_image, DumpStyle::atom>},
    {"label", parse_label},
    {"mass", parse_style_switch<&Dump::with_masses, DumpStyle::extxyz>},
    {"maxfiles", parse_maxfiles},
    {"pad", parse_pad},
    {"pbc", parse_pbc},
    {"region", parse_region},
    {"scale", parse_style_switch<&Dump::scaled, DumpStyle::atom>},
    {"skip", parse_skip},
    {"sort", parse_sort},
    {"thresh", parse_thresh},
    {"time", parse_switch<&io::DumpLayout::with_time>},
    {"triclinic/general", parse_only_no},
    {"types", parse_types},
    {"units", parse_switch<&io::DumpLayout::with_units>},
    {"unwrap", parse_style_switch<&Dump::unwraps, DumpStyle::dcd>},
    {"vel", parse_style_switch<&Dump::with_velocities, DumpStyle::extxyz>},
};

Names dump_keywords() { return joined(names_in(std::span(kKeywords)), look_keywords()); }

bool is_keyword(std::string_view word) { return std::ranges::count(dump_keywords(), word) > 0; }

}  // namespace

DumpChange parse_dump_changes(Arguments& arguments) {
  std::vector<DumpChange> changes;
  do {
    const std::string_view name = arguments.keyword(dump_keywords());
    const Keyword* const keyword = std::ranges::find(kKeywords, name, &Keyword::name);
    changes.push_back((keyword == std::end(kKeywords) ? ImageDump::parse_change : keyword->parse)(arguments, name));
  } while (!arguments.empty());
  return [=](Session& session, Dump& dump) {
    for (const DumpChange& change : changes) change(session, dump);
  };
}

}  // namespace lockstep::script
