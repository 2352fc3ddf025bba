#include "lockstep/io/link_coefficients.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/io/potentials/table_file.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/link_styles.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

std::vector<double> read_link_table(LinkKind kind, const LinkStyle& style, std::span<const std::string> words,
                                    const TableSetting& setting) {
  if (words.size() != 2)
    throw Error(fmt::format("after the types, style table takes `FILE KEYWORD`, but the line has {} word{}",
                            words.size(), words.size() == 1 ? "" : "s"));
  // EQ is for constraints, which nothing here has.
  const TableSection section =
      read_table_section(setting.places.for_reading(words[0]), words[1], {{"FP", 2}, {"EQ", 1}});
  if (!section.units.empty() && !setting.units.empty() && section.units != setting.units) {
    throw Error(fmt::format("{} is in {} units, but the simulation is in {} units", words[0], excerpt(section.units),
                            setting.units));
  }
  const auto secant = [&](std::size_t row) {
    const double width = section.x[row + 1] - section.x[row];
    return width > 0 ? (section.force[row + 1] - section.force[row]) / width : 0;
  };
  LinkTable table{secant(0), secant(section.x.size() - 2), section.x, section.energy, section.force};
  if (const auto given = section.parameters.find("FP"); given != section.parameters.end()) {
    table.first_force_slope = given->second[0];
    table.last_force_slope = given->second[1];
  }
  std::vector<double> values = table.coefficients();
  try {
    check_link_coefficients(kind, style, values);
  } catch (const Error& error) {
    throw Error(fmt::format("{}, table `{}`: {}", words[0], excerpt(words[1]), error.what()));
  }
  return values;
}

std::vector<double> read_named_link_values(const std::vector<std::string>& names, std::span<const std::string> words) {
  std::string usage;
  for (const std::string& name : names) usage += fmt::format("{}{}=VALUE", usage.empty() ? "" : " ", name);
  const auto fault = [&](const std::string& cause) {
    return Error(fmt::format("{}; after the types, this formula takes {}", cause,
                             names.empty() ? "nothing" : "`" + usage + "`"));
  };
  std::vector<double> values(names.size(), NAN);
  for (const std::string_view word : words) {
    const std::size_t sign = word.find('=');
    if (sign == std::string_view::npos) throw fault(fmt::format("`{}` is not of the form NAME=VALUE", excerpt(word)));
    const std::string_view name = word.substr(0, sign);
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) throw fault(fmt::format("there is no coefficient `{}`", excerpt(name)));
    double& value = values[found - names.begin()];
    if (!std::isnan(value)) throw fault(fmt::format("`{}` is given twice", name));
    value = to_real(word.substr(sign + 1), name);
  }
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (std::isnan(values[at])) throw fault(fmt::format("`{}` has no value", names[at]));
  }
  return values;
}

std::vector<double> read_link_values(LinkKind kind, const LinkStyle& style, std::span<const std::string> words,
                                     const TableSetting& tables) {
  if (style.is_table()) return read_link_table(kind, style, words, tables);
  if (style.formula) return read_named_link_values(style.formula->names(), words);
  std::vector<double> values;
  if (style.skips_coefficients || style.name == "none") return values;
  for (const std::string& word : words) values.push_back(to_real(word, "a coefficient"));
  // A bond or angle without a force may still state its rest, which nothing here reads.
  if (style.info->coefficients.empty() && values.size() == 1 && kind <= LinkKind::angle) values.clear();
  check_link_coefficients(kind, style, values);
  return values;
}

const LinkStyle& named_sub_style(const LinkStyles& styles, std::span<const std::string> words) {
  const std::string_view word = words.empty() ? std::string_view() : words[0];
  if (const LinkStyle* const style = styles.find(word)) return *style;
  // The ending of an accelerated variant does not count.
  for (const std::string_view ending : {"/omp", "/kk", "/intel", "/gpu", "/opt"}) {
    const LinkStyle* const style = word.ends_with(ending) ? styles.find(word.substr(0, word.rfind('/'))) : nullptr;
    if (style != nullptr) return *style;
  }
  std::string names;
  for (const LinkStyle& style : styles.all()) names += " " + style.name;
  throw Error(fmt::format("under `hybrid`, one of these styles must follow the types{}:{}",
                          word.empty() ? "" : ", not `" + excerpt(word) + "`", names));
}

}  // namespace

void set_link_coefficients(LinkKind kind, BondField& field, int first, int last, std::span<const std::string> words,
                           const TableSetting& tables) {
  if (field.style.empty())
    throw Error(fmt::format("{0} coefficients need a style; put a `{0}_style` command first", name_of(kind)));
  const LinkStyles styles(kind, field);
  const bool is_hybrid = field.style == "hybrid";
  const LinkStyle& style = is_hybrid ? named_sub_style(styles, words) : styles.all().front();
  const std::vector<double> values = read_link_values(kind, style, words.subspan(is_hybrid ? 1 : 0), tables);
  for (int type = first; type <= last; ++type) {
    field.coefficients[type] = values;
    if (is_hybrid) field.sub_styles[type] = style.name;
  }
}

std::optional<std::string> link_coefficient_words(LinkKind kind, const BondField& field, int type) {
  const auto set = field.coefficients.find(type);
  if (set == field.coefficients.end() || field.style == "hybrid" || field.style == "table") return {};
  const LinkStyles styles(kind, field);
  const std::optional<Expression>& formula = styles.of_type(type).formula;
  std::string words;
  for (std::size_t at = 0; at < set->second.size(); ++at)
    words += fmt::format(" {}{}", formula ? formula->names()[at] + "=" : "", set->second[at]);
  return words;
}

void check_link_field(LinkKind kind, const BondField& field, int types) {
  const std::vector<std::string_view> names = link_style_names(kind);
  if (!field.style.empty() && std::find(names.begin(), names.end(), field.style) == names.end())
    throw Error(fmt::format("this release has no {} style `{}`", name_of(kind), excerpt(field.style)));
  const LinkStyles styles(kind, field);
  for (const auto& [type, values] : field.coefficients) {
    if (type < 1 || type > types || field.style.empty())
      throw Error(fmt::format("there is a fault in its {} coefficients", name_of(kind)));
    styles.of_type(type);
  }
}

}  // namespace lockstep::io
