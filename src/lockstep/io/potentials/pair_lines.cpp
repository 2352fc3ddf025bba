#include "lockstep/io/potentials/pair_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "lockstep/io/potentials/metal_file.hpp"
#include "lockstep/io/potentials/table_file.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/coefficients.hpp"
#include "lockstep/model/pair_terms.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/expression.hpp"

namespace lockstep::io {
namespace {

using TypePair = std::pair<int, int>;
using PairSettings = std::vector<std::pair<TypePair, PairCoefficients>>;

PairSettings for_all_types(const PairLine& line, const PairCoefficients& pair) {
  PairSettings settings;
  for (int i = line.first_types.first; i <= line.first_types.second; ++i) {
    for (int j = std::max(i, line.second_types.first); j <= line.second_types.second; ++j)
      settings.emplace_back(TypePair{i, j}, pair);
  }
  return settings;
}

std::string potential_path(const PairLine& line) { return line.locate ? line.locate(line.words[0]) : line.words[0]; }

/// The place of an equal item, or else the item takes one that no pair refers to.
template <class Item>
double place_among(std::vector<Item>& items, Item item, const PairField& field) {
  std::vector<bool> is_used(items.size() + 1);
  for (const auto& [types, pair] : field.coefficients) is_used.at(static_cast<std::size_t>(pair.values.at(0))) = true;
  std::size_t place = std::find(items.begin(), items.end(), item) - items.begin();
  if (place == items.size()) place = std::find(is_used.begin(), is_used.end(), false) - is_used.begin();
  items.resize(std::max(items.size(), place + 1));
  items[place] = std::move(item);
  return static_cast<double>(place);
}

PairCoefficients read_plain_pair(const PairField& field, std::span<const std::string> words) {
  const bool has_switch = !words.empty() && is_pair_switch(words.back());
  std::vector<double> numbers;
  for (const std::string& word : words.first(words.size() - (has_switch ? 1 : 0)))
    numbers.push_back(to_real(word, "a coefficient"));
  return pair_coefficients_from(field, numbers, has_switch ? std::string_view(words.back()) : std::string_view());
}

PairCoefficients read_named_pair(const PairField& field, std::span<const std::string> words) {
  const std::vector<std::string> names = Expression(field.formula, "r").names();
  const auto refuse = [&](const std::string& cause) {
    std::string usage;
    for (const std::string& name : names) usage += name + "=VALUE ";
    throw Error(fmt::format("{}; after the types, this formula takes `{}[cutoff]`", cause, usage));
  };
  PairCoefficients pair{std::vector<double>(names.size(), NAN), field.cutoff};
  for (const std::string_view word : words) {
    const std::size_t sign = word.find('=');
    if (sign == std::string_view::npos) {
      if (word.data() != words.back().data()) refuse(fmt::format("`{}` is not of the form NAME=VALUE", excerpt(word)));
      pair.cutoff = to_real(word, "the cutoff");
      continue;
    }
    const std::string_view name = word.substr(0, sign);
    const std::size_t place = std::find(names.begin(), names.end(), name) - names.begin();
    if (place == names.size()) refuse(fmt::format("there is no coefficient `{}`", excerpt(name)));
    if (!std::isnan(pair.values[place])) refuse(fmt::format("`{}` is given twice", name));
    pair.values[place] = to_real(word.substr(sign + 1), name);
  }
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (std::isnan(pair.values[at])) refuse(fmt::format("`{}` has no value", names[at]));
  }
  if (pair.cutoff < 0) throw Error("the cutoff must not be negative");
  return pair;
}

PairTable pair_table_from(TableSection section, std::string_view units) {
  PairTable table{std::move(section.x), std::move(section.energy), std::move(section.force)};
  const std::size_t last = table.distance.size() - 1;
  for (const std::string_view name : {"R", "RSQ"}) {
    const auto range = section.parameters.find(name);
    if (range == section.parameters.end()) continue;
    const double low = range->second[0];
    const double high = range->second[1];
    if (low <= 0 || high <= low) throw Error(fmt::format("the distances after {} must be positive and ascend", name));
    for (std::size_t row = 0; row <= last; ++row) {
      const double way = static_cast<double>(row) / static_cast<double>(last);
      table.distance[row] =
          name == "R" ? low + (high - low) * way : std::sqrt(low * low + (high * high - low * low) * way);
    }
    table.distance[last] = high;
  }
  for (std::size_t row = 0; row <= last; ++row) {
    if (!(table.distance[row] > (row > 0 ? table.distance[row - 1] : 0)))
      throw Error(
          fmt::format("the distances must be positive and ascend, but row {} has {}", row + 1, table.distance[row]));
  }
  const auto secant = [&](std::size_t row) {
    return (table.force[row + 1] - table.force[row]) / (table.distance[row + 1] - table.distance[row]);
  };
  table.force_slopes = {secant(0), secant(last - 1)};
  if (const auto given = section.parameters.find("FPRIME"); given != section.parameters.end())
    table.force_slopes = {given->second[0], given->second[1]};
  const double scale = energy_conversion(section.units, units);
  for (const std::span<double> values :
       {std::span<double>(table.energy), std::span<double>(table.force), std::span<double>(table.force_slopes)}) {
    for (double& value : values) value *= scale;
  }
  return table;
}

PairCoefficients read_table_pair(PairField& field, const PairLine& line, std::string_view units) {
  const std::span<const std::string> words = line.words;
  if (words.size() < 2 || words.size() > 3) throw Error("after the types, style table takes `FILE KEYWORD [cutoff]`");
  const std::string path = potential_path(line);
  TableSection section = read_table_section(path, words[1], {{"R", 2}, {"RSQ", 2}, {"FPRIME", 2}});
  try {
    PairTable table = pair_table_from(std::move(section), units);
    const double cutoff = words.size() > 2 ? to_real(words[2], "the cutoff") : table.distance.back();
    if (cutoff <= table.distance.front() || cutoff > table.distance.back()) {
      throw Error(fmt::format("the cutoff {} is not within its distances, {} to {}", cutoff, table.distance.front(),
                              table.distance.back()));
    }
    return {{place_among(field.tables, std::move(table), field)}, cutoff};
  } catch (const Error& error) {
    throw Error(fmt::format("{}, table `{}`: {}", path, excerpt(words[1]), error.what()));
  }
}

PairSettings read_single_metal(System& system, PairField& field, const PairLine& line) {
  if (line.words.size() != 1)
    throw Error("after the types, style eam takes `FILE`; an alloy's file needs eam/alloy or eam/fs");
  const int first = std::max(line.first_types.first, line.second_types.first);
  const int last = std::min(line.first_types.second, line.second_types.second);
  if (first > last) throw Error("style eam takes a file for like types only, and mixes the others");
  MetalFile file = read_metal_file(potential_path(line), field.style, system.units.name);
  const double element = place_among(field.elements, std::move(file.elements[0]), field);
  PairSettings settings;
  for (int type = first; type <= last; ++type) {
    settings.emplace_back(TypePair{type, type}, PairCoefficients{{element, element}});
    system.masses[type - 1] = file.masses[0];
  }
  return settings;
}

PairSettings read_alloy(System& system, PairField& field, const PairLine& line) {
  const int types = system.atom_types();
  if (line.first_types != TypePair{1, types} || line.second_types != TypePair{1, types} ||
      std::ssize(line.words) != types + 1) {
    throw Error(fmt::format("style {} takes `* * FILE`, and then an element or NULL for each of the {} atom types",
                            field.style, types));
  }
  MetalFile file = read_metal_file(potential_path(line), field.style, system.units.name);
  std::vector<std::optional<std::size_t>> elements;
  for (const std::string& name : line.words.subspan(1)) {
    const std::size_t element = std::find(file.names.begin(), file.names.end(), name) - file.names.begin();
    elements.push_back(name == "NULL" ? std::nullopt : std::optional(element));
    if (element < file.names.size() || name == "NULL") continue;
    std::string names;
    for (const std::string& other : file.names) names += " " + excerpt(other);
    throw Error(fmt::format("{} has no element `{}`; it has{}", line.words[0], excerpt(name), names));
  }
  PairSettings settings;
  for (int i = 0; i < types; ++i) {
    const std::optional<std::size_t> own = elements[i];
    if (!own) continue;
    system.masses[i] = file.masses[*own];
    for (int j = i; j < types; ++j) {
      if (const std::optional<std::size_t> other = elements[j])
        settings.emplace_back(TypePair{i + 1, j + 1},
                              PairCoefficients{{static_cast<double>(*own), static_cast<double>(*other)}});
    }
  }
  if (settings.empty()) throw Error("at least one atom type needs an element");
  field.coefficients.clear();
  field.elements = std::move(file.elements);
  return settings;
}

/// It adds to the field what the coefficients refer to.
PairSettings read_pair_settings(System& system, PairField& field, const PairLine& line) {
  switch (style_of(field).form) {
    case PairForm::eam:
      return field.style == "eam" ? read_single_metal(system, field, line) : read_alloy(system, field, line);
    case PairForm::table:
      return for_all_types(line, read_table_pair(field, line, system.units.name));
    case PairForm::formula:
      return for_all_types(line, read_named_pair(field, line.words));
    default:
      return for_all_types(line, read_plain_pair(field, line.words));
  }
}

/// Takes the sub-style's words from the line. Null for `none`.
PairField* take_part(PairField& hybrid, PairLine& line) {
  if (line.words.empty()) throw Error("after the types, a hybrid takes the name of a sub-style, or `none`");
  const std::string& word = line.words[0];
  line.words = line.words.subspan(1);
  if (word == "none") {
    if (!line.words.empty()) throw Error("`none` takes no coefficients");
    return nullptr;
  }
  const StyleInfo* style = find_style(pair_styles(), word);
  // An ending such as /gpu does not count.
  if (style == nullptr) style = find_style(pair_styles(), std::string_view(word).substr(0, word.rfind('/')));
  const std::string name =
      style != nullptr && count_parts(hybrid, style->name) > 0 ? std::string(style->name) : excerpt(word);
  int instance = 0;
  if (count_parts(hybrid, name) > 1 && !line.words.empty()) {
    instance = static_cast<int>(to_integer(line.words[0], "the number of a repeated sub-style", 1, 1 << 20));
    line.words = line.words.subspan(1);
  }
  return &hybrid.parts[find_part(hybrid, name, instance)];
}

}  // namespace

void set_pair_coefficients(System& system, const PairLine& line) {
  PairField& field = system.force_field.pair;
  if (style_of(field).form != PairForm::hybrid) {
    for (auto& [types, pair] : read_pair_settings(system, field, line)) field.coefficients[types] = std::move(pair);
    return;
  }
  PairLine rest = line;
  PairField* const part = take_part(field, rest);
  const bool replaces = part == nullptr || field.style != "hybrid/overlay";
  for (auto& [types, pair] : part != nullptr ? read_pair_settings(system, *part, rest) : for_all_types(line, {})) {
    field.coefficients.erase(types);
    for (PairField& other : field.parts) {
      if (replaces) other.coefficients.erase(types);
    }
    (part != nullptr ? *part : field).coefficients[types] = std::move(pair);
  }
}

}  // namespace lockstep::io
