#include "lockstep/script/logs.hpp"

#include <fmt/core.h>

#include "lockstep/io/table_file.hpp"
#include "lockstep/numerics/version.hpp"
#include "lockstep/script/interpreter.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

/// A checkpoint does not restore the screen, which tells of each start and stop.
void open_screen(Session& session, const Settings& settings, io::OutputFile::Mode mode) {
  if (!settings.screen_path.empty()) {
    io::FilePlaces places = settings.files;
    places.ledger = nullptr;
    session.log.set_screen(places.open(settings.screen_path, mode));
  } else if (settings.screen_to_standard_output) {
    session.log.set_screen(io::OutputFile::standard_output());
    session.log.status().turn_on_for_terminal();
  }
}

void open_log(Session& session, const Settings& settings) {
  if (!settings.log_path.empty()) session.log.set_file(settings.files.open(settings.log_path));
}

void open_thermo_table(Session& session, const Settings& settings) {
  if (settings.thermo_csv_path.empty()) return;
  session.log.table = std::make_shared<io::TableFile>(settings.files, settings.thermo_csv_path);
}

std::string first_line_of_log(const Settings& settings) {
  return fmt::format("lockstep {} (numerics version {}, {} precision)\n", product_version(), kNumericsVersion,
                     settings.options.precision == Precision::mixed ? "mixed" : "double");
}

}  // namespace lockstep::script
