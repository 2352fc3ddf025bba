#include "lockstep/script/files/frame_loading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/renumber.hpp"
#include "lockstep/model/spheres.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

void parse_keyword(Arguments& arguments, FrameLoading& loading) {
  const std::string_view keyword =
      arguments.one_of("field or keyword",
                       {"box", "timestep", "replace", "purge", "trim", "add", "label", "scaled", "wrapped", "format"});
  if (keyword == "box") loading.sets_box = arguments.yes_or_no(keyword);
  if (keyword == "timestep") loading.sets_step = arguments.yes_or_no(keyword);
  if (keyword == "replace") loading.replaces = arguments.yes_or_no(keyword);
  if (keyword == "purge") loading.purges = arguments.yes_or_no(keyword);
  if (keyword == "trim") loading.trims = arguments.yes_or_no(keyword);
  if (keyword == "scaled") loading.reading.scaled = arguments.yes_or_no(keyword);
  if (keyword == "wrapped") loading.reading.wrapped = arguments.yes_or_no(keyword);
  if (keyword == "format") {
    loading.reading.format = static_cast<io::DumpFormat>(arguments.index_among("dump format", {"native", "xyz"}));
  }
  if (keyword == "add") {
    using enum FrameLoading::Adding;
    loading.adding = arguments.accept("keep") ? with_own_ids : arguments.yes_or_no(keyword) ? with_new_ids : no;
  }
  if (keyword == "label") {
    Names names{"id", "type"};
    for (const io::DumpField* const field : loading.reading.fields) names.push_back(field->name);
    const std::string field(arguments.one_of("field to label", names));
    loading.reading.labels[field] = arguments.word("the column's name");
  }
}

void check_xyz(const FrameLoading& loading) {
  if (loading.sets_box) throw SyntaxError("an XYZ file has no box; put `box no` before `format xyz`");
  if (!loading.reading.labels.empty()) throw SyntaxError("the columns of an XYZ file have no names for `label`");
  for (const io::DumpField* const field : loading.reading.fields) {
    if (!field->is_coordinate()) throw SyntaxError(fmt::format("an XYZ file has x, y and z, but no {}", field->name));
  }
}

void add_atoms(System& system, const std::vector<Atom>& atoms, bool with_new_ids) {
  if (atoms.empty()) return;
  std::int64_t last_id = system.atoms.empty() ? 0 : system.atoms.back().id;
  if (with_new_ids && last_id + std::ssize(atoms) > kLargestAtomId) {
    throw Error(fmt::format("the new atoms would get ids above {}; `add keep` keeps their own", kLargestAtomId));
  }
  for (Atom atom : atoms) {
    if (with_new_ids) atom.id = static_cast<AtomId>(++last_id);
    system.atoms.push_back(atom);
  }
  sort_atoms(system);
}

Box with_shape_of(const Box& read, Box box) {
  box.lo = read.lo;
  box.hi = read.hi;
  box.tilt = read.tilt;
  box.is_triclinic = box.is_triclinic || read.is_triclinic;
  open_box(box);
  return box;
}

}  // namespace

FrameLoading FrameLoading::parse(Arguments& arguments) {
  FrameLoading loading;
  const std::span<const io::DumpField> known = io::dump_fields();
  std::vector<const io::DumpField*>& fields = loading.reading.fields;
  do {
    const io::DumpField* const field = &known[arguments.index_among("field", names_in(known))];
    if (std::ranges::count(fields, field) > 0) throw SyntaxError(fmt::format("`{}` is listed twice", field->name));
    fields.push_back(field);
  } while (std::ranges::count(known, arguments.peek(), &io::DumpField::name) > 0);
  while (!arguments.empty()) parse_keyword(arguments, loading);
  if (loading.reading.format == io::DumpFormat::xyz) check_xyz(loading);
  return loading;
}

io::DumpReader FrameLoading::open(Session& session, const std::vector<std::string>& paths) const {
  const Workspace& workspace = session.workspace;
  workspace.require_box();
  for (const io::DumpField* const field : reading.fields) {
    if (field->axis >= workspace.definition().box.dimension) {
      throw Error(fmt::format("a two-dimensional system has no `{}`; leave that field out", field->name));
    }
    if (field->name == "q") io::require_charges(workspace.atom_style);
  }
  io::DumpReading how = reading;
  if (adding != Adding::no) how.atom_types = workspace.definition().atom_types();
  std::vector<std::string> places;
  places.reserve(paths.size());
  for (const std::string& path : paths) places.push_back(session.files.for_reading(path));
  return {std::move(places), std::move(how)};
}

FrameLoading::Counts FrameLoading::load(Session& session, const io::DumpFrame& frame) const {
  const Box box =
      sets_box ? with_shape_of(frame.box, session.workspace.definition().box) : session.workspace.definition().box;
  System& system = session.workspace.edit();
  Counts counts{.before = system.atoms.size(), .purged = purges ? system.atoms.size() : 0};
  if (purges) erase_atoms(system, std::vector<bool>(counts.before, true));
  std::vector<bool> is_absent(system.atoms.size(), true);
  std::vector<Atom> new_atoms;
  for (const Atom& read : frame.atoms) {
    const std::optional<std::size_t> index = find_atom(system.atoms, read.id);
    if (index) is_absent[*index] = false;
    if (index ? !replaces : adding == Adding::no) continue;
    Atom& atom = index ? system.atoms[*index] : new_atoms.emplace_back(read);
    for (const io::DumpField* const field : reading.fields) field->copy(read, atom);
    if (frame.is_unwrapped) atom.image = {};
    if (index) ++counts.replaced;
  }
  if (trims) counts.trimmed = std::ranges::count(is_absent, true);
  if (counts.trimmed > 0) erase_atoms(system, is_absent);
  counts.added = new_atoms.size();
  add_atoms(system, new_atoms, adding == Adding::with_new_ids);
  system.box = box;
  settle_masses(system);
  wrap_atoms(system);
  shrink_box(system);
  return counts;
}

void warn_of_mismatch(Session& session, const io::DumpFrame& frame) {
  const System& system = session.workspace.definition();
  const auto compare = [&](std::string_view what, std::string_view theirs, std::string_view ours) {
    if (theirs.empty() || theirs == ours) return;
    session.log.warn(
        fmt::format("the dump has the {} `{}`, and this system keeps its own, `{}`", what, io::excerpt(theirs), ours));
  };
  compare("boundaries", frame.boundary, io::boundary_flags(system.box));
  compare("units", frame.units, system.units.name);
}

}  // namespace lockstep::script
