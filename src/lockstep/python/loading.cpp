#include "lockstep/python/loading.hpp"

#include <utility>

#include "lockstep/io/formats/configuration.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::python {

std::vector<std::vector<std::string>> load_file(script::Session& session, const std::string& path, std::int64_t frame,
                                                bool keeps_atom_style) {
  script::Workspace& workspace = session.workspace;
  workspace.require_no_box();
  const System& before = workspace.definition();
  const std::string file = session.files.for_reading(path);

  io::ConfigurationReading how;
  how.format = io::format_of_file(file);
  how.frame = frame;
  how.units = before.units;
  how.faces = before.box.faces;
  if (keeps_atom_style) how.atom_style = workspace.atom_style;
  if (before.box.dimension == 2) how.dimension = 2;
  const bool is_data = how.format == io::ConfigurationFormat::data;
  if (!is_data && !(before.box.is_periodic(0) && before.box.is_periodic(1) && before.box.is_periodic(2))) {
    throw Error("this format has boundaries of its own; load it first, and then use `change_box all boundary`");
  }
  io::Configuration read = io::read_configuration(file, how);

  read.system.force_field = before.force_field;
  workspace.edit() = std::move(read.system);
  workspace.atom_style = read.atom_style;
  workspace.has_box = true;
  if (!is_data) session.reset_step(read.step);
  for (const std::string& warning : read.warnings) session.log.warn(warning);

  std::vector<std::vector<std::string>> names{read.type_names};
  names.insert(names.end(), read.link_type_names.begin(), read.link_type_names.end());
  return names;
}

}  // namespace lockstep::python
