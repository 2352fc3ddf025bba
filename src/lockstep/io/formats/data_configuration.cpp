#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "lockstep/io/data_file.hpp"
#include "lockstep/io/data_lines.hpp"
#include "lockstep/io/formats/readers.hpp"

namespace lockstep::io {
namespace {

/// What read_data is told by a script, or passes over.
struct DataSurvey {
  std::string title;
  std::optional<AtomStyle> named_style;
  std::size_t atom_columns = 0;  ///< without image flags
  bool has_links = false;
  bool has_masses = false;
  bool has_fractional_third_column = false;
  std::map<std::int64_t, std::string> type_names;
  std::vector<std::string> coefficient_sections;

  void see_row(const DataLines& lines, const std::string& section) {
    const std::vector<std::string_view>& words = lines.words();
    if (section.empty() && words.size() == 3 && words[2] == "types" && words[1] != "atom") {
      has_links = has_links || parse_integer(words[0]) > 0;
    }
    if (section == "Masses" && !lines.style_hint().empty()) {
      type_names[parse_integer(words[0]).value_or(0)] = lines.style_hint();
    }
    if (section != "Atoms" || words.size() < 3) return;
    atom_columns = words.size() >= 8 ? words.size() - 3 : words.size();
    has_fractional_third_column = has_fractional_third_column || !(parse_integer(words[2]) > 0);
  }

  void see_section(const DataLines& lines, const std::string& section) {
    has_masses = has_masses || section == "Masses";
    if (section.ends_with(" Coeffs")) coefficient_sections.push_back(section);
    const auto* const named = std::ranges::find(kAtomStyleNames, lines.style_hint());
    if (section != "Atoms" || named == kAtomStyleNames.end()) return;
    named_style = static_cast<AtomStyle>(named - kAtomStyleNames.begin());
  }

  AtomStyle style(const std::string& path) const {
    if (named_style) return *named_style;
    if (atom_columns == 7 && (has_links || has_masses)) return AtomStyle::full;
    if (has_links) return AtomStyle::molecular;
    if (atom_columns == 6 && has_fractional_third_column) return AtomStyle::charge;
    if (atom_columns != 6 && atom_columns != 7) return AtomStyle::atomic;
    throw Error(fmt::format("the atoms of `{}` may be in style {}; name the atom style, or write it as in `Atoms # {}`",
                            path, atom_columns == 6 ? "charge or molecular" : "full or sphere",
                            atom_columns == 6 ? "charge" : "full"));
  }

  /// The word after the key in a title such as `timestep = 5, units = lj`.
  std::string stated(std::string_view key) const {
    std::vector<std::string_view> words;
    split_words(title, words);
    const auto found = std::ranges::search(words, std::array<std::string_view, 2>{key, "="});
    return found.end() == words.end() ? "" : std::string(found.end()->substr(0, found.end()->find(',')));
  }
};

DataSurvey survey_data(const std::string& path) {
  DataSurvey survey;
  DataLines lines(path);
  survey.title = LineReader(path).next().value_or("");
  std::string section;
  for (lines.advance(); !lines.words().empty(); lines.advance()) {
    if (lines.reader().line_number() == 1) continue;
    if (lines.at_numbers()) {
      survey.see_row(lines, section);
    } else {
      section = lines.words_from(0);
      survey.see_section(lines, section);
    }
  }
  return survey;
}

}  // namespace

Configuration read_data_configuration(const std::string& path, const ConfigurationReading& how) {
  const DataSurvey survey = survey_data(path);
  Configuration configuration;
  chosen_frame(path, 1, how, configuration);
  System& system = configuration.system;
  system.units = chosen_units(survey.stated("units"), how);
  system.box.faces = how.faces;
  system.box.dimension = how.dimension.value_or(3);
  configuration.step = std::max<std::int64_t>(parse_integer(survey.stated("timestep")).value_or(0), 0);
  configuration.atom_style = how.atom_style ? *how.atom_style : survey.style(path);
  DataReading reading;
  reading.atom_style = configuration.atom_style;
  reading.pair_coefficients = false;
  reading.link_coefficients = {};
  configuration.warnings = read_data(path, reading, system);
  if (std::ssize(survey.type_names) == system.atom_types()) {
    for (const auto& [type, name] : survey.type_names) configuration.type_names.push_back(name);
  }
  warn_of_unread("sections", survey.coefficient_sections, configuration);
  return configuration;
}

}  // namespace lockstep::io
